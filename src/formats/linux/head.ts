import { NONE } from '../../model/trace';
import { DOT, decimal, isDigit, ZERO } from './scan';

const NS_PER_DIGIT = Int32Array.of(1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1);

/** The columns with which a record of ftrace or perf starts. Places are offsets in the bytes that were scanned. */
export class Head {
  lineStart = 0;
  nameFrom = 0;
  nameTo = 0;
  tid = NONE;
  pid = NONE;
  cpu = NONE;
  /** Apart, because their sum does not fit a float64. */
  seconds = 0;
  nanoseconds = 0;
  /** What the time's last digit is worth. */
  stepNs = 1;
  /** The time is a count of unknown ticks. */
  isTicks = false;
  /** The layout shows only the start of a thread's name. */
  hasShortName = false;
  /** Its flags say that it was recorded in an interrupt. */
  isInInterrupt = false;
  /** Where the columns end. */
  body = 0;

  /** Reads `seconds.fraction`, and returns where it ends, or `NONE`. */
  readSeconds(bytes: Uint8Array, from: number): number {
    let dot = from;
    let seconds = 0;
    for (let byte = bytes[dot]; isDigit(byte); byte = bytes[++dot])
      seconds = (Math.imul(seconds, 10) + byte - ZERO) | 0;
    if (dot === from || dot - from > 12 || bytes[dot] !== DOT) return NONE;
    let end = dot + 1;
    let fraction = 0;
    for (let byte = bytes[end]; isDigit(byte); byte = bytes[++end])
      fraction = (Math.imul(fraction, 10) + byte - ZERO) | 0;
    const digits = end - dot - 1;
    if (digits === 0 || digits > 9) return NONE;
    this.seconds = dot - from > 9 ? decimal(bytes, from, dot) : seconds;
    this.stepNs = NS_PER_DIGIT[digits];
    this.nanoseconds = fraction * this.stepNs;
    this.isTicks = false;
    return end;
  }

  /** Reads a whole number of units, of which a second has 10^`digits`. */
  readUnits(bytes: Uint8Array, from: number, to: number, digits: number): void {
    const split = Math.max(from, to - digits);
    this.seconds = decimal(bytes, from, split);
    this.stepNs = NS_PER_DIGIT[digits];
    this.nanoseconds = decimal(bytes, split, to) * this.stepNs;
  }
}

/** Fills `head` from the line between two offsets, and says whether that line starts a record. */
export type HeadReader = (bytes: Uint8Array, from: number, to: number, head: Head) => boolean;

/** Linux has no thread with more digits, and no machine has a CPU with more. */
export const MOST_ID_DIGITS = 9;
export const MOST_CPU_DIGITS = 4;

/** A line with a CPU's or a time's column, but no head, is a damaged record and not the rest of the one before. */
export const BROKEN_HEAD = /\s\[\d{3}\]\s|\d\.\d{6,9}:/;

/** How far into a line its columns are looked for. */
export const MOST_HEAD_BYTES = 256;
