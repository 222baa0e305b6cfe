/** A search through arguments, by several workers at once. Names alone are too quickly searched to gain from that. */
import { type Named, named } from '../../model/naming';
import { hasArguments } from '../../model/spanArguments';
import type { Trace } from '../../model/trace';
import { isMessageKey } from '../arguments/spanValues';
import type { Sharing } from '../sharing';
import { isDuration, isName, parseQuery } from './query';
import type { Found } from './results';
import { nothingFound, search } from './search';
import { seriesOf, wordsOf } from './series';

interface Share extends Found {
  /** Where each lane's words start in `matches`, and where the last one's end. Another share's lane has none. */
  starts: Int32Array;
}

function laneStarts(trace: Trace): Int32Array {
  const { byLane } = seriesOf(trace);
  const starts = new Int32Array(byLane.length + 1);
  for (const [lane, all] of byLane.entries())
    starts[lane + 1] = all.reduce((words, series) => words + wordsOf(series), starts[lane]);
  return starts;
}

export const sharedSearch: Sharing<{ query: string } & Named, Share, Found> = {
  withEvents: true,
  lanes(trace, { query }) {
    const terms = parseQuery(query);
    // A message belongs to two lanes, which may be in different shares.
    if (!hasArguments(trace) || terms.some((term) => 'key' in term && isMessageKey(term.key))) return undefined;
    const readsArguments = terms.some((term) => !('key' in term && (isName(term) || isDuration(term))));
    return readsArguments ? [...trace.lanes.keys()] : undefined;
  },
  *map(trace, request) {
    return { ...(yield* search(named(trace, request.naming), request)), starts: laneStarts(trace) };
  },
  merge(trace, _, shares) {
    const [found, ownStarts] = [nothingFound(trace), laneStarts(trace)];
    for (const { spans, events, bins, matches, starts } of shares) {
      found.spans += spans;
      found.events += events;
      for (let bin = 0; bin < bins.length; bin++) found.bins[bin] += bins[bin];
      for (let lane = 0; lane < trace.lanes.length; lane++)
        found.matches.set(matches.subarray(starts[lane], starts[lane + 1]), ownStarts[lane]);
    }
    return found;
  },
};
