import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Trace } from '../../model/trace';
import { closeGaps, hull, within } from './ranges';

/** When the tracer writes its buffer on some lane of the scope: in order, not overlapping, and cut to the scope. */
export function flushRanges(trace: Trace, scope: Scope): TimeRange[] {
  if (!trace.names.some(({ flush }) => flush)) return [];
  const isFlush = Uint8Array.from(trace.names, ({ flush }) => (flush ? 1 : 0));
  const ranges = scopeRanges(trace, scope);
  const whole = hull(ranges);
  const flushes: TimeRange[] = [];
  for (const lane of scopeLanes(trace, scope)) {
    const { rows, spans } = trace.batches[lane];
    const { startNs, endNs, name } = spans;
    for (const row of rows) {
      const first = firstAbove(endNs, whole.startNs, row.first, row.end);
      const end = firstAbove(startNs, whole.endNs, first, row.end);
      for (let span = first; span < end; span++) {
        if (isFlush[name[span]] && startNs[span] < endNs[span]) {
          flushes.push({ startNs: startNs[span], endNs: endNs[span] });
        }
      }
    }
  }
  flushes.sort((a, b) => a.startNs - b.startNs);
  const merged = closeGaps(flushes, 0);
  return ranges.flatMap((range) => within(merged, range));
}
