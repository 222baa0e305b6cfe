import { firstAbove, firstAtLeast } from '../../model/search';
import type { CounterSeries, Trace } from '../../model/trace';
import type { CellRange } from './cells';

/** Stands for instructions per cycle among the counters' numbers. */
export const IPC = -2;

/** By cell; NaN where the counter has no value. The mean is weighted by the time in which it has one. */
export interface CounterCells {
  mean: Float32Array;
  min: Float32Array;
  max: Float32Array;
}

const FAN_OUT = 16;

/** By block of steps. */
interface Summaries {
  area: Float64Array;
  knownNs: Float64Array;
  min: Float32Array;
  max: Float32Array;
}

/**
 * A counter as a step function: a level as it was read, a count as its rate per second. Step i lasts from `timeNs[i]`
 * to the next. Blocks of 16, 256, … steps are summarised, which costs under two bytes a sample.
 */
export class CounterCurve {
  private readonly levels: Summaries[] = [];
  private area = 0;
  private knownNs = 0;
  private min = 0;
  private max = 0;

  constructor(
    private readonly timeNs: Float64Array,
    readonly valueOfStep: (step: number) => number,
    /** Where the last step ends. */
    private readonly endNs: number,
  ) {
    for (let size = FAN_OUT; size < timeNs.length; size *= FAN_OUT) {
      const count = Math.floor((timeNs.length - 1) / size);
      const level = {
        area: new Float64Array(count),
        knownNs: new Float64Array(count),
        min: new Float32Array(count),
        max: new Float32Array(count),
      };
      for (let block = 0; block < count; block++) {
        this.begin();
        this.addSteps(block * size, (block + 1) * size);
        level.area[block] = this.area;
        level.knownNs[block] = this.knownNs;
        level.min[block] = this.min;
        level.max[block] = this.max;
      }
      this.levels.push(level);
    }
  }

  read({ level, firstCell, cellCount }: CellRange): CounterCells {
    const { timeNs } = this;
    const column = () => new Float32Array(cellCount).fill(Number.NaN);
    const cells = { mean: column(), min: column(), max: column() };
    const cellNs = 2 ** level;
    let step = 0;
    for (let cell = 0; cell < cellCount; cell++) {
      const fromNs = Math.max(timeNs[0], (firstCell + cell) * cellNs);
      const toNs = Math.min(this.endNs, (firstCell + cell + 1) * cellNs);
      if (!(fromNs < toNs)) continue;
      const first = timeNs[step + 1] > fromNs ? step : firstAbove(timeNs, fromNs, step) - 1;
      step = timeNs[first + 1] > toNs ? first : firstAbove(timeNs, toNs, first) - 1;
      this.begin();
      if (first === step) this.addPart(first, toNs - fromNs);
      else {
        this.addPart(first, timeNs[first + 1] - fromNs);
        this.addSteps(first + 1, step);
        this.addPart(step, toNs - timeNs[step]);
      }
      if (this.min > this.max) continue;
      cells.mean[cell] = this.area / this.knownNs;
      cells.min[cell] = this.min;
      cells.max[cell] = this.max;
    }
    return cells;
  }

  private begin(): void {
    this.area = 0;
    this.knownNs = 0;
    this.min = Number.POSITIVE_INFINITY;
    this.max = Number.NEGATIVE_INFINITY;
  }

  private addPart(step: number, ns: number): void {
    const value = ns > 0 ? this.valueOfStep(step) : Number.NaN;
    if (!Number.isFinite(value)) return;
    this.area += value * ns;
    this.knownNs += ns;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  /** Whole steps, through the largest summarised blocks that fit. */
  private addSteps(from: number, to: number): void {
    for (let step = from; step < to; ) {
      let depth = 0;
      let size = 1;
      for (; depth < this.levels.length && step % (size * FAN_OUT) === 0 && step + size * FAN_OUT <= to; depth++) {
        size *= FAN_OUT;
      }
      if (depth === 0) this.addPart(step, this.timeNs[step + 1] - this.timeNs[step]);
      else {
        const { area, knownNs, min, max } = this.levels[depth - 1];
        this.area += area[step / size];
        this.knownNs += knownNs[step / size];
        this.min = Math.min(this.min, min[step / size]);
        this.max = Math.max(this.max, max[step / size]);
      }
      step += size;
    }
  }
}

/** A counting series as steps, and its increase over each: NaN for one in which it was not counting. */
interface Increases {
  timeNs: Float64Array;
  over(step: number): number;
}

function includesAll(times: Float64Array, others: Float64Array): boolean {
  let row = 0;
  return (
    times === others ||
    others.every((ns) => {
      while (times[row] < ns) row++;
      return times[row] === ns;
    })
  );
}

/**
 * A counter of a rotating set is missing from some readings, and counts only since the reading before its own. The
 * times of all readings are those of a counter that is in every set.
 */
function readingTimes(trace: Trace, lane: number, own: Float64Array): Float64Array {
  return trace.batches[lane].counters.reduce((fullest, { counter, timeNs }) => {
    const isFuller = trace.counters[counter].mode === 'delta' && timeNs.length > fullest.length;
    return isFuller && includesAll(timeNs, own) ? timeNs : fullest;
  }, own);
}

function increases(trace: Trace, lane: number, { counter, timeNs: own, value }: CounterSeries): Increases {
  if (trace.counters[counter].mode === 'total') return { timeNs: own, over: (step) => value[step + 1] - value[step] };
  const timeNs = readingTimes(trace, lane, own);
  if (timeNs === own) return { timeNs, over: (step) => value[step + 1] };
  return {
    timeNs,
    over(step) {
      const row = firstAtLeast(own, timeNs[step + 1]);
      return own[row] === timeNs[step + 1] ? value[row] : Number.NaN;
    },
  };
}

function ipcCurve(trace: Trace, lane: number): CounterCurve | undefined {
  const [instructions, cycles] = ['instructions', 'cycles'].map((role) => {
    const series = trace.batches[lane].counters.find(({ counter }) => trace.counters[counter].role === role);
    return series && increases(trace, lane, series);
  });
  if (!instructions || !cycles) return undefined;
  const { timeNs } = cycles;
  if (instructions.timeNs.length !== timeNs.length || !includesAll(timeNs, instructions.timeNs)) return undefined;
  return new CounterCurve(timeNs, (step) => instructions.over(step) / cycles.over(step), timeNs[timeNs.length - 1]);
}

/** `undefined` if the lane lacks the counter. */
export function counterCurve(trace: Trace, lane: number, counter: number): CounterCurve | undefined {
  if (counter === IPC) return ipcCurve(trace, lane);
  const series = trace.batches[lane].counters.find((candidate) => candidate.counter === counter);
  if (!series) return undefined;
  if (trace.counters[counter].mode === 'level') {
    return new CounterCurve(series.timeNs, (step) => series.value[step], trace.durationNs);
  }
  const { timeNs, over } = increases(trace, lane, series);
  const rate = (step: number) => (1e9 * over(step)) / (timeNs[step + 1] - timeNs[step]);
  return new CounterCurve(timeNs, rate, timeNs[timeNs.length - 1]);
}
