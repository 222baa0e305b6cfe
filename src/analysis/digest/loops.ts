/** A run's loops, in a digest and out of it. */
import { CATEGORIES } from '../../model/category';
import type { DigestLoop } from '../../model/excerpt';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import type { Loop } from '../loops/structure';
import { packRange, rounded, unitBelow, unpackRange } from './ranges';

/** Outside the excerpt's range, boundaries are kept to this part of the period or better. */
const PRECISION = 1 / 100;
const METHODS: Loop['method'][] = ['sequence', 'signal', 'published', 'user', 'steps'];

const thousandths = (share: number): number => Math.round(share * 1000) / 1000 || 0;

/** The numbers of the boundaries that `steps` lead to. */
export const stepTargets = (iterations: number, every = 1): number[] =>
  Array.from({ length: Math.ceil(iterations / every) }, (_, step) => Math.min(iterations, (step + 1) * every));

export function packLoop(loop: Loop, range: TimeRange, mostSteps: number): DigestLoop {
  const { iterations, boundariesNs, representative: part } = loop;
  const every = Math.ceil(iterations / mostSteps);
  const unit = unitBelow(PRECISION * loop.periodNs * every);
  const start = Math.round(loop.startNs);
  const units = stepTargets(iterations, every).map((at) => Math.max(0, Math.round((boundariesNs[at] - start) / unit)));
  // An edge may have been rounded to the nanosecond.
  const [first, end] = [firstAtLeast(boundariesNs, range.startNs - 1), firstAbove(boundariesNs, range.endNs + 1)];
  const isOnBoundaries =
    part.startNs === boundariesNs[part.firstIteration] &&
    part.endNs === boundariesNs[part.firstIteration + part.iterations];
  const shares = part.shares
    .map((share): [string, [number, number]] => [share.category, [thousandths(share.part), thousandths(share.loop)]])
    .filter(([, [inPart, inLoop]]) => inPart + inLoop > 0);
  return {
    iterations,
    period: rounded(loop.periodNs, 4),
    start,
    steps: units.map((total, i) => total - (units[i - 1] ?? 0)),
    unit,
    ...(every > 1 && { every }),
    ...(first < end && { exact: [first, ...boundariesNs.subarray(first, end)] }),
    method: loop.method,
    confidence: rounded(loop.confidence, 2),
    evidence: loop.evidence,
    ...(loop.rhythms.length > 0 && { rhythms: loop.rhythms }),
    part: [
      part.firstIteration,
      part.iterations,
      rounded(part.durationError, 2),
      part.spans,
      rounded(part.shareOfSpans, 2),
    ],
    ...(!isOnBoundaries && { partAt: packRange(part, range) }),
    shares: Object.fromEntries(shares),
    // Inner loops are only named and drawn, so none of their boundaries need be exact.
    ...(loop.inner.length > 0 && { inner: loop.inner.map((inner) => packLoop(inner, { startNs: -2, endNs: -2 }, 16)) }),
  };
}

/** Those that the digest skips are spread evenly between those that it has. */
function unpackBoundaries(loop: DigestLoop, durationNs: number): Float64Array {
  const times = new Float64Array(loop.iterations + 1).fill(Number.NaN);
  let ns = loop.start;
  times[0] = ns;
  for (const [step, at] of stepTargets(loop.iterations, loop.every).entries()) {
    ns += loop.steps[step] * loop.unit;
    times[at] = ns;
  }
  if (loop.exact) {
    const [first, exact] = [loop.exact[0], loop.exact.slice(1)];
    times.set(exact, first);
    // A rounded boundary gives way to an exact one.
    for (let at = 0; at < first; at++) times[at] = Math.min(times[at], exact[0]);
  }
  times[0] = Math.min(times[0], durationNs);
  for (let known = 0, at = 1; at < times.length; at++) {
    if (Number.isNaN(times[at])) continue;
    times[at] = Math.min(durationNs, Math.max(times[at], times[known]));
    for (let i = known + 1; i < at; i++)
      times[i] = times[known] + ((times[at] - times[known]) * (i - known)) / (at - known);
    known = at;
  }
  return times;
}

export function unpackLoop(loop: DigestLoop, durationNs: number): Loop {
  const boundariesNs = unpackBoundaries(loop, durationNs);
  const [firstIteration, iterations, durationError, spans, shareOfSpans] = loop.part;
  const partAt = loop.partAt
    ? unpackRange(loop.partAt, durationNs)
    : {
        startNs: boundariesNs[firstIteration],
        endNs: boundariesNs[Math.min(loop.iterations, firstIteration + iterations)],
      };
  const shares = CATEGORIES.filter((category) => category in loop.shares).map((category) => ({
    category,
    part: loop.shares[category][0],
    loop: loop.shares[category][1],
  }));
  return {
    startNs: boundariesNs[0],
    endNs: boundariesNs[loop.iterations],
    iterations: loop.iterations,
    periodNs: loop.period,
    boundariesNs,
    method: METHODS.find((method) => method === loop.method) ?? 'sequence',
    confidence: loop.confidence,
    evidence: loop.evidence,
    rhythms: loop.rhythms ?? [],
    representative: { ...partAt, firstIteration, iterations, durationError, shares, spans, shareOfSpans },
    inner: (loop.inner ?? []).map((inner) => unpackLoop(inner, durationNs)),
  };
}
