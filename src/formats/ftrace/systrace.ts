/** Finds the ftrace text in a systrace page. The page is searched as bytes, and nothing in it is run. */
import { code, decode, hasAt } from '../linux/scan';

const LESS = code('<');
const GREATER = code('>');
const MOST_TAG_BYTES = 256;

export const isHtml = (head: Uint8Array): boolean => /^\s*<(!doctype html|html|head|!--|script)/i.test(decode(head));

function findTag(bytes: Uint8Array, tag: string, from: number): number {
  let at = bytes.indexOf(LESS, from);
  while (at >= 0 && !hasAt(bytes, at, tag)) at = bytes.indexOf(LESS, at + 1);
  return at < 0 ? bytes.length : at;
}

/** Where the contents of the `trace-data` elements lie. Some hold JSON or a list of processes. */
export function findTraceData(page: Uint8Array): { from: number; to: number }[] {
  const elements = [];
  for (let at = findTag(page, '<script', 0); at < page.length; ) {
    const tag = page.subarray(at, at + MOST_TAG_BYTES);
    const from = at + (tag.indexOf(GREATER) + 1 || 1);
    const isData = /class=["']?trace-data/.test(decode(page, at, from));
    const end = isData ? findTag(page, '</script', from) : from;
    if (isData) elements.push({ from, to: end });
    at = findTag(page, '<script', end);
  }
  return elements;
}
