/** One lane's counter between consecutive edges. A count is taken to rise evenly between two samples. */
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Counter, CounterSeries, Trace } from '../../model/trace';
import { IPC } from '../lod/counterCurve';

/** Step i lasts from sample i to the next; a level's last step lasts for ever. */
class StepTally {
  /** By interval: a count's increase or a level's area, and the time for which there is a value. */
  readonly sums: Float64Array;
  readonly coveredNs: Float64Array;
  private interval = 0;
  private step: number;

  constructor(
    private readonly series: CounterSeries,
    private readonly mode: Counter['mode'],
    private readonly edgesNs: Float64Array,
  ) {
    this.sums = new Float64Array(edgesNs.length - 1);
    this.coveredNs = new Float64Array(edgesNs.length - 1);
    this.step = Math.max(0, firstAtLeast(series.timeNs, edgesNs[0]) - 1);
  }

  /** Returns false once the samples or the intervals have ended. */
  addSlice(): boolean {
    const { edgesNs, sums, coveredNs, mode } = this;
    const { timeNs, value } = this.series;
    const isLevel = mode === 'level';
    const steps = isLevel ? timeNs.length : timeNs.length - 1;
    let { interval, step } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (step >= steps || interval >= sums.length) return false;
      const startNs = timeNs[step];
      const endNs = step + 1 < timeNs.length ? timeNs[step + 1] : Number.POSITIVE_INFINITY;
      const amount = isLevel ? value[step] : value[step + 1] - (mode === 'total' ? value[step] : 0);
      const overlapNs = Math.min(endNs, edgesNs[interval + 1]) - Math.max(startNs, edgesNs[interval]);
      if (overlapNs >= 0 && Number.isFinite(amount)) {
        coveredNs[interval] += overlapNs;
        if (isLevel) sums[interval] += amount * overlapNs;
        else sums[interval] += startNs === endNs ? amount : (amount * overlapNs) / (endNs - startNs);
      }
      if (endNs < edgesNs[interval + 1]) step++;
      else interval++;
    }
    this.interval = interval;
    this.step = step;
    return true;
  }
}

function* seriesByInterval(trace: Trace, series: CounterSeries | undefined, edgesNs: Float64Array): Task<Float64Array> {
  if (!series) return new Float64Array(edgesNs.length - 1).fill(Number.NaN);
  const { mode } = trace.counters[series.counter];
  const tally = new StepTally(series, mode, edgesNs);
  do yield 0;
  while (tally.addSlice());
  const { sums, coveredNs } = tally;
  return sums.map((sum, i) => (coveredNs[i] === 0 ? Number.NaN : mode === 'level' ? sum / coveredNs[i] : sum));
}

/** Whether `counterByInterval` gives an amount, which grows with the interval, rather than a mean or a ratio. */
export const isAmount = ({ counters }: Trace, counter: number): boolean =>
  counter !== IPC && counters[counter]?.mode !== 'level';

/** A count's increase, a level's mean, or instructions over cycles; not finite where there is no value. It yields 0. */
export function* counterByInterval(
  trace: Trace,
  lane: number,
  counter: number,
  edgesNs: Float64Array,
): Task<Float64Array> {
  const read = (matches: (counter: number) => boolean) => {
    const series = trace.batches[lane].counters.find((candidate) => matches(candidate.counter));
    return seriesByInterval(trace, series, edgesNs);
  };
  if (counter !== IPC) return yield* read((other) => other === counter);
  const instructions = yield* read((other) => trace.counters[other].role === 'instructions');
  const cycles = yield* read((other) => trace.counters[other].role === 'cycles');
  return instructions.map((count, i) => count / cycles[i]);
}
