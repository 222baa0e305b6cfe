/** What surrounds the records: the keys before and after `traceEvents`. */
import { readStart } from '../../io/pieces';
import type { Source } from '../../io/source';
import { code } from '../linux/scan';
import { NOT_FOUND, recover, skipSeparators } from './boundaries';
import {
  CLOSE,
  CLOSE_LIST,
  COLON,
  decodeString,
  endOfString,
  OPEN,
  OPEN_LIST,
  parseValue,
  QUOTE,
  skipSpace,
} from './json';
import { scannerOf } from './parts';
import type { RecordScanner } from './record';

export interface FileFacts {
  /** When `ts` is 0. */
  baseNs?: bigint;
  rank?: number;
  worldSize?: number;
  /** PyTorch's profiler wrote it, so its categories have their meanings. */
  isKineto?: boolean;
  creator?: string;
  /** Keys with data that is not read. */
  unread?: string[];
  /** What an export of Strobe's says of itself, unchecked. */
  strobe?: unknown;
}

export interface Head extends FileFacts {
  /** The file is a list of records, or just records, with no object around them. */
  isBare: boolean;
  isList: boolean;
  recordsFrom: number;
  /** Whole microseconds of an early record, from which its times are counted. */
  firstUs: number;
}

const UNREAD_KEYS = ['systemTraceEvents', 'samples', 'powerTraceAsString'];
const CREATORS: Record<string, string> = {
  schemaVersion: 'PyTorch Profiler',
  distributedInfo: 'PyTorch Profiler',
  deviceProperties: 'PyTorch Profiler',
  beginningOfTime: 'Clang',
  strobe: 'Strobe',
  viztracer_metadata: 'VizTracer',
};

export const asObject = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

const asCount = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : undefined;

function learn(facts: FileFacts, key: string, bytes: Uint8Array, from: number, to: number): void {
  if (Object.hasOwn(CREATORS, key)) facts.creator = CREATORS[key];
  if (facts.creator === CREATORS.schemaVersion) facts.isKineto = true;
  if (key === 'baseTimeNanoseconds' || key === 'beginningOfTime') {
    const digits = /^"?(-?\d{1,20})\b/.exec(new TextDecoder().decode(bytes.subarray(from, Math.min(to, from + 32))));
    if (digits) facts.baseNs = BigInt(digits[1]) * (key === 'beginningOfTime' ? 1000n : 1n);
  } else if (key === 'distributedInfo') {
    const info = asObject(parseValue(bytes, from, to));
    [facts.rank, facts.worldSize] = [asCount(info.rank), asCount(info.world_size)];
  } else if (key === 'strobe') facts.strobe = parseValue(bytes, from, to);
  else if (UNREAD_KEYS.includes(key) && to - from > 4) facts.unread = [...(facts.unread ?? []), key];
}

/** Reads keys from `at` to the object's closing brace or the bracket of `traceEvents`, and gives that place. */
export function readKeys(scanner: RecordScanner, at: number, facts: FileFacts): number {
  const { bytes, end } = scanner;
  for (;;) {
    at = skipSeparators(bytes, at, false);
    if (bytes[at] !== QUOTE) return bytes[at] === CLOSE ? at : ~at;
    const close = endOfString(bytes, at + 1);
    const colon = skipSpace(bytes, close + 1);
    if (bytes[colon] !== COLON) return ~colon;
    const key = decodeString(bytes, at + 1, close).text;
    const from = skipSpace(bytes, colon + 1);
    if (key === 'traceEvents' && bytes[from] === OPEN_LIST) return from;
    at = scanner.values.skip(from);
    if (at < 0 || at >= end) return at < 0 ? at : ~at;
    learn(facts, key, bytes, from, at);
  }
}

const METADATA = code('M');
/** A list is no trace if none of its first few items has a phase. */
const MOST_STRANGERS = 8;

/** `firstUs` is NaN if the text holds no record with a time. */
function firstRecords(scanner: RecordScanner, at: number): { hasPhase: boolean; isForeign: boolean; firstUs: number } {
  const { bytes, end } = scanner;
  let [hasPhase, strangers] = [false, 0];
  while (at !== NOT_FOUND && (hasPhase || strangers < MOST_STRANGERS)) {
    at = skipSeparators(bytes, at, false);
    if (at >= end || bytes[at] === CLOSE_LIST) break;
    const after = bytes[at] === OPEN ? scanner.scan(at) : ~at;
    if (after < 0 && ~after >= end) return { hasPhase, isForeign: false, firstUs: Number.NaN };
    if (after < 0 || scanner.phase === 0) strangers++;
    else if (scanner.phase === METADATA || !scanner.us) hasPhase = true;
    else return { hasPhase: true, isForeign: false, firstUs: scanner.us };
    at = after > 0 ? after : recover(scanner, at, ~after);
  }
  return { hasPhase, isForeign: !hasPhase && at < end, firstUs: at >= end || at === NOT_FOUND ? Number.NaN : 0 };
}

const startOfText = (bytes: Uint8Array): number =>
  skipSpace(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);

export const mayBeJson = ({ head }: Source): boolean => [OPEN, OPEN_LIST].includes(head[startOfText(head)]);

/** `more` if this much of the file does not tell. */
function headOf(text: Uint8Array): Head | 'more' | undefined {
  const scanner = scannerOf(text);
  const { bytes, end } = scanner;
  const start = startOfText(bytes);
  const facts: FileFacts = {};
  const stop = bytes[start] === OPEN ? readKeys(scanner, start + 1, facts) : start;
  if (stop < 0) return ~stop >= end ? 'more' : undefined;
  const isBare = stop === start || bytes[stop] === CLOSE;
  const recordsFrom = bytes[stop] === CLOSE ? start : stop + 1;
  const { hasPhase, isForeign, firstUs } = firstRecords(scanner, recordsFrom);
  if (isBare && !hasPhase) return isForeign ? undefined : 'more';
  return { ...(!isBare && facts), isBare, isList: recordsFrom > start, recordsFrom, firstUs };
}

const FIRST_HEAD_BYTES = 1 << 14;
const MOST_METADATA_BYTES = 1 << 26;

/** Undefined if no records start within `mostBytes`. */
export async function readHead(source: Source, mostBytes: number): Promise<Head | undefined> {
  for (let size = FIRST_HEAD_BYTES; ; size *= 8) {
    const text = await readStart(source, size);
    const head = headOf(text);
    const isWhole = text.length < size;
    if (head === undefined || (head === 'more' && (isWhole || size >= mostBytes))) return undefined;
    if (head === 'more') continue;
    const isSettled = !Number.isNaN(head.firstUs) || isWhole || size - head.recordsFrom >= MOST_METADATA_BYTES;
    if (isSettled) return { ...head, firstUs: head.firstUs || 0 };
  }
}
