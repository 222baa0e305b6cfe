/** What a counter says of each burst. */
import type { Counter, CounterSeries, Trace } from '../../model/trace';
import type { Stretches } from '../efficiency/stretches';
import { IPC } from '../lod/counterCurve';
import type { BurstMeasure } from './results';

/** A reading counts what happened since the thread's last, so a burst has those after its start, up to its end. */
function fillDeltas({ startNs, endNs }: Stretches, { timeNs, value }: CounterSeries, into: Float32Array): void {
  for (let burst = 0, at = 0; burst < into.length; burst++) {
    while (at < timeNs.length && timeNs[at] <= startNs[burst]) at++;
    const first = at;
    let sum = 0;
    for (; at < timeNs.length && timeNs[at] <= endNs[burst]; at++) sum += value[at];
    if (at > first) into[burst] = sum;
  }
}

/** A total is taken to rise evenly between two readings. Before the first and after the last it is not known. */
function fillTotals({ startNs, endNs }: Stretches, { timeNs, value }: CounterSeries, into: Float32Array): void {
  const last = timeNs.length - 1;
  let at = 0;
  const between = (ns: number) =>
    value[at] + ((value[at + 1] - value[at]) * (ns - timeNs[at])) / (timeNs[at + 1] - timeNs[at]);
  for (let burst = 0; burst < into.length; burst++) {
    const fromNs = Math.max(startNs[burst], timeNs[0]);
    const toNs = Math.min(endNs[burst], timeNs[last]);
    if (!(fromNs < toNs)) continue;
    while (timeNs[at + 1] <= fromNs) at++;
    const before = between(fromNs);
    while (timeNs[at + 1] < toNs) at++;
    into[burst] = between(toNs) - before;
  }
}

/** The mean over the part of the burst for which there is a level. */
function fillLevels({ startNs, endNs }: Stretches, { timeNs, value }: CounterSeries, into: Float32Array): void {
  for (let burst = 0, at = 0; burst < into.length; burst++) {
    const fromNs = Math.max(startNs[burst], timeNs[0]);
    if (!(fromNs < endNs[burst])) continue;
    let area = 0;
    let ns = fromNs;
    for (; at + 1 < timeNs.length && timeNs[at + 1] < endNs[burst]; at++) {
      if (timeNs[at + 1] <= ns) continue;
      area += value[at] * (timeNs[at + 1] - ns);
      ns = timeNs[at + 1];
    }
    into[burst] = (area + value[at] * (endNs[burst] - ns)) / (endNs[burst] - fromNs);
  }
}

const FILLS = { delta: fillDeltas, total: fillTotals, level: fillLevels };

function read(trace: Trace, bursts: Stretches, series: CounterSeries | undefined): Float32Array {
  const values = new Float32Array(bursts.startNs.length).fill(Number.NaN);
  if (series) FILLS[trace.counters[series.counter].mode](bursts, series, values);
  return values;
}

export function valuesOfRole(trace: Trace, lane: number, bursts: Stretches, role: Counter['role']): Float32Array {
  const series = trace.batches[lane].counters.find(({ counter }) => trace.counters[counter].role === role);
  return read(trace, bursts, series);
}

/** Not finite for a burst without a value. */
export function burstValues(trace: Trace, lane: number, bursts: Stretches, measure: BurstMeasure): Float32Array {
  if (measure === 'duration') {
    const values = new Float32Array(bursts.startNs.length);
    for (let i = 0; i < values.length; i++) values[i] = bursts.endNs[i] - bursts.startNs[i];
    return values;
  }
  if (measure !== IPC)
    return read(
      trace,
      bursts,
      trace.batches[lane].counters.find(({ counter }) => counter === measure),
    );
  const values = valuesOfRole(trace, lane, bursts, 'instructions');
  const cycles = valuesOfRole(trace, lane, bursts, 'cycles');
  for (let i = 0; i < values.length; i++) values[i] /= cycles[i];
  return values;
}
