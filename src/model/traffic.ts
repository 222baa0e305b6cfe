/** Traffic that is known only in sum, as a monitor or a matrix gives it. */

/** `collective` is the messages inside collective calls. */
export const TRAFFIC_KINDS = ['p2p', 'collective', 'oneSided'] as const;

export type TrafficKind = (typeof TRAFFIC_KINDS)[number];

export const isSize = (bytes: number): boolean => bytes >= 0 && bytes <= 2 ** 64;

/** A size that no message can have counts as an unknown one does. */
export const asSize = (bytes: number): number => (isSize(bytes) ? bytes : 0);

/** By pair of world ranks, in the direction of the data: sparse, in order of source and then target. */
export interface TrafficTotals {
  kind: TrafficKind;
  /** They follow from a model of the collectives' algorithms, and were not measured. */
  isModelled: boolean;
  source: Int32Array;
  target: Int32Array;
  /** Zeros if the input gives bytes alone. */
  messages: Float64Array;
  bytes: Float64Array;
  /** Messages by size, if known: entry 0 has the empty ones, and entry k those from 2^(k-1) to 2^k - 1 bytes. */
  sizes?: number[];
  /** On `p2p`: its `sizes` also count the `collective` messages, which then have none of their own. */
  sizesIncludeCollective?: boolean;
}

/** One kind's totals over all pairs. */
export interface TotalsInfo extends Omit<TrafficTotals, 'source' | 'target' | 'messages' | 'bytes'> {
  pairs: number;
  /** 0 if the input gives bytes alone. */
  messages: number;
  bytes: number;
}

const sum = (values: Float64Array): number => values.reduce((a, b) => a + b, 0);

export function totalsInfo({ source, target: _, messages, bytes, ...rest }: TrafficTotals): TotalsInfo {
  return { ...rest, pairs: source.length, messages: sum(messages), bytes: sum(bytes) };
}

/** Why a trace cannot do what needs time. */
export const NO_TIME_AXIS = 'This input holds only totals of traffic, and has no time axis';
