/** Which events of a trace are on a scope's lanes and pass a filter, at whatever time. */
import { Arena, UINT32 } from '../../model/columns';
import { firstAbove } from '../../model/search';
import { isSystemThread } from '../../model/system';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { byThread } from './filter/byThread';
import { type Compiled, compileFilter } from './filter/compile';
import { parseFilter } from './filter/parse';
import { all } from './filter/tests';
import type { EventList } from './results';
import { sourcesOf } from './sources';
import { threadsOfHost } from './threads';

/** A whole number of words. */
const ROWS_PER_STEP = 1 << 15;
const SOURCES_PER_STEP = 32;
const MOST_KEPT = 4;

const NO_ROWS = 0;
const ALL_ROWS = 1;

/** The end has a word too, so that it has a count like any row. */
const wordsFor = (rows: number): number => (rows >>> 5) + 1;

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * At most two bits an event, in one array that threads can share. It starts with an entry for each source: `NO_ROWS`,
 * `ALL_ROWS`, or the offset of its mask, which has a bit for each row. The mask is followed by the number of matches
 * before each of its words.
 */
export class Matches {
  constructor(
    readonly words: Uint32Array,
    private readonly lengths: number[],
  ) {}

  hasAny(source: number): boolean {
    return this.countBefore(source, this.lengths[source]) > 0;
  }

  countBefore(source: number, row: number): number {
    const { words } = this;
    const mask = words[source];
    if (mask <= ALL_ROWS) return mask * row;
    const word = mask + (row >>> 5);
    return words[word + wordsFor(this.lengths[source])] + countBits(words[word] & ~(-1 << row));
  }

  /** The first match from `row` on, or else the source's length. */
  next(source: number, row: number): number {
    const { words } = this;
    const mask = words[source];
    const length = this.lengths[source];
    if (mask <= ALL_ROWS) return mask === ALL_ROWS ? row : length;
    const counts = mask + wordsFor(length);
    const word = firstAbove(words, this.countBefore(source, row), counts, counts + wordsFor(length)) - 1 - counts;
    const bits = word === row >>> 5 ? words[mask + word] & (-1 << row) : words[mask + word];
    return bits === 0 ? length : 32 * word + 31 - Math.clz32(bits & -bits);
  }
}

/** A thread's events are its lane's wherever they lie. */
function laneTest(trace: Trace, lanes: number[] | undefined): Compiled {
  if (!lanes) return () => true;
  const chosen = new Set(lanes);
  const hosts = new Set(
    lanes.map((lane) => trace.lanes[lane]).flatMap((own) => (isSystemThread(own) ? own.clock : [])),
  );
  const isOfThread = byThread(trace, (clock) => {
    const threads = threadsOfHost(trace, clock);
    return hosts.has(clock) ? (tid) => chosen.has(threads.get(tid) ?? NONE) : undefined;
  });
  return (source) => chosen.has(source.lane) || (!isSystemThread(trace.lanes[source.lane]) && isOfThread(source));
}

function* match(trace: Trace, { scope, filter = '' }: EventList): Task<Uint32Array> {
  const sources = sourcesOf(trace);
  const [isOnLane, passes] = [laneTest(trace, scope.lanes), compileFilter(trace, parseFilter(filter))];
  const tests = [];
  let offset = Math.max(sources.length, ALL_ROWS + 1);
  let size = offset;
  for (const source of sources) {
    const test = all([isOnLane(source), passes(source)]);
    if (typeof test !== 'boolean') size += 2 * wordsFor(source.timeNs.length);
    if (tests.push(test) % SOURCES_PER_STEP === 0) yield 0;
  }
  const words = new Arena(sources.some(({ timeNs }) => isShared(timeNs))).column(UINT32, size);
  for (const [source, test] of tests.entries()) {
    if (typeof test === 'boolean') {
      words[source] = test ? ALL_ROWS : NO_ROWS;
      continue;
    }
    const { length } = sources[source].timeNs;
    const mask = words.subarray(offset, offset + wordsFor(length));
    for (let from = 0; from < length; from += ROWS_PER_STEP) {
      const to = Math.min(length, from + ROWS_PER_STEP);
      test(from, to, mask.subarray(from >>> 5, (to + 31) >>> 5));
      yield (offset + (from >>> 4)) / size;
    }
    // A negation also sets the bits past the last row.
    mask[length >>> 5] &= ~(-1 << length);
    sumBits(mask, words.subarray(offset + mask.length));
    words[source] = offset;
    offset += 2 * mask.length;
  }
  return words;
}

function sumBits(mask: Uint32Array, counts: Uint32Array): void {
  for (let word = 1; word < mask.length; word++) counts[word] = counts[word - 1] + countBits(mask[word - 1]);
}

export const isShared = ({ buffer }: ArrayBufferView): boolean =>
  typeof SharedArrayBuffer !== 'undefined' && buffer instanceof SharedArrayBuffer;

/** The least recently used first. */
const keptOfTrace = new WeakMap<Trace, Map<string, Uint32Array>>();

/** Times are no part of it, so a scope that only moves in time is not filtered again. */
export function* matchesOf(trace: Trace, list: EventList): Task<Matches> {
  const kept = keptOfTrace.get(trace) ?? new Map<string, Uint32Array>();
  keptOfTrace.set(trace, kept);
  const key = JSON.stringify([list.filter?.trim() ?? '', list.scope.lanes]);
  const words = list.matches ?? kept.get(key) ?? (yield* match(trace, list));
  kept.delete(key);
  kept.set(key, words);
  for (const old of kept.keys()) if (kept.size > MOST_KEPT) kept.delete(old);
  return new Matches(
    words,
    sourcesOf(trace).map(({ timeNs }) => timeNs.length),
  );
}
