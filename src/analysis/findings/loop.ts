/** The loop itself: how much of the run repeats, and which iterations stand for it. */
import { counted, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Representative } from '../loops/structure';
import { type Inquiry, timeWithin } from './finder';
import type { Finding } from './finding';
import { iterationNumber } from './wording';

/** The least error that a share is written as. */
const LEAST_ERROR = 0.001;

/** The error is the worse of that in duration and that in any category's share. */
function standIns({ firstIteration, iterations, durationError, shares }: Representative): string {
  const error = Math.max(
    LEAST_ERROR,
    Math.abs(durationError),
    ...shares.map(({ part, loop }) => Math.abs(part - loop)),
  );
  const first = iterationNumber(firstIteration);
  const last = iterationNumber(firstIteration + iterations - 1);
  const subject = iterations === 1 ? `Iteration ${first} stands` : `Iterations ${first}–${last} stand`;
  return `${subject} for it within ${formatShare(error)}.`;
}

export function findLoops({ trace, loops, ranges, runNs }: Inquiry): Finding[] {
  const whole = runNs < trace.durationNs ? 'the scope' : 'the run';
  return loops.map(({ loop, index }) => {
    const { startNs, endNs, iterations } = loop.representative;
    const part = `${formatShare(timeWithin(ranges, loop) / runNs)} of ${whole}`;
    const extent = loops.length > 1 || index > 0 ? `Loop ${index + 1} takes ${part}.` : `${part} repeats.`;
    return {
      id: 'loop',
      title: `${counted(loop.iterations, 'iteration')} of ${formatDuration(loop.periodNs)}`,
      share: 0,
      evidence: `${extent} ${standIns(loop.representative)}`,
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
