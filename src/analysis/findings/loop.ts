/** The loop itself: how much of the run repeats, and which iterations stand for it. */
import { categoryLabels } from '../../model/category';
import { counted, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Representative } from '../loops/structure';
import { isSystemTrace } from '../phases/programLanes';
import { type Inquiry, timeWithin } from './finder';
import type { Finding } from './finding';
import { iterationNumber } from './wording';

/** The least error that a share is written as. */
const LEAST_ERROR = 0.001;
/** A category whose share is off by more than this is named, since the figure would be taken for that of the duration. */
const MOST_UNNAMED_ERROR = 0.03;

const UNTIMED = 'The calls repeat. Time is logical here, so the trace does not say how long an iteration takes.';

const offBy = ({ part, loop }: Representative['shares'][number]): number => Math.abs(part - loop);

const errorOf = ({ durationError }: Representative): number => Math.max(LEAST_ERROR, Math.abs(durationError));

/** The category in which the part is unlike its loop, if there is one. */
function unlikeShare(part: Representative): Representative['shares'][number] | undefined {
  const [worst] = part.shares.toSorted((a, b) => offBy(b) - offBy(a));
  return worst && offBy(worst) > Math.max(errorOf(part), MOST_UNNAMED_ERROR) ? worst : undefined;
}

function standIns(trace: Trace, part: Representative): string {
  const { firstIteration, iterations, shares } = part;
  const first = iterationNumber(firstIteration);
  const last = iterationNumber(firstIteration + iterations - 1);
  const subject = iterations === 1 ? `Iteration ${first} stands` : `Iterations ${first}–${last} stand`;
  const unlike = unlikeShare(part);
  if (!unlike) return `${subject} for it within ${formatShare(Math.max(errorOf(part), ...shares.map(offBy)))}.`;
  const share = `“${categoryLabels(trace)[unlike.category]}” is ${formatShare(unlike.part)} of the time there and ${formatShare(unlike.loop)} in the loop`;
  return `${subject} for its duration within ${formatShare(errorOf(part))}, but ${share}.`;
}

function adviceFor(part: Representative, isFirst: boolean): string | undefined {
  const those = part.iterations === 1 ? 'that iteration' : 'those iterations';
  if (unlikeShare(part)) return `Read the order of events from ${those}, and shares of time from the whole loop.`;
  return isFirst ? `Study or share ${those} in place of the whole loop.` : undefined;
}

export function findLoops({ trace, loops, ranges, runNs }: Inquiry): Finding[] {
  const whole = runNs < trace.durationNs ? 'the scope' : 'the run';
  const isTimed = trace.timeAxis !== 'logical';
  return loops.map(({ loop, index }, place) => {
    const { startNs, endNs, iterations } = loop.representative;
    const part = `${formatShare(timeWithin(ranges, loop) / runNs)} of ${whole}`;
    const number = loops.length > 1 || index > 0 ? `Loop ${index + 1}` : undefined;
    // One thread's loop goes on beside whatever else a system does, so the finding says whose it is.
    const ofSystem = `${loop.evidence} ${number ?? 'The loop'} goes on for ${part}.`;
    const extent = isSystemTrace(trace) ? ofSystem : number ? `${number} takes ${part}.` : `${part} repeats.`;
    return {
      id: 'loop',
      title: `${counted(loop.iterations, 'iteration')}${isTimed ? ` of ${formatDuration(loop.periodNs)}` : ''}`,
      share: 0,
      evidence: isTimed ? `${extent} ${standIns(trace, loop.representative)}` : UNTIMED,
      advice: adviceFor(loop.representative, place === 0),
      view: {
        label: iterations === 1 ? 'Show it' : 'Show them',
        window: { startNs, endNs },
        panel: 'fold',
        loop: index,
      },
      cut: { startNs, endNs },
    };
  });
}
