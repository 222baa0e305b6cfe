/** Cuts counters and events. */
import { type Arena, FLOAT64 } from '../columns';
import { firstAbove, firstAtLeast } from '../search';
import type { Task } from '../task';
import type { Counter, CounterSeries, EventSeries, Trace } from '../trace';
import type { UsedRows } from './usedRows';
import type { CutWindow } from './window';

/** Samples `first` to `end` are in the window. A sample is added at each edge that the series crosses. */
interface Samples {
  first: number;
  end: number;
  addsHead: boolean;
  addsTail: boolean;
  timeNs: Float64Array;
}

function chooseSamples(times: Float64Array, { startNs, endNs }: CutWindow, arena: Arena): Samples {
  const first = startNs > 0 ? firstAbove(times, startNs) : 0;
  const end = firstAbove(times, endNs, first);
  const addsHead = first > 0;
  const addsTail = end < times.length && times[end - 1] < endNs;
  const timeNs = arena.column(FLOAT64, Number(addsHead) + end - first + Number(addsTail));
  for (let from = first, to = Number(addsHead); from < end; ) timeNs[to++] = times[from++] - startNs;
  if (addsTail) timeNs[timeNs.length - 1] = endNs - startNs;
  return { first, end, addsHead, addsTail, timeNs };
}

/** At an edge a level holds, and a count is shared out by time between the two sides. */
function cutValues(
  { timeNs, value }: CounterSeries,
  mode: Counter['mode'],
  samples: Samples,
  range: CutWindow,
  arena: Arena,
): Float64Array {
  const { first, end, addsHead, addsTail } = samples;
  const increaseUntil = (ns: number, next: number): number => {
    if (mode === 'level' || next === value.length) return 0;
    const increase = mode === 'delta' ? value[next] : value[next] - value[next - 1];
    const part = (increase * (ns - timeNs[next - 1])) / (timeNs[next] - timeNs[next - 1]);
    return Number.isInteger(increase) ? Math.round(part) : part;
  };
  const valueAt = (ns: number, next: number) => (mode === 'delta' ? 0 : value[next - 1]) + increaseUntil(ns, next);
  const cut = arena.column(FLOAT64, samples.timeNs.length);
  cut.set(value.subarray(first, end), Number(addsHead));
  if (addsTail) cut[cut.length - 1] = valueAt(range.endNs, end);
  if (addsHead && mode !== 'delta') cut[0] = valueAt(range.startNs, first);
  if (addsHead && mode === 'delta' && cut.length > 1) cut[1] -= valueAt(range.startNs, first);
  return cut;
}

export function* cutCounters(trace: Trace, lane: number, range: CutWindow, arena: Arena): Task<CounterSeries[]> {
  const chosen = new Map<Float64Array, Samples>();
  const cut: CounterSeries[] = [];
  for (const series of trace.batches[lane].counters) {
    const samples = chosen.get(series.timeNs) ?? chooseSamples(series.timeNs, range, arena);
    chosen.set(series.timeNs, samples);
    if (samples.timeNs.length === 0) continue;
    const value = cutValues(series, trace.counters[series.counter].mode, samples, range, arena);
    cut.push({ counter: series.counter, timeNs: samples.timeNs, value });
    yield cut.length / trace.batches[lane].counters.length;
  }
  return cut;
}

export function cutEvents(trace: Trace, lane: number, range: CutWindow, texts: UsedRows<string>): EventSeries[] {
  return trace.batches[lane].events.flatMap(({ eventClass, timeNs, fields }) => {
    const [first, end] = [firstAtLeast(timeNs, range.startNs), firstAtLeast(timeNs, range.limitNs)];
    if (first === end) return [];
    return {
      eventClass,
      timeNs: timeNs.subarray(first, end).map((ns) => ns - range.startNs),
      fields: trace.eventClasses[eventClass].fields.map(({ type }, field) =>
        fields[field].subarray(first, end).map((value) => (type === 'text' ? texts.use(value) : value)),
      ),
    };
  });
}
