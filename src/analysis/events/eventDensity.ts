import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';

/** How many events there are in each of `binCount` equal stretches of the run. */
export function* eventDensity({ batches, durationNs }: Trace, { binCount }: { binCount: number }): Task<Uint32Array> {
  const bins = new Uint32Array(binCount);
  const binOf = (ns: number) => Math.max(0, Math.min(binCount - 1, Math.floor((ns * binCount) / (durationNs || 1))));
  for (const [lane, { events }] of batches.entries()) {
    for (const { timeNs } of events) {
      for (let from = 0; from < timeNs.length; ) {
        const bin = binOf(timeNs[from]);
        const to = firstAtLeast(timeNs, ((bin + 1) * durationNs) / binCount, from + 1);
        bins[bin] += to - from;
        from = to;
      }
    }
    yield (lane + 1) / batches.length;
  }
  return bins;
}
