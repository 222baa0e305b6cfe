import { instantLimit, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import type { Counter, CounterSeries, Trace } from '../../model/trace';
import { extentOf, type Focus, focusOf, ranked, uncertaintyOf } from './focus';
import type { IoUse, LaneBytes, Traffic, UseRequest } from './results';
import { forRunsWithin, type StaysByLane, staysOf } from './stays';

function sum(values: Float64Array, first: number, end: number): number {
  let total = 0;
  for (let i = first; i < end; i++) total += values[i];
  return total;
}

function addToColumns(
  { timeNs, value }: CounterSeries,
  first: number,
  end: number,
  extent: TimeRange,
  columns: Float64Array,
): void {
  const originNs = extent.startNs;
  const perNs = columns.length / (extent.endNs - originNs);
  const last = columns.length - 1;
  for (let i = first; i < end; i++) columns[Math.min(last, Math.floor((timeNs[i] - originNs) * perNs))] += value[i];
}

const directionOf = ({ role }: Counter) =>
  role === 'bytesRead' ? 'read' : role === 'bytesWritten' ? 'write' : undefined;

function* traffic(focus: Focus, lanes: number[], stays: StaysByLane, columns?: number): Task<Traffic> {
  const { trace } = focus;
  const ranges = scopeRanges(trace, focus);
  const overTime = columns
    ? { ...extentOf(focus), read: new Float64Array(columns), write: new Float64Array(columns) }
    : undefined;
  const moved: LaneBytes[] = [];
  for (const [index, lane] of lanes.entries()) {
    const bytes = { lane, read: 0, write: 0 };
    for (const series of trace.batches[lane].counters) {
      const direction = directionOf(trace.counters[series.counter]);
      if (!direction) continue;
      const add = (first: number, end: number) => {
        bytes[direction] += sum(series.value, first, end);
        if (overTime) addToColumns(series, first, end, overTime, overTime[direction]);
      };
      for (const range of ranges) {
        const end = firstAtLeast(series.timeNs, instantLimit(trace, range));
        for (let first = firstAtLeast(series.timeNs, range.startNs); first < end; first += SPANS_PER_SLICE) {
          forRunsWithin(stays, lane, series.timeNs, first, Math.min(end, first + SPANS_PER_SLICE), add);
          yield index / lanes.length;
        }
      }
    }
    if (bytes.read + bytes.write > 0) moved.push(bytes);
  }
  return {
    readBytes: moved.reduce((total, { read }) => total + read, 0),
    writeBytes: moved.reduce((total, { write }) => total + write, 0),
    lanes: ranked(trace, moved, ({ read, write }) => read + write),
    overTime,
  };
}

/** Bytes count at the moment that their call returned or their request completed. */
export function* ioUse(trace: Trace, { scope, columns }: UseRequest): Task<IoUse> {
  const focus = focusOf(trace, scope);
  const stays = yield* staysOf(focus, 'threads');
  return {
    calls: yield* stage(traffic(focus, focus.threads.lanes, stays, columns), 0, 0.9),
    disks: yield* stage(traffic(focus, focus.devices.lanes, undefined, columns), 0.9, 1),
    uncertain: uncertaintyOf(focus, 'any CPU'),
  };
}
