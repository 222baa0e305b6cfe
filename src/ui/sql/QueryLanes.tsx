import { X } from 'lucide-react';
import { type MouseEvent, type ReactNode, useCallback, useMemo } from 'react';
import type { SqlResult } from '../../engine/api';
import { counted } from '../../model/quantities';
import { Canvas, pointIn } from '../charts/Canvas';
import { useSize } from '../charts/useSize';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { useWindow } from '../state/navigation';
import { engine, setView, useApp, useTrace, useView } from '../state/store';
import { useNameColour } from '../theme/colourBy';
import { usePalette } from '../theme/colours';
import { attachGestures } from '../timeline/gestures';
import { layOutResult } from './laneRows';
import { heightOf, markAt, paintResult } from './paintResult';
import { describeProgress, removeLane, runLane, useQueries } from './queries';
import { formatValue, goToPlace } from './values';
import './lanes.css';

const MOST_TIP_COLUMNS = 12;
const LONGEST_TIP_LINE = 80;

/** A comment on its first line names a query. */
const titleOf = (sql: string, place: number): string => /^\s*--[ \t]*(\S.*)/.exec(sql)?.[1] ?? `Query ${place + 1}`;

function Result({ title, result }: { title: string; result: SqlResult }): ReactNode {
  const { info } = useTrace();
  const lane = useMemo(() => layOutResult(info, result), [info, result]);
  const [measure, { width }] = useSize();
  const drawn = { info, palette: usePalette(), nameColour: useNameColour(), window: useWindow(), width };
  const withGestures = useCallback((element: HTMLDivElement) => attachGestures(element), []);
  const pointed = (event: MouseEvent) => markAt(lane, drawn, ...pointIn(event));
  const tip = (event: MouseEvent) => {
    const mark = pointed(event);
    const lines = result.columns
      .slice(0, MOST_TIP_COLUMNS)
      .map(({ name }, column) => `${name}: ${formatValue(mark?.row[column])}`.slice(0, LONGEST_TIP_LINE));
    return mark && <TipText title={mark.label ?? title} lines={lines} />;
  };
  return (
    <div ref={measure} className="axis-plot">
      <div ref={withGestures}>
        <Canvas
          width={width}
          height={heightOf(lane)}
          label={`${title}: ${counted(result.rows.length, 'row')}`}
          draw={(context) => paintResult(context, lane, drawn)}
          onPointerMove={(event) => showTip(event, tip(event))}
          onPointerLeave={hideTip}
          onClick={(event) => {
            const mark = pointed(event);
            if (mark) goToPlace(info, mark);
          }}
        />
      </div>
    </div>
  );
}

function QueryLane({ sql, title }: { sql: string; title: string }): ReactNode {
  const trace = useTrace();
  const { result, progress, error } = useQueries(({ lanes }) => lanes.get(sql)) ?? {};
  const edit = () => {
    setView({ sql, tab: 'sql' });
    useApp.setState({ drawerOpen: true });
  };
  return (
    <div className="axis-row query-lane">
      <span className="query-title">
        <button type="button" className="clip" title={sql} onClick={edit}>
          {title}
        </button>
        <button type="button" className="on-screen" aria-label={`Remove ${title}`} onClick={() => removeLane(sql)}>
          <X size={12} />
        </button>
      </span>
      {result && !result.isCut ? (
        <Result title={title} result={result} />
      ) : (
        <div className="query-waiting">
          {!progress && !result && (
            <button type="button" className="link" onClick={() => runLane(trace, sql)}>
              Run this query
            </button>
          )}
          <span className="clip" title={error ?? sql}>
            {result && `It has over ${counted(result.rows.length, 'row')}, too many for a lane.`}
            {!result && (error ?? (progress ? describeProgress(progress) : sql))}
          </span>
        </div>
      )}
    </div>
  );
}

/** Results of queries, on the timeline's axis. */
export default function QueryLanes(): ReactNode {
  const lanes = useView('sqlLanes');
  if (!engine.canRunSql) return null;
  return lanes.map((sql, place) => <QueryLane key={sql} sql={sql} title={titleOf(sql, place)} />);
}
