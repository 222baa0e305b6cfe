/** Sorts a loop's iterations into flushed, slow and ordinary ones, so that no two finders charge the same time. */
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { flushedIterations } from '../iterations/flushed';
import { loopPace, type Pace } from '../iterations/pace';
import { iterationsWhere } from '../iterations/sampling';
import type { Loop } from '../loops/structure';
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

function iterationsInScope({ boundariesNs }: Loop, ranges: TimeRange[]): Uint8Array {
  const inScope = new Uint8Array(boundariesNs.length - 1);
  for (const { startNs, endNs } of ranges) {
    inScope.fill(1, firstAtLeast(boundariesNs, startNs), Math.max(0, firstAbove(boundariesNs, endNs) - 1));
  }
  return inScope;
}

/** `undefined` if no whole iteration is in the scope. */
export function* studyLoop(setting: Setting, loop: Loop, index: number): Task<LoopStudy | undefined> {
  const { boundariesNs } = loop;
  const free = iterationsInScope(loop, setting.ranges);
  /** Takes the iterations that pass the test out of those that are still free. */
  const claim = (test: (iteration: number) => boolean): Int32Array => {
    const claimed = iterationsWhere(free.length, (i) => free[i] === 1 && test(i));
    for (const iteration of claimed) free[iteration] = 0;
    return claimed;
  };
  const count = iterationsWhere(free.length, (i) => free[i] === 1).length;
  if (count === 0) return undefined;
  const pace = yield* stage(loopPace(boundariesNs), 0, PACE_STAGE);
  const holdsFlush = flushedIterations(boundariesNs, setting.flushes);
  const flushed = claim((i) => holdsFlush[i] === 1 || (pace.unusual[i] > 0 && holdsFlush[i - 1] === 1));
  const rhythms = yield* stage(slowRhythms(pace, free, loop.rhythms), PACE_STAGE, RHYTHM_STAGE);
  for (const { iterations } of rhythms) for (const iteration of iterations) free[iteration] = 0;
  const scattered = claim((i) => pace.unusual[i] > 0);
  yield RHYTHM_STAGE;
  const ordinary = claim((i) => pace.unusual[i] === 0);
  const measuring = measureImbalance(setting.trace, setting.lanes, boundariesNs, ordinary);
  const imbalance = yield* stage(measuring, RHYTHM_STAGE, 1);
  return { loop, index, pace, count, flushed, rhythms, scattered, ordinary, imbalance };
}

/** From the start of one iteration to the end of another, as far as the loop goes. */
export function iterationRange({ boundariesNs }: Loop, first: number, last = first): TimeRange {
  return {
    startNs: boundariesNs[Math.max(0, first)],
    endNs: boundariesNs[Math.min(boundariesNs.length - 1, last + 1)],
  };
}
