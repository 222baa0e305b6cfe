/** Iterations that take longer than their neighbours, in a rhythm or here and there. */
import { hasGpuWork } from '../../model/gpu';
import { formatCount } from '../../model/quantities';
import { stage, type Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import { NONE, type Trace } from '../../model/trace';
import { hasExtraCalls, isCause } from '../iterations/differences';
import type { Difference } from '../iterations/iterationResults';
import { median } from '../iterations/robust';
import { evenSpread, nearest } from '../iterations/sampling';
import { isSystemTrace } from '../phases/programLanes';
import { explain, isOwnDoing } from './explain';
import { eachLoop, type Inquiry, LEAST_SHARE } from './finder';
import type { Finding, FindingView } from './finding';
import { iterationRange, type LoopStudy } from './loopStudy';
import type { SlowRhythm } from './slowRhythms';
import { explanation, inLoop, iterationNumber, listed, MOST_NAMED, ordinal, sentence, times } from './wording';

/** A slow iteration is set against this many ordinary ones on each side. */
const REFERENCE_REACH = 2;
/** Enough of a rhythm's iterations for jitter to average out. */
const BEATS_COMPARED = 16;
/** Slow iterations come at about one distance if, of at least three gaps, three quarters are within a tenth of it. */
const FEWEST_GAPS = 3;
const LEAST_CLOSE_GAPS = 0.75;
const GAP_TOLERANCE = 0.1;

function viewOf({ loop, index }: LoopStudy, iteration: number): FindingView {
  const window = iterationRange(loop, iteration - 1, iteration + 1);
  const range = iterationRange(loop, iteration);
  return { label: 'Compare with a typical one', window, range, panel: 'iterations', loop: index };
}

function rhythmAdvice(trace: Trace, [main]: Difference[]): string {
  if (main && trace.names[main.name].category === 'io') {
    return 'Read or write less often, or let the I/O overlap the next iterations.';
  }
  return 'See whether this step can be done less often, or spread over the iterations in between.';
}

function scatteredAdvice(trace: Trace, [main]: Difference[], isFirst: boolean): string {
  if (isFirst)
    return 'This is usually set-up or warm-up (first touch of memory, new connections), which a longer run dilutes.';
  if (main && trace.names[main.name].category === 'io')
    return 'Let the I/O overlap computation, or use a quieter file system.';
  if (main && hasExtraCalls(main)) return 'It makes calls that its neighbours do not: see whether they are needed.';
  if (hasGpuWork(trace))
    return 'Make it the scope, and see in the GPU tab whether the GPUs compute longer, communicate or wait for the host.';
  if (main && !isCause(trace, main))
    return 'No rank computes much longer there: look for a busy network, or a rank that lost its core inside MPI.';
  if (isSystemTrace(trace))
    return 'See what input the thread has there. If the trace has no scheduler events, it may also have lost its CPU.';
  const whom = trace.lanes.some(({ rank }) => rank !== NONE) ? 'ranks' : 'processes';
  return `If the program has no more to do there, something else took the core: pin the ${whom}, and keep other work off the nodes.`;
}

function* rhythmFinding(inquiry: Inquiry, study: LoopStudy, rhythm: SlowRhythm): Task<Finding | undefined> {
  const { period, perPeriod, iterations, extraNs } = rhythm;
  const { durationNs } = study.pace;
  const beats = evenSpread(iterations, BEATS_COMPARED);
  const neighbours = new Set([...beats].flatMap((beat) => [...nearest(study.ordinary, beat, REFERENCE_REACH)]));
  const differences = yield* explain(inquiry, study, beats, Int32Array.from(neighbours).sort());
  if (!isOwnDoing(inquiry, differences)) return undefined;
  const meanNs = iterations.reduce((sum, i) => sum + durationNs[i], 0) / iterations.length;
  const usualNs = meanNs - extraNs / iterations.length;
  const which = `${[...iterations.subarray(0, MOST_NAMED)].map(iterationNumber).join(', ')}${iterations.length > MOST_NAMED ? ', …' : ''}`;
  const subject =
    perPeriod === 1
      ? `Every ${ordinal(period)} iteration is`
      : `${perPeriod} of every ${formatCount(period)} iterations are`;
  const mostTypical = beats.reduce((a, b) =>
    Math.abs(durationNs[b] - meanNs) < Math.abs(durationNs[a] - meanNs) ? b : a,
  );
  return {
    id: 'slow-iterations',
    title: `${subject} slow${inLoop(inquiry, study)}`,
    share: extraNs / inquiry.runNs,
    evidence: sentence(
      `Iterations ${which} take ${formatDuration(meanNs)} instead of ${formatDuration(usualNs)}`,
      explanation(inquiry, differences, 'adds'),
    ),
    advice: rhythmAdvice(inquiry.trace, differences),
    view: viewOf(study, mostTypical),
  };
}

/** The usual gap, if most are close to it: a checkpoint by the clock, say. */
function loosePeriod(scattered: Int32Array): number | undefined {
  if (scattered.length <= FEWEST_GAPS) return undefined;
  const gaps = scattered.subarray(1).map((iteration, i) => iteration - scattered[i]);
  const period = Math.round(median(gaps));
  const close = gaps.filter((gap) => Math.abs(gap - period) <= GAP_TOLERANCE * period);
  return period > 1 && close.length >= LEAST_CLOSE_GAPS * gaps.length ? period : undefined;
}

function scatteredTitle({ scattered, count }: LoopStudy, period: number | undefined): string {
  if (period) return `About every ${ordinal(period)} iteration is slow`;
  if (scattered.length > MOST_NAMED)
    return `${formatCount(scattered.length)} of ${formatCount(count)} iterations are slow`;
  if (scattered.length > 1) return `Iterations ${listed([...scattered].map(iterationNumber))} are slow`;
  return scattered[0] === 0 ? 'The first iteration is slow' : `Iteration ${iterationNumber(scattered[0])} is slow`;
}

/** Each may have a cause of its own, which a mean would blur, so only the worst is explained. */
function* scatteredFinding(inquiry: Inquiry, study: LoopStudy, extraNs: number): Task<Finding | undefined> {
  const { scattered, ordinary } = study;
  const period = loosePeriod(scattered);
  const { durationNs, typicalNs } = study.pace;
  const worst = scattered.reduce((a, b) => (durationNs[b] - typicalNs[b] > durationNs[a] - typicalNs[a] ? b : a));
  const differences = yield* explain(inquiry, study, Int32Array.of(worst), nearest(ordinary, worst, REFERENCE_REACH));
  if (!isOwnDoing(inquiry, differences)) return undefined;
  const subject = scattered.length === 1 ? 'It' : `The worst, iteration ${iterationNumber(worst)},`;
  const amount = `${formatDuration(durationNs[worst])}, ${times(durationNs[worst] / typicalNs[worst])} as long as its neighbours`;
  return {
    id: 'slow-iterations',
    title: `${scatteredTitle(study, period)}${inLoop(inquiry, study)}`,
    share: extraNs / inquiry.runNs,
    evidence: sentence(`${subject} takes ${amount}`, explanation(inquiry, differences, 'adds')),
    advice: period
      ? rhythmAdvice(inquiry.trace, differences)
      : scatteredAdvice(inquiry.trace, differences, scattered.length === 1 && worst === 0),
    view: viewOf(study, worst),
  };
}

export const findSlowIterations = eachLoop(function* (inquiry, study) {
  const { rhythms, scattered, pace } = study;
  const matters = (extraNs: number) => extraNs >= LEAST_SHARE * inquiry.runNs;
  const tasks = rhythms
    .filter(({ extraNs }) => matters(extraNs))
    .map((rhythm) => rhythmFinding(inquiry, study, rhythm));
  const scatteredNs = scattered.reduce((sum, i) => sum + pace.durationNs[i] - pace.typicalNs[i], 0);
  if (matters(scatteredNs)) tasks.push(scatteredFinding(inquiry, study, scatteredNs));
  const found: (Finding | undefined)[] = [];
  for (const [done, task] of tasks.entries())
    found.push(yield* stage(task, done / tasks.length, (done + 1) / tasks.length));
  return found.filter((finding) => finding !== undefined);
});
