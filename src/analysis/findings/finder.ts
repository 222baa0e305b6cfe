/** What a finder is given, and what it gives back. */

import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { LaneFlush } from '../iterations/flushed';
import { overlapNs } from '../phases/ranges';
import type { Finding } from './finding';
import type { LoopStudy } from './loopStudy';

export interface Inquiry {
  trace: Trace;
  /** The scope's ranges, and their total: what costs are shares of. */
  ranges: TimeRange[];
  runNs: number;
  /** The scope's lanes that have any activity. */
  lanes: number[];
  /** The scope's lanes as they were given, if it names any. */
  chosenLanes?: number[];
  flushes: LaneFlush[];
  /** The loops that have a whole iteration in the scope. */
  loops: LoopStudy[];
}

/** `earlier` is what the finders before it found. */
export type Finder = (inquiry: Inquiry, earlier: readonly Finding[]) => Finding[] | Task<Finding[]>;

/** What costs less of the run than this is within the noise between two runs. */
export const LEAST_SHARE = 0.01;

/** A finder that looks at one loop at a time. */
export const eachLoop = (find: (inquiry: Inquiry, study: LoopStudy) => Task<Finding[]>): Finder =>
  function* (inquiry) {
    const found: Finding[] = [];
    for (const [done, study] of inquiry.loops.entries()) {
      found.push(
        ...(yield* stage(find(inquiry, study), done / inquiry.loops.length, (done + 1) / inquiry.loops.length)),
      );
    }
    return found;
  };

export const timeWithin = (ranges: TimeRange[], window: TimeRange): number =>
  ranges.reduce((sum, range) => sum + overlapNs(range, window), 0);
