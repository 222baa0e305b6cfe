/** The threads, each with the waits that a path would say most about. */
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { hull, lengthNs } from '../phases/ranges';
import type { ThreadWaits } from './results';
import { nameAt, roleRows } from './roleRows';

const WAITS_PER_THREAD = 3;

function keepIfLong(longest: TimeRange[], startNs: number, endNs: number): void {
  if (longest.length === WAITS_PER_THREAD && endNs - startNs <= lengthNs(longest[WAITS_PER_THREAD - 1])) return;
  longest.push({ startNs, endNs });
  longest.sort((a, b) => lengthNs(b) - lengthNs(a)).splice(WAITS_PER_THREAD);
}

/** A wait lasts from leaving a CPU to getting one again. One that outlasts the trace has no waker to follow. */
export function* longWaits(trace: Trace, scope: Scope): Task<ThreadWaits[]> {
  const [states, calls] = [roleRows(trace, 'threadState'), roleRows(trace, 'syscall')];
  const lanes = scopeLanes(trace, scope);
  const ranges = scopeRanges(trace, scope);
  const threads: ThreadWaits[] = [];
  let seen = 0;
  for (const [done, lane] of lanes.entries()) {
    const { startNs, endNs, name } = trace.batches[lane].spans;
    const { first, end } = states[lane];
    const longest: TimeRange[] = [];
    let [runningNs, waitingNs] = [0, 0];
    for (const range of ranges) {
      let sinceNs = Number.NaN;
      for (let span = firstAbove(endNs, range.startNs, first, end); span < end; span++) {
        if (++seen % SPANS_PER_SLICE === 0) yield done / lanes.length;
        const { state } = trace.names[name[span]];
        const fromNs = Math.max(range.startNs, startNs[span]);
        const toNs = Math.min(range.endNs, fromNs);
        // An excerpt ends with a thread's first state after its range. If that is a wake-up, the thread will run.
        const isOver =
          state === 'running' || (state === 'woken' && startNs[span] >= (trace.excerpt?.endNs ?? Number.NaN));
        if (isOver && sinceNs < toNs) {
          waitingNs += toNs - sinceNs;
          keepIfLong(longest, sinceNs, toNs);
        }
        if (isOver || state === 'unknown') sinceNs = Number.NaN;
        else if (Number.isNaN(sinceNs)) sinceNs = fromNs;
        if (fromNs >= range.endNs && !(sinceNs < range.endNs)) break;
        if (state === 'running') runningNs += Math.min(range.endNs, endNs[span]) - fromNs;
      }
    }
    const waits = longest.map((wait) => ({ ...wait, call: nameAt(trace, calls, lane, wait.startNs) }));
    if (waits.length === 0) continue;
    const life = hull(ranges);
    if (trace.names[name[first]].state === 'unknown') life.startNs = Math.max(life.startNs, endNs[first]);
    if (trace.names[name[end - 1]].state === 'exited') life.endNs = Math.min(life.endNs, startNs[end - 1]);
    threads.push({ lane, life, runningNs, waitingNs, longest: waits });
  }
  return threads.sort((a, b) => b.runningNs - a.runningNs);
}
