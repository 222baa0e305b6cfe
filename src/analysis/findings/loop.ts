/** The loop itself: how much of the run repeats, and which iterations stand for it. */
import { categoryLabels } from '../../model/category';
import { counted, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Representative } from '../loops/structure';
import { type Inquiry, timeWithin } from './finder';
import type { Finding } from './finding';
import { iterationNumber } from './wording';

/** The least error that a share is written as. */
const LEAST_ERROR = 0.001;
/** A category whose share is off by more than this is named, since the figure would be taken for that of the duration. */
const MOST_UNNAMED_ERROR = 0.03;

const UNTIMED = 'The calls repeat. Time is logical here, so the trace does not say how long an iteration takes.';

const offBy = ({ part, loop }: Representative['shares'][number]): number => Math.abs(part - loop);

function standIns(trace: Trace, { firstIteration, iterations, durationError, shares }: Representative): string {
  const [worst] = [...shares].sort((a, b) => offBy(b) - offBy(a));
  const shareError = worst ? offBy(worst) : 0;
  const error = Math.max(LEAST_ERROR, Math.abs(durationError));
  const first = iterationNumber(firstIteration);
  const last = iterationNumber(firstIteration + iterations - 1);
  const subject = iterations === 1 ? `Iteration ${first} stands` : `Iterations ${first}–${last} stand`;
  if (shareError <= Math.max(error, MOST_UNNAMED_ERROR))
    return `${subject} for it within ${formatShare(Math.max(error, shareError))}.`;
  const share = `“${categoryLabels(trace)[worst.category]}” is ${formatShare(worst.part)} of the time there and ${formatShare(worst.loop)} in the loop`;
  return `${subject} for its duration within ${formatShare(error)}, but ${share}.`;
}

export function findLoops({ trace, loops, ranges, runNs }: Inquiry): Finding[] {
  const whole = runNs < trace.durationNs ? 'the scope' : 'the run';
  const isTimed = trace.timeAxis !== 'logical';
  return loops.map(({ loop, index }) => {
    const { startNs, endNs, iterations } = loop.representative;
    const part = `${formatShare(timeWithin(ranges, loop) / runNs)} of ${whole}`;
    const extent = loops.length > 1 || index > 0 ? `Loop ${index + 1} takes ${part}.` : `${part} repeats.`;
    return {
      id: 'loop',
      title: `${counted(loop.iterations, 'iteration')}${isTimed ? ` of ${formatDuration(loop.periodNs)}` : ''}`,
      share: 0,
      evidence: isTimed ? `${extent} ${standIns(trace, loop.representative)}` : UNTIMED,
      advice: `Study or share ${iterations === 1 ? 'that iteration' : 'those iterations'} in place of the whole loop.`,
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
