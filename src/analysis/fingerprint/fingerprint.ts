/**
 * A trace's facts are the instants at which something happens on each rank, and what its messages weigh. They are a
 * set, so their order, their repeats, and all names, lanes, tracks and categories count for nothing. The set is
 * summed up by one-permutation MinHash (Li, Owen and Zhang, 2012): the least hash in each of many buckets.
 */
import { DIGITS_PER_HASH, EXACT_DIGITS, type Fingerprint, SKETCH_HASHES } from '../../model/fingerprint';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';

/** One fact more or less goes unseen only in a trace that has more facts than this. */
const BUCKETS = 1 << 16;
const EMPTY = 0xffffffff;

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** To the nearest whole number, so that the last bits of a conversion of units do not count. */
function mixIn(seed: number, value: number): number {
  const whole = Math.round(value);
  return mix(mix(seed + ((whole / 2 ** 32) | 0)) ^ whole);
}

function addFact(least: Uint32Array, hash: number): void {
  const bucket = hash & (BUCKETS - 1);
  if (hash >>> 0 < least[bucket]) least[bucket] = hash >>> 0;
}

function* addEach(least: Uint32Array, count: number, done: number, hashOf: (row: number) => number): Task<void> {
  for (let first = 0; first < count; first += SPANS_PER_SLICE) {
    const end = Math.min(count, first + SPANS_PER_SLICE);
    for (let row = first; row < end; row++) addFact(least, hashOf(row));
    yield done;
  }
}

const digits = (hash: number, count: number): string => ((hash >>> 0) % 36 ** count).toString(36).padStart(count, '0');

function sketchOf(least: Uint32Array): string {
  // Each hash orders the facts anew, so that a small trace, whose buckets are mostly empty, fills them all.
  return Array.from({ length: SKETCH_HASHES }, (_, i) => {
    const first = least.reduce((min, hash) => (hash === EMPTY ? min : Math.min(min, mixIn(i + 1, hash) >>> 0)), EMPTY);
    return digits(first, DIGITS_PER_HASH);
  }).join('');
}

export function* fingerprint(trace: Trace, _: null): Task<Fingerprint> {
  const least = new Uint32Array(BUCKETS).fill(EMPTY);
  for (const [lane, { spans, events, sent }] of trace.batches.entries()) {
    const [seed, done] = [mix(trace.lanes[lane].rank + 2), lane / trace.lanes.length];
    for (const times of [spans.startNs, spans.endNs, ...events.map(({ timeNs }) => timeNs)])
      yield* addEach(least, times.length, done, (row) => mixIn(seed, times[row]));
    const { sendNs, bytes } = sent;
    // A message of no size, such as a wake-up, is only its instant.
    yield* addEach(least, sendNs.length, done, (row) =>
      bytes[row] > 0 ? mixIn(mixIn(seed, sendNs[row]), bytes[row]) : mixIn(seed, sendNs[row]),
    );
  }
  for (const { source, target, bytes, isModelled } of trace.totals ?? []) {
    if (!isModelled) yield* addEach(least, source.length, 1, (i) => mixIn(mixIn(mix(source[i]), target[i]), bytes[i]));
  }
  return { rankCount: trace.rankCount, exact: digits(least.reduce(mixIn, 0), EXACT_DIGITS), sketch: sketchOf(least) };
}
