import type { Scope } from '../../model/scope';
import { THREAD_STATES, type ThreadState } from '../../model/system';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { SpanSlice } from '../profile/spanSlices';
import { cpuUse } from './cpuUse';
import { focusOf, ranked, roleSlices, uncertaintyOf } from './focus';
import type { StateTimes, ThreadStates } from './results';

export const stateCode = (state: ThreadState): number => THREAD_STATES.indexOf(state);

const [UNKNOWN, EXITED] = [stateCode('unknown'), stateCode('exited')];

/** By name. What is `partial` is unknown. */
export const stateCodes = ({ names }: Trace): Uint8Array =>
  Uint8Array.from(names, ({ state, partial }) => (state && !partial ? stateCode(state) : UNKNOWN));

function addClosedStates(slice: SpanSlice, stateOfName: Uint8Array, byState: Float64Array): void {
  const { first, fromNs, toNs } = slice;
  const { startNs, endNs, name } = slice.spans;
  const end = Math.min(slice.end, slice.row.end - 1);
  for (let span = first; span < end; span++) {
    const start = startNs[span];
    const stop = endNs[span];
    byState[stateOfName[name[span]]] += (stop < toNs ? stop : toNs) - (start > fromNs ? start : fromNs);
  }
}

/** Whether the thread is past its first transition, and had not exited before the slice's range. */
function isSeenAlive({ spans, end, fromNs }: SpanSlice, stateOfName: Uint8Array): boolean {
  const state = stateOfName[spans.name[end - 1]];
  return state !== UNKNOWN && (state !== EXITED || spans.startNs[end - 1] >= fromNs);
}

/** The time between each thread's transitions. With some CPUs chosen, it is of the threads that ran on them. */
export function* threadStates(trace: Trace, { scope }: { scope: Scope }): Task<ThreadStates> {
  const focus = focusOf(trace, scope);
  const lanes = focus.cpus.isNarrowed
    ? (yield* stage(cpuUse(trace, { scope }), 0, 0)).threads.map(({ lane }) => lane)
    : focus.threads.lanes;
  const stateOfName = stateCodes(trace);
  const byState = new Float64Array(THREAD_STATES.length);
  const nsIn = (state: ThreadState) => byState[stateCode(state)];
  const threads: ThreadStates['threads'] = [];
  for (const [index, lane] of lanes.entries()) {
    let isSeen = false;
    byState.fill(0);
    for (const slice of roleSlices(focus, [lane], 'threadState')) {
      addClosedStates(slice, stateOfName, byState);
      isSeen ||= isSeenAlive(slice, stateOfName);
      yield index / lanes.length;
    }
    const runnableNs = nsIn('woken') + nsIn('preempted');
    if (isSeen) threads.push({ lane, runningNs: nsIn('running'), runnableNs, blockedNs: nsIn('blocked') });
  }
  const sum = (key: keyof StateTimes) => threads.reduce((total, thread) => total + thread[key], 0);
  return {
    runningNs: sum('runningNs'),
    runnableNs: sum('runnableNs'),
    blockedNs: sum('blockedNs'),
    threads: ranked(trace, threads, ({ runningNs }) => runningNs),
    uncertain: uncertaintyOf(focus, 'any CPU'),
  };
}
