/** Who waited for a CPU. A trace does not say on which CPU a thread is queued, so it is the one that the thread gets. */
import type { TimeRange } from '../../../model/scope';
import { firstAbove, firstAtLeast } from '../../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../../model/task';
import { NONE, type SpanRow, type Trace } from '../../../model/trace';
import { LONG_NS } from './delays';

export interface Columns extends TimeRange {
  count: number;
}

export interface RunQueue {
  cpu: number;
  /** By column: the share of it in which the CPU is busy, the share in which any thread waits, and the mean waiting. */
  busy: Float64Array;
  queued: Float64Array;
  waiting: Float64Array;
  longWaits: (TimeRange & { lane: number })[];
}

function spread(values: Float64Array, columns: Columns, startNs: number, endNs: number): void {
  const perNs = columns.count / (columns.endNs - columns.startNs);
  const from = Math.max(0, (startNs - columns.startNs) * perNs);
  const to = Math.min(columns.count, (endNs - columns.startNs) * perNs);
  for (let column = Math.floor(from); from < to && column < to; column++) {
    values[column] += Math.min(to, column + 1) - Math.max(from, column);
  }
}

/** When the wait began that a thread ends by running at `ns`; `ns` if there was none. */
function runnableSince({ batches, names }: Trace, lane: number, { first, end }: SpanRow, ns: number): number {
  const { startNs, endNs, name } = batches[lane].spans;
  const span = firstAtLeast(endNs, ns, first, end);
  if (span === end || endNs[span] !== ns) return ns;
  const { category, partial } = names[name[span]];
  return category === 'runnable' && !partial ? startNs[span] : ns;
}

/** `occupants` and `states` are rows by lane. It yields 0. */
export function* runQueue(
  trace: Trace,
  cpu: number,
  { occupants, states }: { occupants: SpanRow[]; states: SpanRow[] },
  columns: Columns,
  isInDoubt: (wait: TimeRange) => boolean,
): Task<RunQueue> {
  const [busy, queued, waiting] = Array.from({ length: 3 }, () => new Float64Array(columns.count));
  const longWaits: RunQueue['longWaits'] = [];
  const { startNs, endNs, name } = trace.batches[cpu].spans;
  const { first, end } = occupants[cpu];
  const from = firstAbove(endNs, columns.startNs, first, end);
  // Each CPU's ring buffer may begin at another time. What happened on it before that is unknown, and not a wait.
  const knownFromNs = startNs[trace.names[name[first]]?.partial ? first + 1 : first];
  // Waits come by their ends, so going backwards one number tells what the later ones already cover.
  let queuedFromNs = Number.POSITIVE_INFINITY;
  for (let span = end - 1; span >= from; span--) {
    if (span % (SPANS_PER_SLICE / 4) === 0) yield 0;
    const { lane = NONE, partial } = trace.names[name[span]];
    if (lane === NONE || partial) continue;
    const ranNs = startNs[span];
    const sinceNs = Math.max(knownFromNs, runnableSince(trace, lane, states[lane], ranNs));
    spread(busy, columns, ranNs, endNs[span]);
    if (ranNs - sinceNs >= LONG_NS) {
      // The switch that ended it may be among the lost records.
      if (isInDoubt({ startNs: sinceNs, endNs: ranNs })) continue;
      if (sinceNs < columns.endNs) longWaits.push({ lane, startNs: sinceNs, endNs: ranNs });
    }
    spread(waiting, columns, sinceNs, ranNs);
    spread(queued, columns, sinceNs, Math.min(ranNs, queuedFromNs));
    queuedFromNs = Math.min(queuedFromNs, sinceNs);
  }
  return { cpu, busy, queued, waiting, longWaits };
}
