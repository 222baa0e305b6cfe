import { firstAbove, firstAtLeast } from '../../model/search';
import { NONE, type Trace } from '../../model/trace';
import { countBits } from '../events/matches';
import { findSpan } from '../inspect/spanRef';
import type { Match, MatchPlace, StepRequest } from './results';
import { nextMatch, previousMatch, type Series, seriesOf } from './series';

function placeOf(trace: Trace, from: StepRequest['from']): MatchPlace {
  if (typeof from === 'number') return { ns: from, series: NONE, item: NONE };
  if ('series' in from) return from;
  const item = findSpan(trace, from);
  const series = seriesOf(trace).counted.findIndex(
    ({ lane, row }) => lane === from.lane && row && row.first <= item && item < row.end,
  );
  return { ns: from.startNs, series, item };
}

/** The first item of series number `index` that does not come before `place`. */
function itemAt({ startNs, first, end }: Series, index: number, place: MatchPlace): number {
  if (index === place.series) return place.item;
  return (index < place.series ? firstAbove : firstAtLeast)(startNs, place.ns, first, end);
}

function countBefore(matches: Uint32Array, { base, first }: Series, item: number): number {
  const whole = (item - first) >>> 5;
  let count = countBits((matches[base + whole] ?? 0) & ~(-1 << (item - first)));
  for (let word = 0; word < whole; word++) count += countBits(matches[base + word]);
  return count;
}

function nearest(all: Series[], matches: Uint32Array, from: MatchPlace, step: 1 | -1): MatchPlace | undefined {
  let best: MatchPlace | undefined;
  all.forEach((own, series) => {
    const at = itemAt(own, series, from);
    const item =
      step > 0
        ? nextMatch(matches, own, at + Number(series === from.series), own.end)
        : previousMatch(matches, own, at);
    if (item < own.first || item >= own.end) return;
    const ns = own.startNs[item];
    if (!best || (step > 0 ? ns < best.ns : ns >= best.ns)) best = { ns, series, item };
  });
  return best;
}

/** The next match or the one before. Past either end it goes round. */
export function stepMatch(trace: Trace, { matches, from, step }: StepRequest): Match | undefined {
  const all = seriesOf(trace).counted;
  const place =
    nearest(all, matches, placeOf(trace, from), step) ??
    nearest(all, matches, placeOf(trace, -step * Number.POSITIVE_INFINITY), step);
  if (!place) return undefined;
  const ordinal = all.reduce((sum, own, series) => sum + countBefore(matches, own, itemAt(own, series, place)), 0);
  const { lane, row, endNs } = all[place.series];
  const span = row && { lane, track: row.track, depth: row.depth, startNs: place.ns, endNs: endNs[place.item] };
  return { place, ordinal, lane, span };
}
