import { scopeRanges } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { gpusIn } from './gpus';
import { exposedWaits, sumNs } from './lateRanks';
import { GPU_STATES, type GpuRow, type GpuTime, type GpuTimeRequest } from './results';
import { eachStretch, splitIn, statesOf } from './states';

/** Where each GPU's time goes. */
export function* gpuTime(trace: Trace, { scope, boundariesNs }: GpuTimeRequest): Task<GpuTime> {
  const ranges = scopeRanges(trace, scope);
  const gpus = yield* stage(gpusIn(trace, scope), 0, 0.5);
  const count = boundariesNs ? boundariesNs.length - 1 : 0;
  const columns = GPU_STATES.map(() => new Float64Array(count));
  const rows: GpuRow[] = [];
  for (const gpu of gpus) {
    const [states, done] = [statesOf(trace, gpu), 0.5 + (0.5 * rows.length) / gpus.length];
    const waitingNs = sumNs(yield* stage(exposedWaits(trace, gpu, ranges), done, done));
    rows.push({ lane: gpu.streams[0], split: splitIn(states, ranges), waitingNs });
    for (let iteration = 0; boundariesNs && iteration < count; iteration++) {
      eachStretch(states, boundariesNs[iteration], boundariesNs[iteration + 1], (i, startNs, endNs) => {
        columns[states.state[i]][iteration] += (endNs - startNs) / gpus.length;
      });
    }
    yield done;
  }
  const iterations = Object.fromEntries(GPU_STATES.map((state, code) => [state, columns[code]]));
  return { gpus: rows, iterations: boundariesNs && (iterations as GpuTime['iterations']) };
}
