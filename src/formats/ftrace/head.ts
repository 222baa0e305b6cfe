import { NONE } from '../../model/trace';
import { type Head, type HeadReader, MOST_CPU_DIGITS, MOST_HEAD_BYTES, MOST_ID_DIGITS } from '../linux/head';
import {
  byteSet,
  CLOSE,
  CLOSE_SQUARE,
  COLON,
  decimal,
  find,
  HASH,
  hasAt,
  isDigit,
  MINUS,
  OPEN,
  OPEN_SQUARE,
  SPACE,
  skipDigits,
  skipSpaces,
  skipToken,
} from '../linux/scan';

/** The third flag: a hard interrupt, a soft one, or one that cannot be masked. */
const IS_INTERRUPT_FLAG = byteSet(/[hHszZ]/);

/** `1.000002:`, a counter's `1000002:`, or the latency layout's `1002us+:`. Returns where the colon is, or `NONE`. */
function readTime(bytes: Uint8Array, from: number, head: Head): number {
  const end = head.readSeconds(bytes, from);
  if (end !== NONE) return bytes[end] === COLON ? end : NONE;
  const digitsEnd = skipDigits(bytes, from);
  if (digitsEnd === from || digitsEnd - from > 20) return NONE;
  head.isTicks = bytes[digitsEnd] === COLON;
  head.readUnits(bytes, from, digitsEnd, head.isTicks ? 9 : 6);
  if (head.isTicks) return digitsEnd;
  return hasAt(bytes, digitsEnd, 'us') && bytes[digitsEnd + 2] >= SPACE && bytes[digitsEnd + 3] === COLON
    ? digitsEnd + 3
    : NONE;
}

/** What follows the thread: `(tgid) [cpu] flags time:`, or in the latency layout `cpuflags time:`. */
function readColumns(bytes: Uint8Array, from: number, to: number, head: Head): boolean {
  let at = skipSpaces(bytes, from);
  head.pid = NONE;
  if (bytes[at] === OPEN) {
    const first = skipSpaces(bytes, at + 1);
    at = skipDigits(bytes, first);
    if (at > first && at - first <= MOST_ID_DIGITS) head.pid = decimal(bytes, first, at) | 0;
    while (bytes[at] === MINUS) at++;
    if (bytes[at] !== CLOSE) return false;
    at = skipSpaces(bytes, at + 1);
  }
  const isLatency = bytes[at] !== OPEN_SQUARE;
  const cpu = isLatency ? at : at + 1;
  at = skipDigits(bytes, cpu);
  if (at === cpu || at - cpu > MOST_CPU_DIGITS || (isLatency ? bytes[at] <= SPACE : bytes[at] !== CLOSE_SQUARE)) {
    return false;
  }
  head.cpu = decimal(bytes, cpu, at) | 0;
  head.hasShortName = isLatency;
  if (!isLatency) at = skipSpaces(bytes, at + 1);
  head.isInInterrupt = !isDigit(bytes[at]) && IS_INTERRUPT_FLAG[bytes[at + 2]] === 1;
  if (!isDigit(bytes[at])) at = skipSpaces(bytes, skipToken(bytes, at));
  const colon = readTime(bytes, at, head);
  if (colon === NONE) return false;
  at = skipSpaces(bytes, colon + 1);
  // `trace-cmd report --ts-diff` adds the time since the event before.
  if (bytes[at] === OPEN && hasAt(bytes, at, '(+'))
    at = skipSpaces(bytes, Math.min(to, find(bytes, CLOSE, at, to) + 1));
  head.body = at;
  return true;
}

/** `name-tid`, and the columns after it. A name may hold spaces, dashes and digits. */
export const readHead: HeadReader = (bytes, from, to, head) => {
  if (bytes[from] === HASH) return false;
  const name = skipSpaces(bytes, from);
  const limit = Math.min(to, name + MOST_HEAD_BYTES);
  for (let dash = find(bytes, MINUS, name, limit); dash < limit; dash = find(bytes, MINUS, dash + 1, limit)) {
    const end = skipDigits(bytes, dash + 1);
    if (end === dash + 1 || end - dash > MOST_ID_DIGITS + 1 || bytes[end] > SPACE) continue;
    if (!readColumns(bytes, end, to, head)) continue;
    head.lineStart = from;
    head.nameFrom = name;
    head.nameTo = dash;
    head.tid = decimal(bytes, dash + 1, end) | 0;
    return true;
  }
  return false;
};
