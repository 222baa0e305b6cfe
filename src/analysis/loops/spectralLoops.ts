/** Loops from timing alone: the results of `analysis/phases`, in the form that the sequence gives. */
import { formatShare } from '../../model/quantities';
import type { Scope } from '../../model/scope';
import type { Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import type { Repetition, SignalKind } from '../phases/phaseResult';
import { publishedRegions } from '../phases/publishedLoops';
import { signalRepetitions } from '../phases/signalLoops';
import type { Found } from './found';
import { timingRhythms } from './rhythms';

/** Bounds the memory that a mistyped period can ask for. */
const MOST_EVEN_ITERATIONS = 1 << 20;

const asFound = ({ boundariesNs, strength }: Repetition, method: Found['method'], evidence: string): Found => ({
  boundariesNs,
  method,
  confidence: Math.max(0, Math.min(1, strength)),
  evidence,
  rhythms: timingRhythms(boundariesNs),
});

/** Following a period to the very ends of a run can take in its start-up or output as an iteration far too short. */
function withoutStubs(repetition: Repetition, periodNs: number): Repetition {
  let { boundariesNs } = repetition;
  const isStub = (at: number) => boundariesNs.length > 3 && boundariesNs[at + 1] - boundariesNs[at] < periodNs / 2;
  if (isStub(0)) boundariesNs = boundariesNs.slice(1);
  if (isStub(boundariesNs.length - 2)) boundariesNs = boundariesNs.slice(0, -1);
  return { ...repetition, boundariesNs };
}

/** With `periodNs`, the user's choice, only that period is followed. */
export function* signalLoops(trace: Trace, scope: Scope, periodNs?: number): Task<Found[]> {
  return (yield* signalRepetitions(trace, { scope, periodNs })).map((followed) => {
    const repetition = periodNs === undefined ? followed : withoutStubs(followed, periodNs);
    const match = `one iteration matches the next by ${formatShare(repetition.strength)}`;
    return periodNs === undefined
      ? asFound(repetition, 'signal', `The pattern of computation repeats: ${match}.`)
      : asFound(repetition, 'user', `The period of ${formatDuration(periodNs)} that you chose was followed: ${match}.`);
  });
}

/** Where the signal does not repeat with the user's period, the range is cut evenly: the user has the last word. */
export function evenLoop(startNs: number, endNs: number, periodNs: number): Found[] {
  const count = Math.floor((endNs - startNs) / periodNs);
  if (!(count >= 2 && count <= MOST_EVEN_ITERATIONS)) return [];
  const boundariesNs = new Float64Array(count + 1).map((_, i) => Math.min(endNs, startNs + i * periodNs));
  const evidence = `Nothing repeats every ${formatDuration(periodNs)}, the period that you chose, so the boundaries are evenly spaced.`;
  return [{ boundariesNs, method: 'user', confidence: 0, evidence, rhythms: [] }];
}

export function* publishedLoops(trace: Trace, scope: Scope, signal: SignalKind): Task<Found[]> {
  return (yield* publishedRegions(trace, { scope, signal })).flatMap(({ period, verdict }) => {
    if (!period) return [];
    const inner = period.inner.map((each) =>
      asFound(each, 'published', 'The autocorrelation of one period peaks here.'),
    );
    return [{ ...asFound(period, 'published', verdict), part: period.representative, inner }];
  });
}
