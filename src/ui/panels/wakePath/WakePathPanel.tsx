import { Square, SquareCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasRole } from '../../../model/system';
import { Awaited, Placeholder } from '../../controls/Contained';
import { useApp, useTrace, useView } from '../../state/store';
import { clearWakePath, lanesOffPath, showAllLanes, showOnlyPathLanes, useWakePath } from '../../state/wakePath';
import type { PanelSpec } from '../panel';
import { PathSummary } from './PathSummary';
import { PieceTable, StepTable } from './PathTables';
import { WaitList } from './WaitList';
import './wakePath.css';

const NOT_FOUND = <Placeholder>The thread or the time that the link asks about is not in this trace.</Placeholder>;

function ChosenPath(): ReactNode {
  const answer = useWakePath();
  if (!answer.pending && !answer.value && !answer.error) return NOT_FOUND;
  return (
    <Awaited answer={answer}>
      {(path) =>
        path.pieceCount === 0 ? (
          NOT_FOUND
        ) : (
          <div className="wake-path" key={`${path.lane}/${path.startNs}/${path.endNs}`}>
            <PathSummary path={path} />
            <div className="wake-tables">
              <StepTable path={path} />
              <PieceTable path={path} />
            </div>
          </div>
        )
      }
    </Awaited>
  );
}

function Body(): ReactNode {
  return useView('wakePath') ? <ChosenPath /> : <WaitList />;
}

function Controls(): ReactNode {
  const { info } = useTrace();
  const [chosen, hidden, path] = [useView('wakePath'), useView('hidden'), useWakePath().value];
  if (!chosen) return null;
  const isAlone = path !== undefined && hidden.length > 0 && hidden.join() === lanesOffPath(info, path).join();
  const Box = isAlone ? SquareCheck : Square;
  const toggle = () => {
    useApp.setState({ keepsAllLanes: isAlone });
    if (isAlone) showAllLanes();
    else showOnlyPathLanes();
  };
  const clear = () => {
    if (isAlone) showAllLanes();
    clearWakePath();
  };
  return (
    <>
      <button type="button" className="select" aria-pressed={isAlone} onClick={toggle}>
        <Box size={13} aria-hidden /> Only its lanes
      </button>
      <button type="button" className="select" onClick={clear}>
        <X size={13} aria-hidden /> Clear
      </button>
    </>
  );
}

export const wakePathPanel: PanelSpec = {
  id: 'wakePath',
  title: 'Wake path',
  applies: (info) => hasRole(info, 'threadState'),
  Body,
  Controls,
};
