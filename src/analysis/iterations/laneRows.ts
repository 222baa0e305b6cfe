/** Which lanes the iteration analyses look at, and how they share the rows of a picture. */
import { scopeLanes } from '../../model/scope';
import { NONE, type Trace } from '../../model/trace';

function hasActivity({ lanes, batches, tracks }: Trace, lane: number): boolean {
  const { restName, firstNs, lastNs } = lanes[lane];
  if (restName !== NONE && firstNs < lastNs) return true;
  return batches[lane].rows.some(({ track }) => tracks[track].kind !== 'values');
}

/** Those of `lanes`, or of all lanes, that ever do anything. */
export function activeLanes(trace: Trace, lanes?: number[]): number[] {
  return scopeLanes(trace, { lanes }).filter((lane) => hasActivity(trace, lane));
}

/** Where each of at most `most` nearly equal groups of `count` things starts, with one more entry for the end. */
export function groupStarts(count: number, most: number): Int32Array {
  const groups = Math.min(count, most);
  return Int32Array.from({ length: groups + 1 }, (_, group) => Math.floor((group * count) / (groups || 1)));
}

/** A row a lane or, if that makes more than `most`, neighbours together. */
export function laneRows(lanes: number[], most: number): number[][] {
  const starts = groupStarts(lanes.length, most);
  return Array.from(starts.subarray(1), (end, row) => lanes.slice(starts[row], end));
}
