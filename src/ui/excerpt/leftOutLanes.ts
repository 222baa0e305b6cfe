import { lacksLanes } from '../../model/excerptLimits';
import { NONE } from '../../model/trace';
import { perTrace } from '../state/store';

/** The lanes that an excerpt only keeps the place of. As empty rows they would look idle. */
export const leftOutLanes = perTrace((info): Set<number> => {
  const { lanes, contents } = info;
  const gone = new Set(lacksLanes(info) ? lanes.keys() : []);
  for (const [lane, { rows, counters, hasEvents }] of contents.entries()) {
    if (Number.isNaN(lanes[lane].firstNs) && rows.length + counters.length === 0 && !hasEvents) continue;
    for (let kept = lane; kept !== NONE && gone.delete(kept); ) kept = lanes[kept].parent;
  }
  return gone;
});
