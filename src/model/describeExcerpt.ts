/** What part of its run an excerpt is, in the words of the page and the command line. */

import { coveredIterations, type Excerpt } from './excerpt';
import { counted, formatCount } from './quantities';
import type { TimeRange } from './scope';
import { timeWording } from './time';

interface Described {
  durationNs: number;
  excerpt: Excerpt;
  cutOf?: unknown;
  timeAxis?: string;
}

/** Of iterations from 0, up to `end`. */
const nameIterationRange = (first: number, end: number): string =>
  end - first > 1 ? `Iterations ${formatCount(first + 1)}–${formatCount(end)}` : `Iteration ${formatCount(end)}`;

export function describeCovered(trace: Pick<Described, 'timeAxis'>, { startNs, endNs }: TimeRange): string {
  const [from, to] = [startNs, endNs].map((ns) => timeWording(trace).formatInstant(ns, (endNs - startNs) / 100));
  return `${from} to ${to}`;
}

/** It is named by its iterations if they fill this much of it. */
const MOSTLY = 0.7;

function describePart(trace: Described, loops: { boundariesNs: Float64Array }[]): string {
  const { excerpt, durationNs } = trace;
  const { formatDuration } = timeWording(trace);
  const whole = trace.cutOf ? 'cut' : 'run';
  const lengthNs = excerpt.endNs - excerpt.startNs;
  if (lengthNs >= durationNs) return `The whole ${whole} of ${formatDuration(durationNs)}.`;
  const size = `${formatDuration(lengthNs)} of a ${formatDuration(durationNs)} ${whole}.`;
  for (const [loop, { boundariesNs }] of loops.entries()) {
    const { first, end } = coveredIterations(trace, boundariesNs);
    if (first === end || boundariesNs[end] - boundariesNs[first] < MOSTLY * lengthNs) continue;
    const which = loops.length > 1 ? ` in loop ${loop + 1}` : '';
    return `${nameIterationRange(first, end)} of ${formatCount(boundariesNs.length - 1)}${which}: ${size}`;
  }
  return `From ${describeCovered(trace, excerpt)}: ${size}`;
}

/** "Iterations 83–84 of 100: 4.3 ms of a 231 ms run. Left out: ranks 8 to 63." */
export function describeExcerpt(trace: Described, loops: { boundariesNs: Float64Array }[]): string {
  const { leftOut, digest } = trace.excerpt;
  const missing = digest.more ? [...leftOut, counted(digest.more, 'smaller finding')] : leftOut;
  return describePart(trace, loops) + (missing.length > 0 ? ` Left out: ${missing.join('; ')}.` : '');
}

/** What the loops and findings are of. Nothing if the digest could not be read. */
export function describeDigest({ excerpt: { digest }, cutOf, timeAxis }: Described): string | undefined {
  if (digest.counts.every((count) => count === 0)) return undefined;
  if (!digest.within) return cutOf ? 'the whole cut' : 'the whole run';
  const [startNs, lengthNs] = digest.within;
  return `the run from ${describeCovered({ timeAxis }, { startNs, endNs: startNs + lengthNs })}`;
}
