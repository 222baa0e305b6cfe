import type { DigestRange } from '../../model/excerpt';
import type { TimeRange } from '../../model/scope';

/** To so many significant digits. */
export const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** The largest power of ten that is at most `ns`, and at least 1. */
export const unitBelow = (ns: number): number => 10 ** Math.floor(Math.log10(Math.max(1, ns)));

/** One that reaches into `exactIn` is kept to the nanosecond, and any other to a thousandth of its length. */
export function packRange({ startNs, endNs }: TimeRange, exactIn?: TimeRange): DigestRange {
  const isExact = !exactIn || (startNs <= exactIn.endNs && endNs >= exactIn.startNs);
  const unitNs = isExact ? 1 : unitBelow((endNs - startNs) / 1000);
  const [from, to] = [startNs, endNs].map((ns) => Math.max(0, Math.round(ns / unitNs) * unitNs));
  return [from, Math.max(0, to - from)];
}

export function unpackRange([startNs, lengthNs]: DigestRange, durationNs: number): TimeRange {
  return { startNs: Math.min(startNs, durationNs), endNs: Math.min(startNs + lengthNs, durationNs) };
}
