/** What the map gives of some parts of a system's trace: what they name, and what their ends leave open. */
import type { Loss } from '../../system';
import type { SystemSource } from '../../systemSink';

/** Kinds of record. Those that come in steps, levels or ways are followed by their variants, in `systemSink.ts`'s order. */
export const SWITCH = 0;
export const WAKE = 3;
export const ENTER_INTERRUPT = 6;
export const LEAVE_INTERRUPT = 9;
export const ENTER_CALL = 12;
export const LEAVE_CALL = 13;
export const ENTER_FUNCTION = 14;
export const LEAVE_FUNCTION = 15;
export const SAMPLE = 16;
export const EXIT = 17;
/** Ahead of each `ISSUE`: its bytes. There is one kind for each operation. */
export const SIZE = 18;
export const ISSUE = 23;
export const COMPLETE = 24;
export const FORK = 25;

export const KIND_BITS = 5;
export const KIND_MASK = 31;

/** A subject is whatever may get a lane. */
export const CPU = 0;
export const THREAD = 1;
export const DEVICE = 2;
export const HOST = 3;

/** In place of a thread, besides `NONE` for one that is not known. */
export const IDLE = -2;

/** What a label is used for, as bits. */
export const NAMES_CALL = 1;
export const NAMES_INTERRUPT = 2;
export const NAMES_FUNCTION = 4;
export const NAMES_FRAME = 8;

/** Linux has ten. */
export const SOFT_IRQ_VECTORS = 32;

/** A level of interrupt that a part says nothing of, so that it is as the part before left it. */
export const UNCHANGED = -2;

/** By subject. */
export interface Subjects {
  kind: Int32Array;
  host: Int32Array;
  id: Int32Array;
  /** A label, and when it was last seen. */
  name: Int32Array;
  nameNs: Float64Array;
  pid: Int32Array;
  /** How many records name it. */
  records: Float64Array;
  /** Between switches of one segment. */
  runNs: Float64Array;
}

/** How a segment leaves a CPU. Without a switch in it, the threads are `NONE`. */
export interface CpuEdges {
  cpu: number;
  firstSwitchNs: number;
  firstThread: number;
  lastSwitchNs: number;
  lastThread: number;
  /** By level: what is open, `NONE`, or `UNCHANGED`. */
  interrupts: number[];
}

/** The records of one part. */
export interface Segment extends SystemSource {
  first: number;
  end: number;
  minNs: number;
  maxNs: number;
  /** A bit for each kind of record in it. */
  kinds: number;
  /** Whether some record leaves its thread to be worked out. */
  hasUnattributed: boolean;
  cpus: CpuEdges[];
}

export interface Records {
  timeNs: Float64Array;
  /** The kind, and above it the CPU's subject plus one. */
  head: Int32Array;
  /** The thread's subject; for a request, the device's. */
  actor: Int32Array;
  /** A label, a stack, a result, a sector, a size, or the other thread. */
  value: Float64Array;
}

export interface Chunk {
  /** Where its records are among those that its worker keeps. */
  kept: number;
  segments: Segment[];
  subjects: Subjects;
  labels: string[];
  labelUses: Uint8Array;
  /** Labels, innermost first. */
  stacks: number[][];
  /** With subjects for lanes. */
  losses: Loss[];
}
