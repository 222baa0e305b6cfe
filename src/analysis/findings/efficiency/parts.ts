/** The parts of a run whose efficiency is judged. */
import { joinRanges, type Scope, type TimeRange, totalNs } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { efficiency } from '../../efficiency/efficiency';
import type { Efficiency } from '../../efficiency/model';
import { longest } from '../../phases/ranges';
import type { Inquiry } from '../finder';
import type { FindingView } from '../finding';
import { iterationRange, type LoopStudy } from '../loopStudy';
import { leaveOut } from '../waits/chargedElsewhere';
import { inLoop } from '../wording';

/** A shorter part cannot lose enough at POP's threshold to be worth a pass over the trace. */
const LEAST_PART = 0.05;
/** Where this much is not traced or is start-up, the factors say more of that than of the program. */
const MOST_FOREIGN = 0.05;

export interface Part {
  scope: Scope & { ranges: TimeRange[] };
  /** The scope's time with what was left out of it, such as slow iterations. */
  extent: TimeRange[];
  times: Efficiency;
  study?: LoopStudy;
  /** Ends a title. */
  suffix: string;
  /** Starts a sentence: `In the loop`. */
  where: string;
  /** A few iterations that stand for it, or all of it. */
  view: Pick<FindingView, 'window' | 'range' | 'lanes' | 'loop' | 'settings'>;
}

/** Slow and flushed iterations have findings of their own. */
function loopPart(inquiry: Inquiry, study: LoopStudy): Omit<Part, 'times'> {
  const { loop, index, ordinary } = study;
  const { startNs, endNs } = loop.representative;
  return {
    scope: { ranges: joinRanges(Array.from(ordinary, (i) => iterationRange(loop, i))), lanes: inquiry.chosenLanes },
    extent: [loop],
    study,
    suffix: inLoop(inquiry, study),
    where: ordinary.length < study.count ? 'In the loop’s ordinary iterations' : 'In the loop',
    view: { window: { startNs, endNs }, loop: index, settings: { scope: ['loop', String(index)] } },
  };
}

/** From MPI_Init to MPI_Finalize, but for the loops and the tracer's flushes. */
function* restPart({ trace, ranges, chosenLanes: lanes, flushes, loops }: Inquiry): Task<Omit<Part, 'times'>> {
  const { initToFinalize } = yield* efficiency(trace, { scope: { ranges: [], lanes } });
  const window = initToFinalize ?? { startNs: 0, endNs: trace.durationNs };
  const outside = [
    { startNs: Number.NEGATIVE_INFINITY, endNs: window.startNs },
    { startNs: window.endNs, endNs: Number.POSITIVE_INFINITY },
  ];
  const extent = leaveOut(ranges, [...outside, ...loops.map(({ loop }) => loop)]);
  const shown = longest(extent) ?? window;
  const view = { window: shown, range: shown, lanes, settings: { scope: ['selection'] } };
  const part = { scope: { ranges: leaveOut(extent, flushes), lanes }, extent, view };
  if (loops.length > 0) {
    const place = loops.length > 1 ? 'the loops' : 'the loop';
    return { ...part, suffix: ` outside ${place}`, where: `Outside ${place}` };
  }
  const whole = initToFinalize ? 'Between MPI_Init and MPI_Finalize' : 'Over the run';
  const isWhole = totalNs(extent) >= totalNs([window]);
  return { ...part, suffix: '', where: isWhole ? whole : 'In the scope' };
}

/** Each loop, and the rest of the run. */
export function* partsOf(inquiry: Inquiry): Task<Part[]> {
  const { trace, loops, ranges, runNs } = inquiry;
  const candidates = loops.map((study) => loopPart(inquiry, study));
  const restNs = totalNs(
    leaveOut(
      ranges,
      loops.map(({ loop }) => loop),
    ),
  );
  if (restNs > LEAST_PART * runNs) candidates.push(yield* restPart(inquiry));
  const parts: Part[] = [];
  for (const part of candidates) {
    if (!(totalNs(part.scope.ranges) > LEAST_PART * runNs)) continue;
    const times = yield* efficiency(trace, { scope: part.scope });
    if (times.untracedShare + times.startUpShare < MOST_FOREIGN) parts.push({ ...part, times });
  }
  return parts;
}
