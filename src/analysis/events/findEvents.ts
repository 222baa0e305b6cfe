import { firstAbove, firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { describeEvent } from './describe';
import { isShared, type Matches, matchesOf } from './matches';
import { countIn, firstRows, instantRanges, type Stretch, skipMatches, stretchesIn } from './order';
import type { EventDetails, EventList, EventPage, EventPlace } from './results';

const LONGEST_PAGE = 1000;

const countAll = (matches: Matches, stretches: Stretch[]): number =>
  stretches.reduce((sum, stretch) => sum + countIn(matches, stretch), 0);

function before(stretch: Stretch, { ns, lane = 0 }: EventPlace): Stretch {
  const search = stretch.source.lane < lane ? firstAbove : firstAtLeast;
  return { ...stretch, end: search(stretch.source.timeNs, ns, stretch.first, stretch.end) };
}

/** One page of a list. Once the list's filter has run, a page costs a few searches in each source. */
export function* findEvents(
  trace: Trace,
  { from, count, ...list }: EventList & { from: number | EventPlace; count: number },
): Task<EventPage> {
  if (count > LONGEST_PAGE) throw new RangeError(`a page has ${LONGEST_PAGE} events at most`);
  const matches = yield* matchesOf(trace, list);
  const events: EventDetails[] = [];
  let first = typeof from === 'number' ? from : 0;
  let total = 0;
  for (const range of instantRanges(trace, list.scope)) {
    const stretches = stretchesIn(trace, matches, range);
    if (typeof from !== 'number') {
      first += countAll(
        matches,
        stretches.map((stretch) => before(stretch, from)),
      );
    }
    const skipped = Math.max(0, first - total);
    total += countAll(matches, stretches);
    if (first < total && events.length < count) {
      const rest = yield* stage(skipMatches(stretches, matches, skipped), 1, 1);
      const rows = firstRows(rest, count - events.length, matches);
      events.push(...rows.map(([source, row]) => describeEvent(trace, source, row)));
    }
    yield 1;
  }
  return { total, first, events, matches: isShared(matches.words) ? matches.words : undefined };
}
