/** What the host was doing while a GPU waited for it to launch more work. */
import { laneActivity, Sweep } from '../../model/activity';
import { type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { type Gpu, gpusIn } from './gpus';
import type { HostDelay } from './results';
import { AWAITING_HOST, eachStretch, statesOf } from './states';

/** Most time first. */
export function* delaysOf(trace: Trace, gpus: Gpu[], ranges: TimeRange[]): Task<HostDelay[]> {
  // A step says nothing of what is done in it, and Python's frames would hide the operator or annotation around them.
  const shownAs = Int32Array.from(trace.names, ({ role }, name) => (role && role !== 'step' ? name : NONE));
  const delays = new Map<number, HostDelay & { pieceNs: number }>();
  for (const [done, gpu] of gpus.entries()) {
    const states = statesOf(trace, gpu);
    const sweeps = new Map<number, Sweep>();
    const visit = (i: number, startNs: number, endNs: number) => {
      if (states.state[i] !== AWAITING_HOST) return;
      const thread = gpu.work.launchLane[states.awaited[i]];
      const sweep = sweeps.get(thread) ?? new Sweep({ ...laneActivity(trace, thread), shownAs }, startNs, Infinity);
      sweeps.set(thread, sweep);
      do {
        const ns = Math.min(endNs, sweep.endNs) - Math.max(startNs, sweep.startNs);
        if (ns <= 0) continue;
        const name = sweep.span === NONE ? NONE : sweep.name;
        const delay = delays.get(name);
        if (delay && ns <= delay.pieceNs) delay.ns += ns;
        else {
          const longest = { startNs, endNs, thread, stream: gpu.work.lane[states.awaited[i]] };
          delays.set(name, { name, ns: ns + (delay?.ns ?? 0), pieceNs: ns, longest });
        }
      } while (sweep.endNs < endNs && sweep.next());
    };
    for (const { startNs, endNs } of ranges) eachStretch(states, startNs, endNs, visit);
    yield done / gpus.length;
  }
  return Array.from(delays.values(), ({ pieceNs: _, ...delay }) => delay).sort((a, b) => b.ns - a.ns);
}

export function* hostDelays(trace: Trace, { scope }: { scope: Scope }): Task<HostDelay[]> {
  const gpus = yield* stage(gpusIn(trace, scope), 0, 0.5);
  return yield* stage(delaysOf(trace, gpus, scopeRanges(trace, scope)), 0.5, 1);
}
