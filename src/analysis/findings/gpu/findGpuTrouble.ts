import { joinRanges, type TimeRange } from '../../../model/scope';
import { stage } from '../../../model/task';
import { allGpus, gpusIn } from '../../gpu/gpus';
import { exposedWaits } from '../../gpu/lateRanks';
import { tracedNs } from '../../gpu/results';
import { splitIn, statesOf } from '../../gpu/states';
import { type Finder, type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { iterationRange } from '../loopStudy';
import { findExposedCommunication } from './exposedCommunication';
import { findIdleGpus } from './idleGpu';
import { findStragglers } from './straggler';
import type { GpuStudy } from './study';

/** The scope, less the iterations that `slow-iterations` charges for. */
function unchargedRanges({ ranges, loops }: Inquiry, earlier: readonly Finding[]): TimeRange[] {
  const slow = loops
    .filter(({ index }) => earlier.some(({ id, view }) => id === 'slow-iterations' && view.loop === index))
    .flatMap(({ loop, rhythms, scattered }) =>
      [...scattered, ...rhythms.flatMap(({ iterations }) => [...iterations])].map((i) => iterationRange(loop, i)),
    );
  const holes = joinRanges(slow);
  return ranges.flatMap(({ startNs, endNs }) => {
    const inside = holes.filter((hole) => hole.endNs > startNs && hole.startNs < endNs);
    return [startNs, ...inside.map((hole) => hole.endNs)]
      .map((fromNs, i) => ({ startNs: fromNs, endNs: inside[i]?.startNs ?? endNs }))
      .filter((range) => range.startNs < range.endNs);
  });
}

export const findGpuTrouble: Finder = function* (inquiry, earlier) {
  const { trace, chosenLanes } = inquiry;
  const all = yield* stage(allGpus(trace), 0, 0.4);
  if (all.length === 0) return [];
  const ranges = unchargedRanges(inquiry, earlier);
  const study: GpuStudy = { ...inquiry, ranges, gpus: [] };
  for (const gpu of yield* gpusIn(trace, { lanes: chosenLanes })) {
    const split = splitIn(statesOf(trace, gpu), ranges);
    const waits = yield* stage(exposedWaits(trace, gpu, ranges), 0.5, 0.5);
    if (tracedNs(split) > 0) study.gpus.push({ gpu, split, waits });
    yield 0.5;
  }
  if (study.gpus.length === 0) return [];
  const stragglers = findStragglers(study, all.length);
  const late = stragglers?.late ?? [];
  return [
    ...(stragglers ? [stragglers.finding] : []),
    ...findExposedCommunication(study, late),
    ...(yield* stage(findIdleGpus(study, late), 0.6, 1)),
  ].filter(({ share }) => share >= LEAST_SHARE);
};
