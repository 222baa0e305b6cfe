/** Why a trace's wait states are incomplete, if they are. */
import { counted } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import { isCollectiveKind, LATE_RECEIVER, LATE_SENDER, POSTS, TESTS, WAITS } from './callKinds';
import type { FoundWaits } from './foundWaits';
import type { WaitGap } from './results';

/**
 * A call to `MPI_PROC_NULL` rightly has no record, and returns at once. So calls without records count only if they
 * have this part of the time of their name, and of all ranks' time.
 */
const PART_OF_NAME = 0.2;
const PART_OF_RUN = 0.001;
/** A gap is serious if it has this part of the calls that can wait, or of their time. */
const SERIOUS_PART = 0.05;
const MOST_NAMED = 3;

const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** By name, for the calls that can wait: how many have no records, their time, and the time of those that have. */
export interface CallCensus {
  bareCount: Float64Array;
  bareNs: Float64Array;
  recordedCount: Float64Array;
  recordedNs: Float64Array;
}

function bareCalls(trace: Trace, census: CallCensus, names: number[], code: WaitGap['code'], lack: string): WaitGap[] {
  const { bareCount, bareNs, recordedCount, recordedNs } = census;
  const leastNs = PART_OF_RUN * trace.durationNs * trace.rankCount;
  const hasNone = names.every((name) => recordedCount[name] === 0);
  const bare = names
    .filter((name) => bareNs[name] > PART_OF_NAME * (bareNs[name] + recordedNs[name]))
    .filter((name) => hasNone || bareNs[name] > leastNs)
    .sort((a, b) => bareNs[b] - bareNs[a]);
  if (bare.length === 0) return [];
  const count = bare.reduce((sum, name) => sum + bareCount[name], 0);
  const ns = bare.reduce((sum, name) => sum + bareNs[name], 0);
  const time = formatDuration(ns);
  const isSerious = ns > leastNs && ns >= SERIOUS_PART * (sumOf(bareNs) + sumOf(recordedNs));
  const named = bare.slice(0, MOST_NAMED).map((name) => trace.names[name].text);
  const which = `${named.join(', ')}${bare.length > MOST_NAMED ? ' and others' : ''}`;
  const message = `The trace has no ${lack} for ${counted(count, 'call')} of ${which} (${time}).`;
  return [{ code, count, isSerious, message }];
}

export function findGaps(trace: Trace, { kinds, missed, skewNs }: FoundWaits, census: CallCensus): WaitGap[] {
  if (trace.rankCount < 2) return [];
  const named = (test: (kind: number) => boolean) => [...kinds.keys()].filter((name) => test(kinds[name]));
  // A wait for sends has no record either, so waits count only if receives are posted and none is ever completed.
  const lacksCompletions =
    named((kind) => kind === POSTS).some((name) => census.bareCount[name] > 0) &&
    named((kind) => kind === WAITS || kind === TESTS).every((name) => census.recordedCount[name] === 0);
  const pointToPoint = named(
    (kind) => kind === LATE_SENDER || kind === LATE_RECEIVER || (kind === WAITS && lacksCompletions),
  );
  const recorded = sumOf(census.recordedCount);
  const isSkewSmall = skewNs * recorded < SERIOUS_PART * sumOf(census.recordedNs);
  const gap = (code: WaitGap['code'], count: number, noun: string, sentence: string): WaitGap[] => {
    // Without posts or roots some patterns are missed, but the rest are right.
    const isHarmless = code === 'no-posts' || code === 'no-roots' || (code === 'clocks' && isSkewSmall);
    const isSerious = !isHarmless && count >= SERIOUS_PART * recorded;
    return count > 0 ? [{ code, count, isSerious, message: sentence.replace('#', counted(count, noun)) }] : [];
  };
  return [
    gap(
      'clocks',
      missed.outOfOrder,
      'case',
      `The ranks’ clocks disagree: in #, a call ends up to ${formatDuration(skewNs)} before the one that it waits for starts.`,
    ),
    bareCalls(trace, census, pointToPoint, 'no-messages', 'message records'),
    bareCalls(trace, census, named(isCollectiveKind), 'no-collectives', 'collective records'),
    gap('unmatched', missed.unmatched, 'message', 'The sending or the receiving call of # is not in the trace.'),
    gap(
      'no-posts',
      missed.posts,
      'blocking send',
      'Late receivers are missed for #, since the trace does not say when the receive was posted.',
    ),
    gap('unpaired', missed.unpaired, 'collective call', '# could not be paired with those of all other ranks.'),
    gap(
      'no-roots',
      missed.roots,
      'call',
      'Late broadcasts and early reduces are missed for #, since the trace does not name the root.',
    ),
  ].flat();
}
