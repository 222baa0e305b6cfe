/**
 * The arguments of spans, from any format. They stay UTF-8 text until someone asks, since they are most of the bytes
 * of a trace that has them, and few are ever looked at.
 *
 * | To | Call |
 * | --- | --- |
 * | give a span arguments, in a reader | `LaneSink.args` |
 * | show one span's | `argumentsOf`, then `flatArguments` |
 * | group or sum by one | `argumentKeys`, `argumentReader` |
 * | search them | `argumentText`, or the bytes themselves and `spanOfByte` |
 * | query them in SQL | the column `args` of `tables/schema.ts`, which is JSON |
 */
import { type Arena, INT32, UINT8 } from './columns';
import { firstAbove } from './search';
import type { Spans, Trace } from './trace';

/**
 * A lane's, laid out as an Arrow column of text: span `i` has `bytes` from `offsets[i]` to `offsets[i + 1]`. That is
 * a JSON object with no white space between its tokens, or nothing.
 */
export interface SpanArguments {
  offsets: Int32Array;
  bytes: Uint8Array;
}

/** A whole number too long for a float64, such as an address or an id, is a string of its digits. */
export type ArgumentValue = string | number | boolean | null | ArgumentValue[] | { [key: string]: ArgumentValue };

export type Arguments = Record<string, ArgumentValue>;

/** What the offsets can count. */
export const MOST_ARGUMENT_BYTES = 2 ** 31 - 1;

const decoder = new TextDecoder();
/** Python writes `NaN` and `Infinity`, though JSON has neither. */
const ODD_NUMBER = /[:,[]-?(\d{16}|NaN|Infinity)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|NaN|Infinity)/g;

export const hasArguments = ({ batches }: Pick<Trace, 'batches'>): boolean => batches.some(({ spans }) => spans.args);

/** JSON, or empty if the span has none. */
export function argumentText({ args }: Spans, span: number): string {
  if (!args || args.offsets[span] === args.offsets[span + 1]) return '';
  // A decoder takes no view of shared memory.
  return decoder.decode(args.bytes.slice(args.offsets[span], args.offsets[span + 1]));
}

/** The span whose arguments hold this one of `bytes`. */
export const spanOfByte = ({ offsets }: SpanArguments, byte: number): number => firstAbove(offsets, byte) - 1;

const quoteIfOdd = (token: string): string =>
  /^-?(\d+|NaN|Infinity)$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;

/** What is no JSON object, as in a damaged file, is given as it stands under the key `text`. */
export function parseArguments(text: string): Arguments {
  if (text === '') return {};
  try {
    const value = JSON.parse(ODD_NUMBER.test(text) ? text.replace(STRING_OR_NUMBER, quoteIfOdd) : text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : { text };
  } catch {
    return { text };
  }
}

export const argumentsOf = (spans: Spans, span: number): Arguments => parseArguments(argumentText(spans, span));

const MOST_KEY_DEPTH = 8;

const isObject = (value: ArgumentValue): value is Arguments =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Objects within objects give keys such as `data.url`. A list is one value. */
export function flatArguments(args: Arguments, prefix = '', depth = 1): [key: string, value: ArgumentValue][] {
  return Object.entries(args).flatMap(([key, value]): [string, ArgumentValue][] =>
    isObject(value) && depth < MOST_KEY_DEPTH && Object.keys(value).length > 0
      ? flatArguments(value, `${prefix}${key}.`, depth + 1)
      : [[prefix + key, value]],
  );
}

export const formatArgument = (value: ArgumentValue): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

const SAMPLES_PER_NAME = 3;

/** The flat keys in use, the most widespread first. It reads the first few spans of each name that have any. */
export function argumentKeys({ batches, names }: Pick<Trace, 'batches' | 'names'>): string[] {
  const samples = new Uint8Array(names.length);
  const counts = new Map<string, number>();
  for (const { spans } of batches) {
    const offsets = spans.args?.offsets ?? [];
    for (let span = 0; span + 1 < offsets.length; span++) {
      if (offsets[span] === offsets[span + 1] || samples[spans.name[span]] === SAMPLES_PER_NAME) continue;
      samples[spans.name[span]]++;
      for (const [key] of flatArguments(argumentsOf(spans, span))) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => key);
}

const [QUOTE, BACKSLASH, COMMA, COLON] = [...'"\\,:'].map((sign) => sign.charCodeAt(0));
const [OPEN, CLOSE] = [...'{}'].map((sign) => sign.charCodeAt(0));
/** Brackets differ from braces in this bit alone. */
const BRACE_BIT = 0x20;

/** Where the key or value that starts at `at` ends. */
function endOfItem(bytes: Uint8Array, at: number, end: number): number {
  for (let depth = 0; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) for (at++; at < end && bytes[at] !== QUOTE; ) at += bytes[at] === BACKSLASH ? 2 : 1;
    else if ((byte | BRACE_BIT) === OPEN) depth++;
    else if ((byte | BRACE_BIT) === CLOSE ? depth-- === 0 : depth === 0 && (byte === COMMA || byte === COLON)) break;
  }
  return Math.min(at, end);
}

/** Where the last value of the flat key `key.subarray(done)` starts in the object at `at`, or -1. */
function findValue(bytes: Uint8Array, at: number, end: number, key: Uint8Array, done: number): number {
  let found = -1;
  do {
    const colon = endOfItem(bytes, at + 1, end);
    if (bytes[colon] !== COLON) break;
    const length = colon - at - 3;
    let same = 0;
    while (same < length && bytes[at + 2 + same] === key[done + same]) same++;
    if (same === length && done + length === key.length) found = colon + 1;
    else if (same === length && key[done + length] === 0x2e && bytes[colon + 1] === OPEN) {
      found = Math.max(found, findValue(bytes, colon + 1, end, key, done + length + 1));
    }
    at = endOfItem(bytes, colon + 1, end);
  } while (at < end && bytes[at] === COMMA);
  return found;
}

const SHORT_VALUE_BYTES = 64;
const MOST_KEPT_VALUES = 1 << 16;

const MOST_EXACT_DIGITS = 15;

/** NaN unless the bytes are a few digits. Ids differ from span to span, and are too many to parse or to keep. */
export function wholeNumber(bytes: Uint8Array, start: number, end: number): number {
  if (end === start || end - start > MOST_EXACT_DIGITS) return Number.NaN;
  let number = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 0x30;
    if (digit < 0 || digit > 9) return Number.NaN;
    number = 10 * number + digit;
  }
  return number;
}

