import { Arena, UINT32 } from '../../model/columns';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { isShared } from '../events/matches';
import { Meter } from './patterns';
import { isName, parseQuery, type Term } from './query';
import type { Found } from './results';
import { lowestBit, type Series, seriesOf, wordsOf } from './series';
import { type SeriesTest, type TermTest, termTest } from './terms';

const BIN_COUNT = 2048;
const WORDS_PER_STEP = 1 << 11;
const WORK_PER_ITEM = 16;

/** Sets the bits of the spans from `from` on whose names pass. */
function markNames(names: Int32Array, from: number, to: number, verdicts: Uint8Array, into: Int32Array): void {
  for (let word = 0; from < to; word++) {
    const end = Math.min(to, from + 32);
    let bits = 0;
    for (let bit = 0; from < end; from++, bit++) bits |= verdicts[names[from]] << bit;
    into[word] = bits;
  }
}

class Narrowing {
  private readonly named = new Int32Array(WORDS_PER_STEP);

  constructor(
    private readonly trace: Trace,
    private readonly matches: Uint32Array,
    private readonly meter: Meter,
  ) {}

  /** Clears the bits of the items that fail. */
  *apply(series: Series, { names, items }: SeriesTest, done: number): Task<void> {
    const { matches, named, meter } = this;
    const { lane, base, first, end } = series;
    for (let word = 0; word < wordsOf(series); word += WORDS_PER_STEP) {
      const from = first + 32 * word;
      const count = Math.min(WORDS_PER_STEP, wordsOf(series) - word);
      if (!names) named.fill(0, 0, count);
      else markNames(this.trace.batches[lane].spans.name, from, Math.min(end, from + 32 * count), names, named);
      const own = matches.subarray(base + word, base + word + count);
      for (let item = 0; items && item < 32 * count; yield done) item = this.tryItems(own, from, item, items);
      for (let i = 0; i < count; i++) own[i] &= named[i];
      meter.add(32 * count);
      if (meter.isSpent()) yield done;
    }
  }

  /** Tries those that still match and that no name has passed. Returns where the meter made it stop. */
  private tryItems(own: Uint32Array, from: number, start: number, passes: (item: number) => boolean): number {
    const { named, meter } = this;
    for (let word = start >>> 5, wanted = -1 << start; word < own.length; word++, wanted = -1) {
      for (let left = own[word] & ~named[word] & wanted; left !== 0; left &= left - 1) {
        const item = 32 * word + lowestBit(left);
        if (passes(from + item)) named[word] |= left & -left;
        meter.add(WORK_PER_ITEM);
        if (meter.isSpent()) return item + 1;
      }
    }
    return 32 * own.length;
  }
}

function addToBins(matches: Uint32Array, series: Series, bins: Uint32Array, binsPerNs: number): number {
  const { base, first, startNs } = series;
  let count = 0;
  for (let word = 0, words = wordsOf(series); word < words; word++) {
    for (let left = matches[base + word] | 0; left !== 0; left &= left - 1, count++) {
      const bin = (startNs[first + 32 * word + lowestBit(left)] * binsPerNs) | 0;
      bins[bin < 0 ? 0 : bin < BIN_COUNT ? bin : BIN_COUNT - 1]++;
    }
  }
  return count;
}

const isCheap = (term: Term): number => Number('key' in term && isName(term));

export function nothingFound(trace: Trace): Found {
  const { byLane, words } = seriesOf(trace);
  const shared = byLane.some((all) => all.some(({ startNs }) => isShared(startNs)));
  return { spans: 0, events: 0, bins: new Uint32Array(BIN_COUNT), matches: new Arena(shared).column(UINT32, words) };
}

/** Finds spans and events in the whole trace, but for spans of hidden names. */
export function* search(trace: Trace, { query }: { query: string }): Task<Found> {
  const meter = new Meter();
  const terms = parseQuery(query).sort((a, b) => isCheap(b) - isCheap(a));
  const tests: TermTest[] = [];
  if (trace.naming?.hidesAny) {
    const names = Uint8Array.from(trace.naming.shownAs, (name) => Number(name !== NONE));
    tests.push(({ row }) => !row || { names });
  }
  for (const term of terms) tests.push(yield* stage(termTest(trace, term, meter), 0, 0));
  const { byLane, words } = seriesOf(trace);
  const found = nothingFound(trace);
  const { matches } = found;
  const narrowing = new Narrowing(trace, matches, meter);
  for (const series of terms.length > 0 ? byLane.flat() : []) {
    const { base, first, end } = series;
    const own = [];
    for (const test of tests) {
      own.push(test(series));
      if (meter.isSpent()) yield base / words;
    }
    if (own.includes(false) || end === first) continue;
    matches.fill(-1, base, base + wordsOf(series));
    matches[base + wordsOf(series) - 1] = -1 >>> (first - end);
    for (const test of own) if (typeof test !== 'boolean') yield* narrowing.apply(series, test, base / words);
    if (trace.lanes[series.lane].repeats) continue;
    found[series.row ? 'spans' : 'events'] += addToBins(
      matches,
      series,
      found.bins,
      BIN_COUNT / (trace.durationNs || 1),
    );
    yield base / words;
  }
  return found;
}
