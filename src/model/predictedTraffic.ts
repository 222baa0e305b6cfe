/** What a predicted run communicates, counted without a trace. All ranks are world ranks. */

export interface TrafficSummary {
  messages: number;
  bytes: number;
  /** Summed over ranks. Making a communicator does not count. */
  collectiveCalls: number;
  /** What the ranks hand to those calls. */
  collectiveBytes: number;
  /** The most ranks that one rank sends to. */
  mostPartners: number;
}

/** What the members of one communicator hand to all-to-all calls. */
export interface AlltoallBytes {
  ranks: Int32Array;
  /** By member: what it gives to each member alike. */
  even: Float64Array;
  /** By member: what it gives to each member besides. */
  uneven: Map<number, Float64Array>;
}

export interface PredictedTraffic extends TrafficSummary {
  /** Messages that no receive takes. */
  unreceived: number;
  /** A row for each pair that has messages, by source and then by target. */
  pairs: { source: Int32Array; target: Int32Array; messages: Float64Array; bytes: Float64Array };
  /** By the call's name and then by rank. */
  collectives: Map<string, Float64Array>;
  alltoall: AlltoallBytes[];
  /** By rank: FNV-1a over the target, tag and bytes of each send, in order. */
  sendHash: Uint32Array;
}
