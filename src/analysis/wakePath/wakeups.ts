/** Wake-ups are stored with the waker. This finds them by the thread that was woken. */
import { firstAbove, stableOrder } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { type Messages, NONE, type Trace, WAKEUP } from '../../model/trace';
import { type Fork, findForks } from './forks';

export class Wakeups {
  private readonly isSorted: Uint8Array;

  /** Those of lane `i` are from `starts[i]` to `starts[i + 1]`. */
  constructor(
    private readonly starts: Int32Array,
    readonly timeNs: Float64Array,
    readonly sender: Int32Array,
    readonly forks: Map<number, Fork>,
  ) {
    this.isSorted = new Uint8Array(starts.length);
  }

  /** The last wake-up of a lane from `fromNs` to `toNs`, both included, or `NONE`. */
  last(lane: number, fromNs: number, toNs: number): number {
    const first = this.starts[lane];
    const end = this.starts[lane + 1];
    if (!this.isSorted[lane]) this.sort(lane, first, end);
    const found = firstAbove(this.timeNs, toNs, first, end) - 1;
    return found >= first && this.timeNs[found] >= fromNs ? found : NONE;
  }

  /** A path meets few of the lanes, so each is sorted when it is first asked for. */
  private sort(lane: number, first: number, end: number): void {
    const [timeNs, sender] = [this.timeNs.slice(first, end), this.sender.slice(first, end)];
    const order = stableOrder(timeNs);
    for (let i = 0; i < order.length; i++) {
      this.timeNs[first + i] = timeNs[order[i]];
      this.sender[first + i] = sender[order[i]];
    }
    this.isSorted[lane] = 1;
  }
}

function* eachWakeup({ batches }: Trace, visit: (lane: number, sent: Messages, row: number) => void): Task<void> {
  let seen = 0;
  for (const [lane, { sent }] of batches.entries()) {
    for (let row = 0; row < sent.kind.length; row++) {
      if (sent.kind[row] === WAKEUP && sent.peer[row] !== NONE) visit(lane, sent, row);
      if (++seen % SPANS_PER_SLICE === 0) yield 0;
    }
  }
}

const wakeupsOfTrace = new WeakMap<Trace, Wakeups>();

/** Built once for a trace. It yields 0. */
export function* indexWakeups(trace: Trace): Task<Wakeups> {
  const known = wakeupsOfTrace.get(trace);
  if (known) return known;
  const starts = new Int32Array(trace.lanes.length + 1);
  yield* eachWakeup(trace, (_, sent, row) => void starts[sent.peer[row] + 1]++);
  for (let lane = 1; lane < starts.length; lane++) starts[lane] += starts[lane - 1];
  const count = starts[trace.lanes.length];
  const wakeups = new Wakeups(starts, new Float64Array(count), new Int32Array(count), findForks(trace));
  const next = starts.slice();
  yield* eachWakeup(trace, (lane, sent, row) => {
    const at = next[sent.peer[row]]++;
    wakeups.timeNs[at] = sent.sendNs[row];
    wakeups.sender[at] = lane;
  });
  wakeupsOfTrace.set(trace, wakeups);
  return wakeups;
}
