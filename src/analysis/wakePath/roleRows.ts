import { firstAbove } from '../../model/search';
import { rowsOfRole } from '../../model/system';
import { NONE, type SpanRow, type Trace, type TrackRole } from '../../model/trace';

const NO_ROW: SpanRow = { track: NONE, depth: 0, first: 0, end: 0 };

/** By lane: its one row of a role, or an empty one. */
export const roleRows = (trace: Trace, role: TrackRole): SpanRow[] =>
  trace.batches.map((batch) => rowsOfRole(trace, batch, role)[0] ?? NO_ROW);

/** The name of the last span of a lane's row that holds `ns`, its end included, or `NONE`. */
export function nameAt({ batches }: Trace, rows: SpanRow[], lane: number, ns: number): number {
  const { spans } = batches[lane];
  const { first, end } = rows[lane];
  const span = firstAbove(spans.startNs, ns, first, end) - 1;
  return span >= first && spans.endNs[span] >= ns ? spans.name[span] : NONE;
}
