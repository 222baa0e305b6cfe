import { NONE } from '../../model/trace';
import { signedDecimal } from '../linux/fields';
import type { Head } from '../linux/head';
import { code, find, hasAt, isDigit, OPEN, skipSpaces, skipToken, trimEnd } from '../linux/scan';
import type { TextPart } from '../linux/textPart';

const [BAR, BRACE, SEMICOLON] = [...'|{;'].map(code);
const RAW = 'func=';

/** trace-cmd's `funcgraph_entry`: `| name() {`, a leaf's `3.518 us | name();`, or with -R `func=0xffffffff81 depth=1`. */
export function enterGraph({ bytes, system, tracepoints }: TextPart, head: Head, ns: number, from: number, to: number) {
  const { cpu, tid } = head;
  if (hasAt(bytes, from, RAW)) {
    system.enterFunction(ns, cpu, tid, tracepoints.labels.get(from + RAW.length, skipToken(bytes, from)));
    return;
  }
  const bar = find(bytes, BAR, from, to);
  if (bar + 1 >= to) return;
  const name = skipSpaces(bytes, bar + 1);
  const nameEnd = trimEnd(bytes, name, find(bytes, OPEN, name, to));
  system.enterFunction(ns, cpu, tid, tracepoints.labels.get(name, nameEnd));
  if (bytes[to - 1] === BRACE || find(bytes, SEMICOLON, nameEnd, to) === to) return;
  let digit = from;
  while (digit < bar && !isDigit(bytes[digit])) digit++;
  const durationNs = Math.round(1000 * signedDecimal(bytes, digit, skipToken(bytes, digit))) || 0;
  // Rounded down to the clock's step, so that a leaf cannot end after the next call has started.
  system.leaveFunction(ns + durationNs - (durationNs % head.stepNs), cpu, tid, NONE);
}

export function leaveGraph({ bytes, system, tracepoints }: TextPart, head: Head, ns: number, from: number) {
  const name = hasAt(bytes, from, RAW) ? tracepoints.labels.get(from + RAW.length, skipToken(bytes, from)) : NONE;
  system.leaveFunction(ns, head.cpu, head.tid, name);
}
