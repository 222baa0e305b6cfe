/** Sums of waits by pattern, lane and call. */
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { describePlace, placeOfCall } from './callPlaces';
import { type CallWaits, WAIT_PATTERNS, type WaitInstance, type WaitSum } from './results';
import { WAITS_PER_SLICE } from './waitLinks';
import { instanceOf, type WaitTable } from './waitTable';

const MOST_LONGEST = 100;

export class Tally {
  readonly byPattern = new Float64Array(WAIT_PATTERNS.length);
  count = 0;
  worstRow = 0;
  worstNs = 0;

  add(row: number, pattern: number, ns: number): void {
    this.byPattern[pattern] += ns;
    this.count++;
    if (ns <= this.worstNs) return;
    this.worstNs = ns;
    this.worstRow = row;
  }

  merge(other: Tally): void {
    for (const [pattern, ns] of other.byPattern.entries()) this.byPattern[pattern] += ns;
    this.count += other.count;
    if (other.worstNs > this.worstNs) [this.worstNs, this.worstRow] = [other.worstNs, other.worstRow];
  }

  finish(trace: Trace, table: WaitTable): WaitSum {
    const byPattern = [...this.byPattern];
    const worst = this.count > 0 ? instanceOf(trace, table, this.worstRow) : undefined;
    return { ns: byPattern.reduce((sum, ns) => sum + ns), count: this.count, byPattern, worst };
  }
}

/** These all leave out the rows whose time is 0. */
export function sumByPattern(table: WaitTable, times: Float64Array): Tally[] {
  const { pattern } = table;
  const tallies = WAIT_PATTERNS.map(() => new Tally());
  for (let row = 0; row < times.length; row++)
    if (times[row] > 0) tallies[pattern[row]].add(row, pattern[row], times[row]);
  return tallies;
}

export function sumOfLane({ first, pattern }: WaitTable, times: Float64Array, lane: number): Tally {
  const tally = new Tally();
  for (let row = first[lane]; row < first[lane + 1]; row++)
    if (times[row] > 0) tally.add(row, pattern[row], times[row]);
  return tally;
}

/** Sites that differ only in their outer callers are one. */
export function* sumByCall(trace: Trace, table: WaitTable, times: Float64Array): Task<CallWaits[]> {
  const byName: Map<number, Tally>[] = [];
  const add = (from: number, to: number) => {
    for (let row = from; row < to; row++) {
      if (times[row] === 0) continue;
      const lane = table.lane[row];
      const name = trace.batches[lane].spans.name[table.span[row]];
      const place = placeOfCall(trace, lane, table.span[row]);
      byName[name] ??= new Map();
      let tally = byName[name].get(place);
      if (!tally) {
        tally = new Tally();
        byName[name].set(place, tally);
      }
      tally.add(row, table.pattern[row], times[row]);
    }
  };
  for (let row = 0; row < times.length; row += WAITS_PER_SLICE) {
    add(row, Math.min(times.length, row + WAITS_PER_SLICE));
    yield row / times.length;
  }
  const calls = byName.flatMap((byPlace, name) => {
    const byText = new Map<string | undefined, Tally>();
    for (const [place, tally] of byPlace) {
      const text = describePlace(trace, place);
      const known = byText.get(text);
      if (known) known.merge(tally);
      else byText.set(text, tally);
    }
    return [...byText].map(([place, tally]) => ({ name, place, ...tally.finish(trace, table) }));
  });
  return calls.sort((a, b) => b.ns - a.ns);
}

export function longestWaits(trace: Trace, table: WaitTable, times: Float64Array): WaitInstance[] {
  const rows: number[] = [];
  const keepLongest = () => rows.sort((a, b) => times[b] - times[a]).splice(MOST_LONGEST);
  let leastNs = 0;
  for (let row = 0; row < times.length; row++) {
    if (times[row] <= leastNs || rows.push(row) < 2 * MOST_LONGEST) continue;
    keepLongest();
    leastNs = times[rows[MOST_LONGEST - 1]];
  }
  keepLongest();
  return rows.map((row) => instanceOf(trace, table, row));
}
