/**
 * What a scope's lanes mean to the system analyses. CPUs, threads and devices each narrow their own kind, and a kind
 * of which no lane is chosen is not narrowed. Chosen CPUs also narrow what threads do, to what they did on those CPUs,
 * and chosen threads narrow what CPUs do, to what they did for those threads.
 */
import { type Scope, scopeRanges, type TimeRange } from '../../model/scope';
import { isSystemThread } from '../../model/system';
import type { Lane, Trace, TrackRole } from '../../model/trace';
import { type SpanSlice, spanSlices } from '../profile/spanSlices';
import { lossesIn, type Uncertainty } from './losses';

export interface Chosen {
  /** In the trace's order. */
  lanes: number[];
  /** Whether some of the kind are left out. */
  isNarrowed: boolean;
}

export interface Focus {
  trace: Trace;
  ranges: TimeRange[] | undefined;
  cpus: Chosen;
  threads: Chosen;
  devices: Chosen;
}

export function focusOf(trace: Trace, { ranges, lanes }: Scope): Focus {
  const inScope = new Set(lanes);
  const chosen = (isOfKind: (lane: Lane) => boolean): Chosen => {
    const all = [...trace.lanes.keys()].filter((lane) => isOfKind(trace.lanes[lane]));
    const some = all.filter((lane) => inScope.has(lane));
    return { lanes: some.length > 0 ? some : all, isNarrowed: some.length > 0 && some.length < all.length };
  };
  return {
    trace,
    ranges,
    cpus: chosen(({ kind }) => kind === 'cpu'),
    threads: chosen(isSystemThread),
    devices: chosen(({ kind }) => kind === 'device'),
  };
}

/** The spans of some lanes that touch the scope's time, on the tracks of one role. */
export function* roleSlices(
  { trace, ranges }: Pick<Focus, 'trace' | 'ranges'>,
  lanes: number[],
  role: TrackRole,
): Generator<SpanSlice> {
  for (const [track, { role: own }] of trace.tracks.entries()) {
    if (own === role) yield* spanSlices(trace, { ranges, lanes }, track);
  }
}

/** From the scope's first moment to its last. */
export function extentOf({ trace, ranges }: Focus): TimeRange {
  const cut = scopeRanges(trace, { ranges });
  const startNs = cut[0]?.startNs ?? 0;
  return { startNs, endNs: Math.max(startNs + 1, cut.at(-1)?.endNs ?? 0) };
}

/** What a thread or a disk does may be recorded on any CPU. What a CPU does is recorded on that CPU alone. */
export function uncertaintyOf({ trace, ranges, cpus }: Focus, on: 'any CPU' | 'chosen CPUs'): Uncertainty | undefined {
  const chosen = new Set(cpus.lanes);
  const losses = lossesIn(trace, { ranges }).filter(
    ({ lane }) => on === 'any CPU' || chosen.has(lane) || trace.lanes[lane]?.kind !== 'cpu',
  );
  if (losses.length === 0) return undefined;
  const sum = (key: 'events' | 'packets') => losses.reduce((total, loss) => total + loss[key], 0);
  return { stretches: losses.length, events: sum('events'), packets: sum('packets') };
}

/** Most first, then by the system's number, then by host. */
export function ranked<Item extends { lane: number }>(
  { lanes }: Trace,
  items: Item[],
  amount: (item: Item) => number,
): Item[] {
  const id = ({ lane }: Item) => lanes[lane].id ?? 0;
  return items.sort((a, b) => amount(b) - amount(a) || id(a) - id(b) || a.lane - b.lane);
}
