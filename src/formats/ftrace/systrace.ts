/** Finds the ftrace text in a systrace page. The page is searched as bytes, and nothing in it is run. */
import { code, decode, findLast, hasAt, NEWLINE, SPACE, trimEnd } from '../linux/scan';

const LESS = code('<');
const GREATER = code('>');
const BACKSLASH = code('\\');
const OLD_START = /^\s*var linuxPerfData = "\\/;
const MOST_TAG_BYTES = 256;

export const isHtml = (head: Uint8Array): boolean => /^\s*<(!doctype html|html|head|!--|script)/i.test(decode(head));

function findTag(bytes: Uint8Array, tag: string, from: number): number {
  let at = bytes.indexOf(LESS, from);
  while (at >= 0 && !hasAt(bytes, at, tag)) at = bytes.indexOf(LESS, at + 1);
  return at < 0 ? bytes.length : at;
}

/** Before 2014 the text was a string in a script, with `\n\` at the end of each line. Spaces keep all offsets true. */
function blankEscapes(script: Uint8Array, startBytes: number): void {
  for (let at = 0; at < startBytes; at++) if (script[at] > SPACE) script[at] = SPACE;
  for (let at = script.indexOf(BACKSLASH); at >= 0; at = script.indexOf(BACKSLASH, at + 1)) {
    const ending = ['\\n\\', '\\n";'].find((text) => hasAt(script, at, text));
    if (ending && script[at + ending.length] < SPACE) script.fill(SPACE, at, at + ending.length);
  }
}

/** Leaves out the closing tag's indentation, so that lines are counted right. */
function endOfLines(page: Uint8Array, from: number, to: number): number {
  const lastLine = Math.max(from, findLast(page, NEWLINE, from, to) + 1);
  return trimEnd(page, lastLine, to) > lastLine ? to : lastLine;
}

/** Where the contents of the `trace-data` elements lie. Some hold JSON or a list of processes. It may change `page`. */
export function findTraceData(page: Uint8Array): { from: number; to: number }[] {
  const elements = [];
  for (let at = findTag(page, '<script', 0); at < page.length; ) {
    const tag = page.subarray(at, at + MOST_TAG_BYTES);
    const from = at + (tag.indexOf(GREATER) + 1 || 1);
    const old = OLD_START.exec(decode(page, from, from + MOST_TAG_BYTES));
    const isData = old || /class=["']?trace-data/.test(decode(page, at, from));
    const end = isData ? findTag(page, '</script', from) : from;
    if (old) blankEscapes(page.subarray(from, end), old[0].length);
    if (isData) elements.push({ from, to: endOfLines(page, from, end) });
    at = findTag(page, '<script', end);
  }
  return elements;
}
