/** The one order of all events, found by searching the sorted sources: no merged copy is made. */
import { instantLimit, type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Matches } from './matches';
import { type Source, sourcesOf } from './sources';

/** Rows `first` to `end` of a source. */
export interface Stretch {
  source: Source;
  /** The source's number, which settles ties. */
  number: number;
  first: number;
  end: number;
}

/** The scope's ranges with the bounds that hold for instants. */
export function instantRanges(trace: Trace, scope: Scope): TimeRange[] {
  if (!scope.ranges) return [{ startNs: -Infinity, endNs: Infinity }];
  return scopeRanges(trace, scope).map((range) => ({ startNs: range.startNs, endNs: instantLimit(trace, range) }));
}

export const countIn = (matches: Matches, { number, first, end }: Stretch): number =>
  matches.countBefore(number, end) - matches.countBefore(number, first);

/** Those that have a match in the range. */
export function stretchesIn(trace: Trace, matches: Matches, { startNs, endNs }: TimeRange): Stretch[] {
  const stretches: Stretch[] = [];
  sourcesOf(trace).forEach((source, number) => {
    if (!matches.hasAny(number)) return;
    const first = firstAtLeast(source.timeNs, startNs);
    const stretch = { source, number, first, end: firstAtLeast(source.timeNs, endNs, first) };
    if (countIn(matches, stretch) > 0) stretches.push(stretch);
  });
  return stretches;
}

function compare(a: Stretch, rowA: number, b: Stretch, rowB: number): number {
  return (
    a.source.timeNs[rowA] - b.source.timeNs[rowB] ||
    a.source.lane - b.source.lane ||
    (a.source.positions?.[rowA] || 0) - (b.source.positions?.[rowB] || 0) ||
    a.number - b.number ||
    rowA - rowB
  );
}

function firstAfter(stretch: Stretch, pivot: Stretch, pivotRow: number): number {
  if (stretch === pivot) return pivotRow + 1;
  let low = stretch.first;
  let high = stretch.end;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(stretch, middle, pivot, pivotRow) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The row that lies at `fraction` of all that the stretches hold, were they laid end to end. */
function rowAtFraction(stretches: Stretch[], fraction: number): [Stretch, number] {
  let place = Math.floor(fraction * stretches.reduce((sum, { first, end }) => sum + end - first, 0));
  let i = 0;
  for (; place >= stretches[i].end - stretches[i].first; i++) place -= stretches[i].end - stretches[i].first;
  return [stretches[i], stretches[i].first + place];
}

/**
 * The stretches without their first `count` matches. This is quickselect over sorted runs: about 2 ln n rounds, each a
 * binary search of what is left of every run.
 */
export function* skipMatches(stretches: Stretch[], matches: Matches, count: number): Task<Stretch[]> {
  const bounds = stretches.map((stretch) => ({ ...stretch }));
  let open = bounds;
  for (let left = count, round = 1; left > 0; round++) {
    open = open.filter((stretch) => countIn(matches, stretch) > 0);
    const [pivot, pivotRow] = rowAtFraction(open, (round * GOLDEN) % 1);
    const cuts = open.map((stretch) => firstAfter(stretch, pivot, pivotRow));
    const upToPivot = open.reduce(
      (sum, { number, first }, i) => sum + matches.countBefore(number, cuts[i]) - matches.countBefore(number, first),
      0,
    );
    if (upToPivot <= left) {
      for (let i = 0; i < open.length; i++) open[i].first = cuts[i];
      left -= upToPivot;
    } else {
      for (let i = 0; i < open.length; i++) open[i].end = cuts[i];
      pivot.end = pivotRow;
    }
    yield 0;
  }
  return stretches.map((stretch, i) => ({ ...stretch, first: bounds[i].first }));
}

/** The first `count` rows in order; with `matches`, only of those. */
export function firstRows(stretches: Stretch[], count: number, matches?: Matches): [Source, number][] {
  const from = (stretch: Stretch, row: number) => ({ ...stretch, first: matches?.next(stretch.number, row) ?? row });
  const byHead = (a: Stretch, b: Stretch) => compare(a, a.first, b, b.first);
  const heads = stretches
    .map((stretch) => from(stretch, stretch.first))
    .filter(({ first, end }) => first < end)
    .sort(byHead)
    .slice(0, count);
  const rows: [Source, number][] = [];
  for (let head = heads.shift(); head && rows.length < count; head = heads.shift()) {
    rows.push([head.source, head.first]);
    const next = from(head, head.first + 1);
    if (next.first >= next.end) continue;
    const place = heads.findIndex((other) => byHead(next, other) < 0);
    heads.splice(place < 0 ? heads.length : place, 0, next);
  }
  return rows;
}
