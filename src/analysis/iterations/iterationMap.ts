import { laneActivity } from '../../model/activity';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { counterByInterval, isAmount } from './counterByInterval';
import type { IterationMap, IterationMeasure, IterationsRequest } from './iterationResults';
import { groupStarts, laneRows, loopLanes } from './laneRows';
import { computeNames, mpiNames, timeByInterval } from './timeByInterval';

/** More than a panel has pixels for. */
const MOST_ROWS = 512;
const MOST_COLUMNS = 2048;

/** Gives one lane's value by column; not finite where it has none. */
type LaneReader = (lane: number) => Task<Float64Array>;

function laneReader(trace: Trace, measure: IterationMeasure, edgesNs: Float64Array): LaneReader {
  if (typeof measure === 'object') return (lane) => counterByInterval(trace, lane, measure.counter, edgesNs);
  const mask = measure === 'compute' ? computeNames(trace) : mpiNames(trace);
  const columnNs = new Float64Array(edgesNs.length - 1);
  return function* (lane) {
    yield* timeByInterval(laneActivity(trace, lane), edgesNs, mask, columnNs);
    const { firstNs, lastNs } = trace.lanes[lane];
    for (let column = 0; column < columnNs.length; column++) {
      if (!(firstNs <= edgesNs[column + 1] && edgesNs[column] <= lastNs)) columnNs[column] = Number.NaN;
    }
    return columnNs;
  };
}

/** A lane that only reads counters has a row in a counter's map. */
function defaultLanes(trace: Trace, boundariesNs: Float64Array, measure: IterationMeasure): number[] {
  const active = loopLanes(trace, boundariesNs);
  if (typeof measure !== 'object') return active;
  const isActive = new Set(active);
  return trace.batches.flatMap(({ counters }, lane) => {
    return isActive.has(lane) || counters.some(({ counter }) => counter === measure.counter) ? [lane] : [];
  });
}

export function* iterationMap(
  trace: Trace,
  {
    boundariesNs,
    measure,
    lanes = defaultLanes(trace, boundariesNs, measure),
  }: IterationsRequest & { measure: IterationMeasure },
): Task<IterationMap> {
  const rows = laneRows(lanes, MOST_ROWS);
  const columnStarts = groupStarts(Math.max(0, boundariesNs.length - 1), MOST_COLUMNS);
  const columns = columnStarts.length - 1;
  const edgesNs = Float64Array.from(columnStarts, (iteration) => boundariesNs[iteration]);
  const readLane = laneReader(trace, measure, edgesNs);
  const isSum = typeof measure !== 'object' || isAmount(trace, measure.counter);
  const values = new Float32Array(rows.length * columns);
  for (const [row, members] of rows.entries()) {
    const sums = new Float64Array(columns);
    const counts = new Int32Array(columns);
    for (const lane of members) {
      const own = yield* stage(readLane(lane), row / rows.length, 1);
      for (let column = 0; column < columns; column++) {
        if (!Number.isFinite(own[column])) continue;
        sums[column] += own[column];
        counts[column] += isSum ? columnStarts[column + 1] - columnStarts[column] : 1;
      }
    }
    for (let column = 0; column < columns; column++) values[row * columns + column] = sums[column] / counts[column];
  }
  return { rows, columnStarts, values };
}
