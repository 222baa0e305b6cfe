/** The tracepoints that do not print `key=value`. Each function fills `fields`, and fails if the text is not its kind. */
import { ANY, BARE_HEX, type Fields, KEY, MOST_FIELDS, TEXT } from './fields';
import {
  CLOSE,
  CLOSE_SQUARE,
  COLON,
  COMMA,
  code,
  find,
  findLast,
  hasAt,
  IS_WORD,
  isDigit,
  OPEN,
  OPEN_SQUARE,
  SPACE,
  skipDigits,
  skipSpaces,
  skipToken,
} from './scan';

export type Splitter = (fields: Fields, from: number, to: number) => boolean;

export const splitPairs: Splitter = (fields, from, to) => fields.splitPairs(from, to);

const GREATER = code('>');

/** `comm:pid [prio]`, found from the end since the name may hold anything. Returns where it ends, or `from`. */
function addTask(fields: Fields, from: number, to: number, comm: number, pid: number, prio: number): number {
  const { bytes } = fields;
  const open = findLast(bytes, OPEN_SQUARE, from, to);
  const colon = findLast(bytes, COLON, from, open);
  const close = find(bytes, CLOSE_SQUARE, open, to);
  if (open < from || colon < from || close === to || skipDigits(bytes, colon + 1) !== open - 1) return from;
  fields.add(comm, from, colon);
  fields.add(pid, colon + 1, open - 1);
  fields.add(prio, open + 1, close);
  return close + 1;
}

/** trace-cmd's `a:1 [120] R ==> b:2 [120]`. */
export const splitSwitch: Splitter = (fields, from, to) => {
  const { bytes } = fields;
  if (bytes[to - 1] !== CLOSE_SQUARE) return fields.splitPairs(from, to);
  let arrow = find(bytes, GREATER, from + 3, to);
  while (arrow < to && !hasAt(bytes, arrow - 3, ' ==> ')) arrow = find(bytes, GREATER, arrow + 1, to);
  fields.count = 0;
  const state = arrow < to ? addTask(fields, from, arrow, KEY.prev_comm, KEY.prev_pid, KEY.prev_prio) : from;
  if (state === from || state + 1 >= arrow - 3) return false;
  fields.add(KEY.prev_state, state + 1, arrow - 3);
  return addTask(fields, arrow + 2, to, KEY.next_comm, KEY.next_pid, KEY.next_prio) === to;
};

/** trace-cmd's `a:1 [120] success=1 CPU:002`. */
export const splitWakeup: Splitter = (fields, from, to) => {
  const { bytes } = fields;
  const colon = findLast(bytes, COLON, Math.max(from, to - 6), to);
  if (colon - 4 < from || !hasAt(bytes, colon - 4, ' CPU:')) return fields.splitPairs(from, to);
  fields.count = 0;
  if (addTask(fields, from, colon, KEY.comm, KEY.pid, KEY.prio) === from) return false;
  fields.add(KEY.target_cpu, colon + 1, to);
  return true;
};

/** `fd: 3, buf: 7ffe0babe8fc`. Newer kernels follow a value with what it stands for, as in `0x55d0 "/etc/passwd"`. */
export const splitArguments: Splitter = (fields, from, to) => {
  const { bytes } = fields;
  fields.count = 0;
  for (let at = from; at < to; ) {
    let colon = at;
    while (IS_WORD[bytes[colon]] === 1) colon++;
    if (colon === at || bytes[colon] !== COLON || colon + 2 > to || fields.count === MOST_FIELDS) {
      return fields.splitPairs(from, to);
    }
    const end = find(bytes, COMMA, colon + 2, to);
    fields.add(fields.keyAt(at, colon), colon + 2, end, BARE_HEX);
    at = end + 2;
  }
  return true;
};

/** `0x24`. */
export const splitResult: Splitter = (fields, from, to) => {
  if (!isDigit(fields.bytes[from]) && fields.bytes[from] !== code('-')) return fields.splitPairs(from, to);
  fields.count = 0;
  fields.add(KEY.ret, from, skipToken(fields.bytes, from), ANY);
  return true;
};

/** `NR 1 (3, 7ffe0babe8fc, 10, 0, 0, 0)` or `NR 1 = 16`. */
export const splitNumberedCall: Splitter = (fields, from, to) => {
  const { bytes } = fields;
  if (!hasAt(bytes, from, 'NR ')) return fields.splitPairs(from, to);
  const end = skipToken(bytes, from + 3);
  fields.count = 0;
  fields.add(KEY.id, from + 3, end);
  if (hasAt(bytes, end, ' = ')) fields.add(KEY.ret, end + 3, skipToken(bytes, end + 3));
  else if (hasAt(bytes, end, ' (')) fields.add(KEY.args, end + 2, find(bytes, CLOSE, end + 2, to), TEXT);
  else return false;
  return true;
};

/** `8,0 WS 4096 () 1000 + 8 [comm]` at the issue, and `8,0 WS () 1000 + 8 [error]` at the completion. */
export const splitRequest: Splitter = (fields, from, to) => {
  const { bytes } = fields;
  const comma = skipDigits(bytes, from);
  if (comma === from || bytes[comma] !== COMMA) return fields.splitPairs(from, to);
  const minorEnd = skipDigits(bytes, comma + 1);
  const rwbs = skipSpaces(bytes, minorEnd);
  const rwbsEnd = skipToken(bytes, rwbs);
  const plus = find(bytes, code('+'), rwbsEnd, to);
  if (plus === to || bytes[plus + 1] !== SPACE) return false;
  const countEnd = skipDigits(bytes, plus + 2);
  fields.count = 0;
  fields.add(KEY.major, from, comma);
  fields.add(KEY.minor, comma + 1, minorEnd);
  fields.add(KEY.rwbs, rwbs, rwbsEnd);
  fields.add(KEY.sector, findLast(bytes, SPACE, rwbs, plus - 1) + 1, plus - 1);
  fields.add(KEY.nr_sector, plus + 2, countEnd);
  const open = find(bytes, OPEN_SQUARE, countEnd, to);
  if (open < to && bytes[to - 1] === CLOSE_SQUARE) {
    fields.add(bytes[rwbsEnd + 1] === OPEN ? KEY.error : KEY.comm, open + 1, to - 1);
  }
  return true;
};
