/** Sorts a loop's iterations into flushed, slow and ordinary ones, so that no two finders charge the same time. */
import { hasGpuWork } from '../../model/gpu';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { flushedIterations } from '../iterations/flushed';
import { loopPace, type Pace } from '../iterations/pace';
import { iterationsOfKind } from '../iterations/sampling';
import type { Loop } from '../loops/structure';
import { isSystemTrace } from '../phases/programLanes';
import { type Imbalance, measureImbalance } from './imbalance';
import { type SlowRhythm, slowRhythms } from './slowRhythms';

/** The parts of the work that the pace and the rhythms are. */
const PACE_STAGE = 0.1;
const RHYTHM_STAGE = 0.2;

/** Iterations are ascending, and lie wholly in the scope. */
export interface LoopStudy {
  loop: Loop;
  /** Its place among the structure's loops. */
  index: number;
  pace: Pace;
  /** How many iterations there are of all kinds. */
  count: number;
  /** Those that hold a flush, and slow ones right after, which its delay has spread to. */
  flushed: Int32Array;
  rhythms: SlowRhythm[];
  /** Unusually long, and in no rhythm. */
  scattered: Int32Array;
  ordinary: Int32Array;
  imbalance?: Imbalance;
}

interface Setting {
  trace: Trace;
  ranges: TimeRange[];
  lanes: number[];
  flushes: TimeRange[];
}

/** The kinds of iteration. Each starts as outside the scope or ordinary. */
const OUTSIDE = 0;
const ORDINARY = 1;
const FLUSHED = 2;
const IN_RHYTHM = 3;
const LONG = 4;
const SHORT = 5;

function kindsInScope({ boundariesNs }: Loop, ranges: TimeRange[]): Uint8Array {
  const kinds = new Uint8Array(boundariesNs.length - 1).fill(OUTSIDE);
  for (const { startNs, endNs } of ranges) {
    kinds.fill(ORDINARY, firstAtLeast(boundariesNs, startNs), Math.max(0, firstAbove(boundariesNs, endNs) - 1));
  }
  return kinds;
}

/** `undefined` if no whole iteration is in the scope. */
export function* studyLoop(setting: Setting, loop: Loop, index: number): Task<LoopStudy | undefined> {
  const { boundariesNs } = loop;
  const kinds = kindsInScope(loop, setting.ranges);
  // Across a loss, several iterations may look like one.
  for (const { startNs, endNs } of setting.trace.losses ?? []) {
    kinds.fill(OUTSIDE, Math.max(0, firstAbove(boundariesNs, startNs) - 1), firstAbove(boundariesNs, endNs));
  }
  const claim = (iterations: Int32Array, kind: number): Int32Array => {
    const claimed = iterations.filter((i) => kinds[i] === ORDINARY);
    for (const iteration of claimed) kinds[iteration] = kind;
    return claimed;
  };
  const count = iterationsOfKind(kinds, ORDINARY).length;
  if (count === 0) return undefined;
  const pace = yield* stage(loopPace(boundariesNs), 0, PACE_STAGE);
  const long = iterationsOfKind(pace.unusual, 1);
  const holdsFlush = flushedIterations(boundariesNs, setting.flushes);
  for (const iteration of long.filter((i) => holdsFlush[i - 1] === 1)) holdsFlush[iteration] = 1;
  const flushed = claim(iterationsOfKind(holdsFlush, 1), FLUSHED);
  yield PACE_STAGE;
  const search = slowRhythms(pace, iterationsOfKind(kinds, ORDINARY), loop.rhythms);
  const rhythms = yield* stage(search, PACE_STAGE, RHYTHM_STAGE);
  for (const { iterations } of rhythms) claim(iterations, IN_RHYTHM);
  const scattered = claim(long, LONG);
  claim(iterationsOfKind(pace.unusual, -1), SHORT);
  yield RHYTHM_STAGE;
  const ordinary = iterationsOfKind(kinds, ORDINARY);
  const measuring = measureImbalance(setting.trace, setting.lanes, boundariesNs, ordinary);
  // The threads of a system have different jobs, so no even share of the work is due. Nor do those that
  // drive GPUs do the work themselves.
  const isUneven = isSystemTrace(setting.trace) || hasGpuWork(setting.trace);
  const imbalance = isUneven ? undefined : yield* stage(measuring, RHYTHM_STAGE, 1);
  return { loop, index, pace, count, flushed, rhythms, scattered, ordinary, imbalance };
}

/** From the start of one iteration to the end of another, as far as the loop goes. */
export function iterationRange({ boundariesNs }: Loop, first: number, last = first): TimeRange {
  return {
    startNs: boundariesNs[Math.max(0, first)],
    endNs: boundariesNs[Math.min(boundariesNs.length - 1, last + 1)],
  };
}
