/** The answer of a search is one bit for each span and each event, in one array that threads can pass around. */
import type { SpanRow, Trace } from '../../model/trace';
import { type Source, sourcesOfLane } from '../events/sources';

/** A row of spans or a source of events: items `first` to `end` of its columns, in order of time and with no overlap. */
export interface Series {
  lane: number;
  startNs: Float64Array;
  endNs: Float64Array;
  first: number;
  end: number;
  /** The word that holds the bit of item `first`. */
  base: number;
  row?: SpanRow;
  source?: Source;
}

export interface SeriesLayout {
  byLane: Series[][];
  /** Without those of lanes that repeat others, whose matches are drawn but not counted. */
  counted: Series[];
  words: number;
}

export const wordsOf = ({ first, end }: Pick<Series, 'first' | 'end'>): number => (end - first + 31) >>> 5;

/** By the batches, which a trace shares with what is `named` from it. */
const layouts = new WeakMap<Trace['batches'], SeriesLayout>();

export function seriesOf(trace: Trace): SeriesLayout {
  const known = layouts.get(trace.batches);
  if (known) return known;
  let words = 0;
  const placed = (series: Omit<Series, 'base'>): Series => {
    words += wordsOf(series);
    return { row: undefined, source: undefined, ...series, base: words - wordsOf(series) };
  };
  const byLane = trace.batches.map(({ rows, spans: { startNs, endNs } }, lane) => [
    ...rows.map((row) => placed({ lane, startNs, endNs, first: row.first, end: row.end, row })),
    ...sourcesOfLane(trace, lane).map((source) => {
      return placed({
        lane,
        startNs: source.timeNs,
        endNs: source.timeNs,
        first: 0,
        end: source.timeNs.length,
        source,
      });
    }),
  ]);
  const layout = { byLane, counted: byLane.flat().filter(({ lane }) => !trace.lanes[lane].repeats), words };
  layouts.set(trace.batches, layout);
  return layout;
}

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** The first match from `item` on and before `limit`, or else at least `limit`. */
export function nextMatch(matches: Uint32Array, { base, first }: Series, item: number, limit: number): number {
  for (let at = item - first; first + at < limit; at = (at | 31) + 1) {
    const bits = matches[base + (at >>> 5)] & (-1 << at);
    if (bits !== 0) return first + (at & ~31) + lowestBit(bits);
  }
  return limit;
}

/** The last match before `item`, or else less than the series' first. */
export function previousMatch(matches: Uint32Array, { base, first }: Series, item: number): number {
  for (let at = item - first - 1; at >= 0; at = (at & ~31) - 1) {
    const bits = matches[base + (at >>> 5)] & (-1 >>> (31 - (at & 31)));
    if (bits !== 0) return first + (at | 31) - Math.clz32(bits);
  }
  return first - 1;
}