/** Reads one flat key from span after span. It decodes only that value, and a short one only once. */
export function argumentReader(key: string): (spans: Spans, span: number) => ArgumentValue | undefined {
  const wanted = new TextEncoder().encode(JSON.stringify(key).slice(1, -1));
  const known = new Map<string, ArgumentValue>();
  const parse = (json: Uint8Array) => parseArguments(`{"value":${decoder.decode(json.slice())}}`).value;
  return ({ args }, span) => {
    if (!args || args.offsets[span] === args.offsets[span + 1]) return undefined;
    const { bytes, offsets } = args;
    const start = findValue(bytes, offsets[span], offsets[span + 1], wanted, 0);
    if (start < 0) return undefined;
    const end = endOfItem(bytes, start, offsets[span + 1]);
    const number = wholeNumber(bytes, start, end);
    if (!Number.isNaN(number)) return number;
    if (end - start > SHORT_VALUE_BYTES) return parse(bytes.subarray(start, end));
    let id = '';
    for (let at = start; at < end; at++) id += String.fromCharCode(bytes[at]);
    let value = known.get(id);
    if (value === undefined) {
      value = parse(bytes.subarray(start, end));
      if (known.size < MOST_KEPT_VALUES) known.set(id, value);
    }
    return value;
  };
}

/** `set` takes as long to start as a loop takes for this many bytes. */
const SHORT_COPY_BYTES = 48;

export function copyBytes(source: Uint8Array, from: number, to: number, target: Uint8Array, at: number): void {
  if (to - from > SHORT_COPY_BYTES) target.set(source.subarray(from, to), at);
  else for (let i = 0, length = (to - from) | 0; i < length; i++) target[(at + i) | 0] = source[(from + i) | 0];
}

/** The arguments of `count` spans, of which span `i` is `sourceOf(i)` of `spans`. To be spread into their `Spans`. */
export function takeArguments(
  { args }: Spans,
  count: number,
  sourceOf: (span: number) => number,
  arena: Arena,
): Pick<Spans, 'args'> {
  if (!args) return {};
  const offsets = arena.column(INT32, count + 1);
  for (let span = 0; span < count; span++) {
    const source = sourceOf(span);
    offsets[span + 1] = offsets[span] + args.offsets[source + 1] - args.offsets[source];
  }
  if (offsets[count] === 0) return {};
  const bytes = arena.column(UINT8, offsets[count]);
  for (let span = 0; span < count; span++) {
    const source = sourceOf(span);
    copyBytes(args.bytes, args.offsets[source], args.offsets[source + 1], bytes, offsets[span]);
  }
  return { args: { offsets, bytes } };
}
