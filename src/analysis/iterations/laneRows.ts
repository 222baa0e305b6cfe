/** Which lanes the iteration analyses look at, and how they share the rows of a picture. */
import type { Scope } from '../../model/scope';
import { isSleeper } from '../../model/sleepers';
import { NONE, type Trace } from '../../model/trace';
import { programLanes } from '../phases/programLanes';

function hasActivity({ lanes, batches, tracks }: Trace, lane: number): boolean {
  const { restName, firstNs, lastNs } = lanes[lane];
  if (restName !== NONE && firstNs < lastNs) return true;
  return batches[lane].rows.some(({ track }) => tracks[track].kind !== 'values');
}

/** The program's lanes in a scope that ever do anything. */
export function activeLanes(trace: Trace, scope: Scope): number[] {
  return programLanes(trace, scope).filter((lane) => hasActivity(trace, lane));
}

/** The lanes that a loop is shown on, unless others are asked for. */
export const loopLanes = (trace: Trace, boundariesNs: Float64Array): number[] =>
  activeLanes(trace, { ranges: [{ startNs: boundariesNs[0], endNs: boundariesNs[boundariesNs.length - 1] }] }).filter(
    (lane) => !isSleeper(trace, lane),
  );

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
