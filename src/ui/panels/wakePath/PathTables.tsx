import { type ReactNode, useMemo } from 'react';
import type { Step, TraceInfo, WakePath } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { useSortOrder } from '../../state/sorting';
import { setView, useTrace, useView } from '../../state/store';
import { useVirtualRows } from '../useVirtualRows';
import { goToPiece } from './goToPiece';
import { StepLabel } from './StepLabel';
import { inCall, stepLabel } from './wording';

const describeStep = (info: TraceInfo, step: Step): string => stepLabel(info, step) + inCall(info, step.call);

/** The row takes the click; the button is there for the keyboard. */
function ThreadCell({ lane }: { lane: number }): ReactNode {
  const { lanes } = useTrace().info;
  return (
    <th scope="row" title={fullLaneName(lanes, lane)}>
      <button type="button" className="clip">
        {lanes[lane].name}
      </button>
    </th>
  );
}

/** Where the time went, by thread and cause. A row leads to its longest piece. */
export function StepTable({ path: { steps, startNs, endNs } }: { path: WakePath }): ReactNode {
  const trace = useTrace();
  const table = useVirtualRows(steps.length);
  const sheet = () =>
    sheetOf(steps, [
      ['Thread', ({ lane }) => fullLaneName(trace.info.lanes, lane)],
      ['Time went to', (step) => describeStep(trace.info, step)],
      ['Total (ns)', ({ ns }) => ns],
      ['Share (fraction)', ({ ns }) => ns / (endNs - startNs)],
      ['Pieces', ({ count }) => count],
    ]);
  return (
    <div ref={table.box} className="table-scroller">
      <Table className="table wake-table" label="Time by thread and cause" sheet={sheet}>
        <thead>
          <tr>
            <th>Thread</th>
            <th className="words">Time went to</th>
            <th style={{ width: 72 }}>Total</th>
            <th style={{ width: 60 }}>Share</th>
            <th style={{ width: 66 }}>Pieces</th>
          </tr>
        </thead>
        {table.rows((index) => {
          const step = steps[index];
          const share = step.ns / (endNs - startNs);
          const bar = `linear-gradient(to left, var(--accent-soft) ${100 * share}%, transparent 0)`;
          return (
            <tr key={index} onClick={() => goToPiece(trace, step.lane, step.longest)}>
              <ThreadCell lane={step.lane} />
              <td className="words">
                <StepLabel step={step} />
              </td>
              <td>{formatDuration(step.ns)}</td>
              <td style={{ backgroundImage: bar }}>{formatShare(share)}</td>
              <td>{formatCount(step.count)}</td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}

/** The pieces, in time order or the longest first. */
export function PieceTable({ path: { steps, pieces, startNs, endNs } }: { path: WakePath }): ReactNode {
  const trace = useTrace();
  const { edgesNs, step, joined } = pieces;
  const [{ by }, setOrder] = useSortOrder('Pieces', ['Length'], { by: 'Start', sign: 1 });
  const [isByLength, chosenNs] = [by === 'Length', useView('pieceAt')];
  const order = useMemo(() => {
    const all = Array.from(joined, (_, piece) => piece);
    const meanNs = (piece: number) => (edgesNs[piece + 1] - edgesNs[piece]) / joined[piece];
    return isByLength ? all.sort((a, b) => meanNs(b) - meanNs(a)) : all;
  }, [edgesNs, joined, isByLength]);
  const table = useVirtualRows(order.length);
  const sheet = () =>
    sheetOf(order, [
      ['Thread', (piece) => fullLaneName(trace.info.lanes, steps[step[piece]].lane)],
      ['Piece', (piece) => describeStep(trace.info, steps[step[piece]])],
      ['Start (ns)', (piece) => edgesNs[piece]],
      ['Length (ns)', (piece) => edgesNs[piece + 1] - edgesNs[piece]],
      ['Pieces joined', (piece) => joined[piece]],
    ]);
  const heading = (label: string, byLength: boolean, width: number) => (
    <th style={{ width }} aria-sort={byLength === isByLength ? (byLength ? 'descending' : 'ascending') : undefined}>
      <button type="button" onClick={() => setOrder({ by: label, sign: byLength ? -1 : 1 })}>
        {label}
        {byLength === isByLength && (byLength ? ' ↓' : ' ↑')}
      </button>
    </th>
  );
  return (
    <div ref={table.box} className="table-scroller">
      <Table className="table wake-table" label="Pieces of the path" sheet={sheet}>
        <thead>
          <tr>
            <th style={{ width: '28%' }}>Thread</th>
            <th className="words">Piece</th>
            {heading('Start', false, 104)}
            {heading('Length', true, 76)}
          </tr>
        </thead>
        {table.rows((index) => {
          const piece = order[index];
          const own = steps[step[piece]];
          const range = { startNs: edgesNs[piece], endNs: edgesNs[piece + 1] };
          const go = () => {
            setView({ pieceAt: range.startNs });
            goToPiece(trace, own.lane, range);
          };
          return (
            <tr key={piece} className={range.startNs === chosenNs ? 'chosen' : undefined} onClick={go}>
              <ThreadCell lane={own.lane} />
              <td className="words">
                <StepLabel step={own} more={joined[piece] - 1} />
              </td>
              <td>{formatInstant(range.startNs, Math.min(1000, (endNs - startNs) / 1000))}</td>
              <td>{formatDuration(range.endNs - range.startNs)}</td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}
