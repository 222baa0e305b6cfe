/** Where records start: as a guess from any byte, and for sure from the start of another. */
import { MAX_LINE_BYTES } from '../../io/limits';
import { NEWLINE } from '../linux/scan';
import { CLOSE, CLOSE_LIST, COMMA, isSpace, OPEN, OPEN_LIST, QUOTE, skipSpace } from './json';
import type { RecordScanner } from './record';

export const NOT_FOUND = -1;
/** A fault shows within this many bytes of its cause. Searching again from further back could take quadratic time. */
const LOOK_BACK_BYTES = 4096;

/** Lists may follow one another in a file that is nothing but a list. */
export function skipSeparators(bytes: Uint8Array, at: number, isBare: boolean): number {
  for (let byte = bytes[at]; byte !== OPEN; byte = bytes[++at]) {
    if (byte !== COMMA && !isSpace(byte) && !(isBare && (byte === OPEN_LIST || byte === CLOSE_LIST))) break;
  }
  return at;
}

const afterObject = (bytes: Uint8Array, at: number): number =>
  bytes[at] === CLOSE ? skipSeparators(bytes, at + 1, false) : NOT_FOUND;

/** The first object with a phase among the later places that `candidate` names for each byte. */
function findRecord(scanner: RecordScanner, from: number, candidate: (at: number) => number): number {
  const { bytes, end } = scanner;
  for (let at = from; at < end; ) {
    const start = candidate(at++);
    if (start === NOT_FOUND) continue;
    at = start;
    if (bytes[at] !== OPEN || bytes[skipSpace(bytes, at + 1)] !== QUOTE) continue;
    const after = scanner.scan(at);
    if (after > 0 && scanner.phase !== 0) return at;
    at = after > 0 ? after - 1 : Math.max(at, Math.min(~after, end) - LOOK_BACK_BYTES);
  }
  return NOT_FOUND;
}

/**
 * The first object after `from` that follows another and has a phase. No string can hold one, but arguments could: so
 * the part before such a place checks that it ends there.
 */
export const guessRecord = (scanner: RecordScanner, from: number): number =>
  findRecord(scanner, from, (at) => afterObject(scanner.bytes, at));

/**
 * Where reading goes on after a record at `start` that could not be read past `stop`, or after something there that is
 * no record. Neither need end in a brace: a writer that was killed leaves half a line.
 */
export function recover(scanner: RecordScanner, start: number, stop: number): number {
  const { bytes, end } = scanner;
  const from = Math.max(start, Math.min(stop, end) - LOOK_BACK_BYTES);
  if (bytes[start] !== OPEN) return findRecord(scanner, from, (at) => at + 1);
  return findRecord(scanner, from, (at) => (bytes[at] === NEWLINE ? at + 1 : afterObject(bytes, at)));
}

/** Whether the bracket at `at` can be the one that ends `traceEvents`. */
export function endsEvents({ bytes, end }: RecordScanner, at: number): boolean {
  if (bytes[at] !== CLOSE_LIST) return false;
  const next = skipSpace(bytes, at + 1);
  const after = bytes[next] === COMMA ? skipSpace(bytes, next + 1) : next;
  return after >= end || bytes[after] === CLOSE || (after > next && bytes[after] === QUOTE);
}

/** The first record at `least` or later, found by reading all from the start of the text as a part's reader would. */
export function walkToRecord(scanner: RecordScanner, least: number, isBare: boolean): number {
  const { bytes, end } = scanner;
  for (let at = 0; at !== NOT_FOUND; ) {
    at = skipSeparators(bytes, at, isBare);
    if (at >= end || endsEvents(scanner, at)) break;
    if (at >= least && bytes[at] === OPEN) return at;
    const after = bytes[at] === OPEN ? scanner.scan(at) : ~at;
    if (after < 0 && ~after >= end && end - at < MAX_LINE_BYTES) break;
    at = after > 0 ? after : recover(scanner, at, ~after);
  }
  return NOT_FOUND;
}
