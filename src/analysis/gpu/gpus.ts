/** Each GPU's kernels and copies, from all its streams, in the order of their starts. */
import { Arena, type Batch, FLOAT64, INT32 } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { gpuKey, isGpuWork } from '../../model/gpu';
import { isContainer, ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { Scope } from '../../model/scope';
import { stableOrder } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { oncePerTrace } from '../waits/oncePerTrace';
import { findLaunches, type Launches } from './launches';

const WORK_SCHEMA = {
  startNs: FLOAT64,
  endNs: FLOAT64,
  name: INT32,
  lane: INT32,
  span: INT32,
  launchLane: INT32,
  launchSpan: INT32,
  launchNs: FLOAT64,
};

export type Work = Batch<typeof WORK_SCHEMA>;

export interface Gpu {
  /** The lane of the rank or process that drives it. */
  owner: number;
  threads: number[];
  streams: number[];
  /** It is never empty. */
  work: Work;
}

function workOf(trace: Trace, streams: number[], launches: Map<number, Launches>, isWork: Uint8Array): Work {
  const arena = new Arena(false);
  const most = streams.reduce((sum, lane) => sum + trace.batches[lane].spans.name.length, 0);
  const work = arena.batch(WORK_SCHEMA, most);
  let count = 0;
  for (const lane of streams) {
    const { startNs, endNs, name } = trace.batches[lane].spans;
    const launch = launches.get(lane) as Launches;
    for (let span = 0; span < name.length; span++) {
      if (isWork[name[span]] === 0) continue;
      work.startNs[count] = startNs[span];
      work.endNs[count] = endNs[span];
      work.name[count] = name[span];
      work.lane[count] = lane;
      work.span[count] = span;
      work.launchLane[count] = launch.lane[span];
      work.launchSpan[count] = launch.span[span];
      work.launchNs[count++] = launch.ns[span];
    }
  }
  return takeRows(WORK_SCHEMA, work, stableOrder(work.startNs.subarray(0, count)), new Arena(false));
}

/** In the order of their lanes. */
export const allGpus = oncePerTrace(function* (trace): Task<Gpu[]> {
  const { lanes } = trace;
  const isWork = Uint8Array.from(trace.names, (name) => Number(isGpuWork(name)));
  if (!isWork.includes(1)) return [];
  const [streamsOf, threadsOf] = [new Map<number, number[]>(), new Map<number, number[]>()];
  lanes.forEach((own, lane) => {
    if (!isContainer(own)) pushTo(own.kind === 'gpu' ? streamsOf : threadsOf, ownerOf(lanes, lane), lane);
  });
  const gpus: Gpu[] = [];
  for (const [owner, all] of streamsOf) {
    const [threads, done] = [threadsOf.get(owner) ?? [], owner / lanes.length];
    const launches = yield* stage(findLaunches(trace, threads, all), done, done);
    const byGpu = new Map<string, number[]>();
    for (const stream of all) pushTo(byGpu, gpuKey(lanes[stream]), stream);
    for (const streams of byGpu.values()) {
      const work = workOf(trace, streams, launches, isWork);
      if (work.name.length > 0) gpus.push({ owner, threads, streams, work });
      yield done;
    }
  }
  return gpus;
});

/** A stream in the scope brings its whole GPU, and a thread all GPUs of its process. */
export function* gpusIn(trace: Trace, { lanes }: Scope): Task<Gpu[]> {
  const gpus = yield* allGpus(trace);
  const chosen = new Set(lanes);
  return lanes ? gpus.filter(({ threads, streams }) => [...threads, ...streams].some((own) => chosen.has(own))) : gpus;
}
