/** Paints the matches of a search over a strip's cells, so that even one far shorter than a pixel shows. */
import { traceCategories } from '../../model/activity';
import { shownName } from '../../model/naming';
import { firstAbove, firstAtLeast } from '../../model/search';
import type { Trace } from '../../model/trace';
import { nextMatch, type Series, seriesOf } from '../search/series';
import { type CellRange, FULL_COVERAGE, MATCHING_EVENT, MATCHING_SPAN, packCell, SOLID, STARTS } from './cells';
import type { Layer } from './strips';

/** `firstAbove` for an answer that is likely to be near. */
function gallop(values: Float64Array, target: number, from: number, to: number): number {
  let reach = 1;
  while (from + reach < to && values[from + reach] <= target) reach *= 2;
  return firstAbove(values, target, from + (reach >> 1), Math.min(to, from + reach + 1));
}

/** Visits matches with the cells that they touch, first and last. Of those within one cell it may give only the first. */
function visitMatches(
  matches: Uint32Array,
  series: Series,
  { level, firstCell, cellCount }: CellRange,
  visit: (item: number, first: number, last: number) => void,
): void {
  const { startNs, endNs } = series;
  const cellNs = 2 ** level;
  const limit = firstAtLeast(startNs, (firstCell + cellCount) * cellNs, series.first, series.end);
  let item = firstAtLeast(endNs, firstCell * cellNs, series.first, limit);
  for (item = nextMatch(matches, series, item, limit); item < limit; item = nextMatch(matches, series, item, limit)) {
    const first = Math.floor(startNs[item] / cellNs) - firstCell;
    const last = Math.max(first, Math.ceil(endNs[item] / cellNs) - 1 - firstCell);
    if (last >= 0) visit(item, first, last);
    // One of no length at the very start of the next cell ends there too.
    const nextNs = (firstCell + last + 1) * cellNs;
    item = gallop(endNs, nextNs - nextNs * 2 ** -52, item + 1, limit);
  }
}

const PAINTING_ORDER = ['values', 'state', 'stack'];

export function markEvents(
  trace: Trace,
  matches: Uint32Array,
  lane: number,
  range: CellRange,
  marks: Uint8Array,
): void {
  const mark = (_: number, cell: number) => {
    marks[cell] = MATCHING_EVENT;
  };
  for (const series of seriesOf(trace).byLane[lane]) if (series.source) visitMatches(matches, series, range, mark);
}

/** A lane's whole activity shows its matches of any track, and its events. Deeper ones lie over those around them. */
export function paintMatches(
  trace: Trace,
  matches: Uint32Array,
  lane: number,
  { track, depth }: Layer,
  range: CellRange,
  cells: Uint32Array,
  marks: Uint8Array,
): void {
  const [categories, names, cellNs] = [traceCategories(trace), trace.batches[lane].spans.name, 2 ** range.level];
  const rank = ({ row }: Series) => (row ? PAINTING_ORDER.indexOf(trace.tracks[row.track].kind) : 0);
  const shown = seriesOf(trace)
    .byLane[lane].filter(({ row }) => row && row.track === (track ?? row.track) && row.depth === (depth ?? row.depth))
    .sort((a, b) => rank(a) - rank(b));
  for (const series of shown) {
    visitMatches(matches, series, range, (span, first, last) => {
      const cell = packCell(shownName(trace, names[span]), categories[names[span]], FULL_COVERAGE);
      const firstSolid = Math.ceil(series.startNs[span] / cellNs) - range.firstCell;
      const endSolid = Math.floor(series.endNs[span] / cellNs) - range.firstCell;
      for (let at = Math.max(0, first); at <= last && at < cells.length; at++) {
        cells[at] = at < firstSolid || at >= endSolid ? cell : cell | SOLID | (at === first ? STARTS : 0);
        marks[at] = MATCHING_SPAN;
      }
    });
  }
  if (track === undefined) markEvents(trace, matches, lane, range, marks);
}
