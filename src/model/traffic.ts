/** Traffic that is known only in sum, as a monitor or a matrix gives it. */

/** `collective` is the messages inside collective calls. */
export const TRAFFIC_KINDS = ['p2p', 'collective', 'oneSided'] as const;

export type TrafficKind = (typeof TRAFFIC_KINDS)[number];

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
}
