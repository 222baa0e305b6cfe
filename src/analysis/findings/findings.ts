import { type Scope, scopeRanges, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { laneFlushes } from '../iterations/flushed';
import { activeLanes } from '../iterations/laneRows';
import type { Structure } from '../loops/structure';
import { findCellAntipatterns } from './cell/findCellAntipatterns';
import { findDrift } from './drift';
import type { Finder, Inquiry } from './finder';
import type { Finding } from './finding';
import { findGpuTrouble } from './gpu/findGpuTrouble';
import { findLoops } from './loop';
import { studyLoop } from './loopStudy';
import { findLosses } from './losses';
import { findMisplacement } from './placement/findMisplacement';
import { findSlowIterations } from './slowIterations';
import { findSlowRanks } from './slowRank';
import { findStartUp } from './startUp';
import { findSystemTrouble } from './system/findSystemTrouble';
import { findTracerLoss } from './tracer';
import { findTrafficTrouble } from './traffic/findTrafficTrouble';

/** How long things take on a logical time axis says nothing of the run. */
const timed =
  (finder: Finder): Finder =>
  (inquiry, earlier) =>
    inquiry.trace.timeAxis === 'logical' ? [] : finder(inquiry, earlier);

/** A new kind of finding is one line here. Findings of equal cost keep this order. */
const FINDERS: Finder[] = [
  findLoops, // loop
  timed(findStartUp), // start-up
  timed(findSlowRanks), // slow-rank
  timed(findSlowIterations), // slow-iterations
  timed(findDrift), // drift
  timed(findTracerLoss), // tracer
  findSystemTrouble, // saturated-cpu, cpu-wait, slow-syscalls, slow-disk, lost-events
  findCellAntipatterns,
  findGpuTrouble, // gpu-straggler, gpu-communication, gpu-idle
  findTrafficTrouble,
  findMisplacement,
  findLosses, // the wait states, the critical path and the low efficiencies: what those above leave unexplained
];

/** The parts of the work that finding the flushes and studying the loops are. */
const FLUSH_STAGE = 0.05;
const STUDY_STAGE = 0.7;

export interface FindingsRequest {
  scope: Scope;
  structure: Structure;
}

function* inquire(trace: Trace, { scope, structure }: FindingsRequest): Task<Inquiry> {
  const ranges = scopeRanges(trace, scope);
  const flushes = yield* stage(laneFlushes(trace), 0, FLUSH_STAGE);
  const lanes = activeLanes(trace, scope);
  const inquiry: Inquiry = {
    trace,
    ranges,
    runNs: totalNs(ranges),
    lanes,
    chosenLanes: scope.lanes,
    flushes,
    loops: [],
  };
  const progress = (done: number) => FLUSH_STAGE + ((STUDY_STAGE - FLUSH_STAGE) * done) / structure.loops.length;
  for (const [index, loop] of structure.loops.entries()) {
    const study = yield* stage(studyLoop(inquiry, loop, index), progress(index), progress(index + 1));
    if (study) inquiry.loops.push(study);
  }
  return inquiry;
}

/** Most costly first. */
export function* findings(trace: Trace, request: FindingsRequest): Task<Finding[]> {
  const inquiry = yield* inquire(trace, request);
  const progress = (done: number) => STUDY_STAGE + ((1 - STUDY_STAGE) * done) / FINDERS.length;
  const found: Finding[] = [];
  for (const [done, finder] of FINDERS.entries()) {
    const result = finder(inquiry, found);
    found.push(...(Array.isArray(result) ? result : yield* stage(result, progress(done), progress(done + 1))));
  }
  return found.sort((a, b) => b.share - a.share);
}
