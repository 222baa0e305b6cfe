import type { TraceInfo } from '../../../engine/api';
import { NONE } from '../../../model/trace';

/**
 * What a track's call tree is a mean over: the workers, or without any the lanes that compute between their calls.
 * Other threads add up, or those that mostly sleep would shrink every call, and one more of them would change it.
 */
export function treeWorkers(info: Pick<TraceInfo, 'lanes' | 'contents'>, track: number, workers: number): number {
  const lanes = info.lanes.filter(
    ({ repeats }, lane) => !repeats && info.contents[lane].rows.some((row) => row.track === track),
  );
  const count = workers || lanes.filter(({ restName }) => restName !== NONE).length;
  return Math.max(1, Math.min(lanes.length, count));
}
