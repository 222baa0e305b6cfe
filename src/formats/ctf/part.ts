/** What the plan tells the workers. */
import type { FaultTally } from '../../model/diagnostics';
import type { Schema } from './schema';

export interface CtfContext {
  /** A whole number of seconds. */
  baseNs: bigint;
  /** By trace. */
  schemas: Schema[];
}

/** What went missing between the end of the packet before and the end of this one. */
export interface PacketLoss {
  /** A row of the part's packets. */
  packet: number;
  events: number;
  packets: number;
  /** The end of the packet before, or NaN if it does not say. */
  sinceNs: number;
}

/** Consecutive packets of one file. */
export interface CtfPart {
  trace: number;
  host: number;
  stream: number;
  file: string;
  /** Of the part in its file. */
  offset: number;
  /** Each packet's first byte in the part, and its size. */
  packets: number[];
  losses: PacketLoss[];
  /** What the plan found since the part before. The worker reports it, so that warnings come in the order of the file. */
  faults: FaultTally[];
  /** What earlier falls of the clock add to the times. */
  shiftNs: number;
}
