/** The parts of a run whose efficiency is judged. */
import { joinRanges, type Scope, type TimeRange, totalNs } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { efficiency } from '../../efficiency/efficiency';
import type { Efficiency } from '../../efficiency/model';
import { ofRanges, without } from '../../efficiency/stretches';
import type { Inquiry } from '../finder';
import type { FindingView } from '../finding';
import { iterationRange, type LoopStudy } from '../loopStudy';
import { inLoop } from '../wording';

/** A shorter part cannot lose enough at POP's threshold to be worth a pass over the trace. */
const LEAST_PART = 0.05;
/** Where this much is not traced or is start-up, the factors say more of that than of the program. */
const MOST_FOREIGN = 0.05;

export interface Part {
  scope: Scope & { ranges: TimeRange[] };
  times: Efficiency;
  study?: LoopStudy;
  /** Ends a title. */
  suffix: string;
  /** Starts a sentence: `In the loop`. */
  where: string;
  /** A few iterations that stand for it, or all of it. */
  view: Pick<FindingView, 'window' | 'loop' | 'settings'>;
}

/** Slow and flushed iterations have findings of their own. */
function loopPart(inquiry: Inquiry, study: LoopStudy): Omit<Part, 'times'> {
  const { loop, index, ordinary } = study;
  const { startNs, endNs } = loop.representative;
  return {
    scope: { ranges: joinRanges(Array.from(ordinary, (i) => iterationRange(loop, i))), lanes: inquiry.chosenLanes },
    study,
    suffix: inLoop(inquiry, study),
    where: ordinary.length < study.count ? 'In the loop’s ordinary iterations' : 'In the loop',
    view: { window: { startNs, endNs }, loop: index, settings: { scope: ['loop', String(index)] } },
  };
}

/** From MPI_Init to MPI_Finalize, but for the tracer's flushes. */
function* runPart({ trace, ranges, chosenLanes: lanes, flushes }: Inquiry): Task<Omit<Part, 'times'>> {
  const { initToFinalize } = yield* efficiency(trace, { scope: { ranges: [], lanes } });
  const window = initToFinalize ?? { startNs: 0, endNs: trace.durationNs };
  const outside = [
    { startNs: Number.NEGATIVE_INFINITY, endNs: window.startNs },
    { startNs: window.endNs, endNs: Number.POSITIVE_INFINITY },
  ];
  const left = without(ofRanges(ranges), ofRanges(joinRanges([...outside, ...flushes])));
  return {
    scope: { ranges: Array.from(left.startNs, (startNs, i) => ({ startNs, endNs: left.endNs[i] })), lanes },
    suffix: '',
    where: initToFinalize ? 'Between MPI_Init and MPI_Finalize' : 'Over the run',
    view: { window },
  };
}

/** Each loop or, if there is none, the run. */
export function* partsOf(inquiry: Inquiry): Task<Part[]> {
  const { trace, loops, runNs } = inquiry;
  const candidates = loops.length > 0 ? loops.map((study) => loopPart(inquiry, study)) : [yield* runPart(inquiry)];
  const parts: Part[] = [];
  for (const part of candidates) {
    if (!(totalNs(part.scope.ranges) > LEAST_PART * runNs)) continue;
    const times = yield* efficiency(trace, { scope: part.scope });
    if (times.untracedShare + times.startUpShare < MOST_FOREIGN) parts.push({ ...part, times });
  }
  return parts;
}
