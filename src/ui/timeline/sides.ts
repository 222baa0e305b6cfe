/** A Cell's SPEs are seen from one side at a time: as the contexts, or as the physical SPEs that repeat them. */
import type { TraceInfo } from '../../engine/api';
import { NONE } from '../../model/trace';
import type { View } from '../../share/view';
import { perTrace } from '../state/store';

export type Side = View['spes'];

/** By lane, with the groups that hold them. A trace that has only one side always shows it, and so has none here. */
const sidesOfLanes = perTrace(({ lanes }): (Side | undefined)[] => {
  const sides: (Side | undefined)[] = [];
  lanes.forEach(({ kind, parent }, lane) => {
    if (kind !== 'context' && kind !== 'spe') return;
    sides[lane] = kind === 'spe' ? 'physical' : 'contexts';
    if (parent !== NONE) sides[parent] = sides[lane];
  });
  return sides.includes('physical') && sides.includes('contexts') ? sides : [];
});

export const hasSides = (info: TraceInfo): boolean => sidesOfLanes(info).length > 0;

export const sideOfLane = (info: TraceInfo, lane: number): Side | undefined => sidesOfLanes(info)[lane];

export const isOtherSide = (info: TraceInfo, shown: Side, lane: number): boolean =>
  (sideOfLane(info, lane) ?? shown) !== shown;

export const lanesOfOtherSide = (info: TraceInfo, shown: Side): number[] =>
  hasSides(info) ? [...info.lanes.keys()].filter((lane) => isOtherSide(info, shown, lane)) : [];

/** The lanes whose time the legend and the overview share out; `undefined` for a scope's usual ones. */
export const workingLanes = (info: TraceInfo, shown: Side): number[] | undefined =>
  info.cell && [...info.lanes.keys()].filter((lane) => !isOtherSide(info, shown, lane) && !info.contents[lane].sleeps);
