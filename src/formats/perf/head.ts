import { NONE } from '../../model/trace';
import { type Head, type HeadReader, MOST_CPU_DIGITS, MOST_HEAD_BYTES, MOST_ID_DIGITS } from '../linux/head';
import {
  byteSet,
  CLOSE_SQUARE,
  COLON,
  code,
  decimal,
  HASH,
  hasAt,
  isDigit,
  MINUS,
  OPEN_SQUARE,
  SPACE,
  skipSpaces,
  skipToken,
  TAB,
  trimEnd,
} from '../linux/scan';

const SLASH = code('/');
const IS_MODE = byteSet(/[KUHGgMESp]/);

function backOverDigits(bytes: Uint8Array, from: number, to: number): number {
  let at = to;
  while (at > from && isDigit(bytes[at - 1])) at--;
  return at;
}

/** Where the id that ends at `to` starts, or `to`. It is -1 for a thread that has gone. */
function backOverId(bytes: Uint8Array, from: number, to: number): number {
  const at = backOverDigits(bytes, from, to);
  if (to - at > MOST_ID_DIGITS) return to;
  return at > from && at < to && bytes[at - 1] === MINUS ? at - 1 : at;
}

const idAt = (bytes: Uint8Array, from: number, to: number): number =>
  bytes[from] === MINUS ? NONE : decimal(bytes, from, to) | 0;

/** `name pid/tid [cpu] mode`, of which any may be missing. It is read from its end, since a name may hold anything. */
function readThread(bytes: Uint8Array, name: number, to: number, head: Head): void {
  let end = trimEnd(bytes, name, to);
  let mode = end;
  while (mode > name && IS_MODE[bytes[mode - 1]] === 1) mode--;
  if (mode < end && mode > name + 1 && bytes[mode - 1] === SPACE) {
    const before = trimEnd(bytes, name, mode);
    if (isDigit(bytes[before - 1]) || bytes[before - 1] === CLOSE_SQUARE) end = before;
  }
  head.cpu = NONE;
  if (end > name && bytes[end - 1] === CLOSE_SQUARE) {
    const cpu = backOverId(bytes, name, end - 1);
    if (cpu > name && cpu < end - 1 && end - 1 - cpu <= MOST_CPU_DIGITS && bytes[cpu - 1] === OPEN_SQUARE) {
      head.cpu = idAt(bytes, cpu, end - 1);
      end = trimEnd(bytes, name, cpu - 1);
    }
  }
  head.tid = NONE;
  head.pid = NONE;
  const tid = backOverId(bytes, name, end);
  const pid = tid > name && bytes[tid - 1] === SLASH ? backOverId(bytes, name, tid - 1) : tid;
  if (tid < end && (pid === name || bytes[pid - 1] === SPACE)) {
    head.tid = idAt(bytes, tid, end);
    if (pid < tid - 1) head.pid = idAt(bytes, pid, tid - 1);
    end = trimEnd(bytes, name, pid);
  }
  head.nameFrom = name;
  head.nameTo = end;
}

/** The columns up to the time. The lines of a stack start with a tab. */
export const readTimedHead: HeadReader = (bytes, from, to, head) => {
  if (bytes[from] === TAB || bytes[from] === HASH) return false;
  const name = skipSpaces(bytes, from);
  const limit = Math.min(to, name + MOST_HEAD_BYTES);
  for (let at = name; at < limit; ) {
    const end = Math.max(at + 1, skipToken(bytes, at));
    if (bytes[end - 1] === COLON && head.readSeconds(bytes, at) === end - 1) {
      readThread(bytes, name, at, head);
      head.lineStart = from;
      head.body = skipSpaces(bytes, end);
      return true;
    }
    at = skipSpaces(bytes, end);
  }
  return false;
};

/** The columns before the period or the event, in a text that has no times. */
export const readUntimedHead: HeadReader = (bytes, from, to, head) => {
  if (bytes[from] === TAB || bytes[from] === HASH) return false;
  const name = skipSpaces(bytes, from);
  const limit = Math.min(to, name + MOST_HEAD_BYTES);
  head.lineStart = from;
  for (let at = name; at < limit; ) {
    const end = Math.max(at + 1, skipToken(bytes, at));
    if (at > name && (bytes[end - 1] === COLON || hasAt(bytes, at, 'PERF_RECORD_'))) {
      // Of two numbers the second is the period. perf pads that to ten places, and a thread's id to fewer.
      const last = trimEnd(bytes, name, at);
      const period = backOverDigits(bytes, name, last);
      readThread(bytes, name, period, head);
      const hasPeriod = period < last && last - trimEnd(bytes, name, period) > 10;
      head.body = hasPeriod ? period : at;
      if (!hasPeriod) readThread(bytes, name, at, head);
      return true;
    }
    at = skipSpaces(bytes, end);
  }
  // With no event's name either, only a line that is not indented and ends in a thread's id is sure to be a head.
  if (name > from || to > limit) return false;
  readThread(bytes, name, to, head);
  head.body = to;
  return head.tid !== NONE && head.nameTo > name;
};
