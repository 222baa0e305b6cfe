import { Arena } from '../columns';
import type { Digest } from '../excerpt';
import { isMpiCall } from '../mpi';
import { instantLimit, scopeRanges, type TimeRange } from '../scope';
import { rowsOfRole } from '../system';
import type { Task } from '../task';
import { type Communicator, type LaneBatch, NONE, type Trace } from '../trace';
import { cutDiagnostics } from './diagnostics';
import { ExcerptCollectives } from './excerpt/collectives';
import { describeLeftOut, lacking, lanesLacked } from './excerpt/leftOut';
import { ExcerptMessages } from './excerpt/messages';
import { excerptCounters, excerptEvents } from './excerpt/series';
import { ExcerptSpans } from './excerpt/spans';
import { UsedRows } from './usedRows';
import { type CutWindow, holdsNothing } from './window';

export interface ExcerptChoice {
  range: TimeRange;
  /** By default all. A rank's threads are kept only if they are listed too. */
  lanes?: number[];
}

/** What an excerpt of `range` covers. */
export function excerptWindow(trace: Pick<Trace, 'durationNs' | 'excerpt'>, range: TimeRange): CutWindow {
  const [inside] = scopeRanges(trace, trace.durationNs > 0 ? { ranges: [range] } : {});
  if (!inside) throw holdsNothing(trace);
  return { ...inside, limitNs: instantLimit(trace, inside) };
}

/** A view may name a communicator by its number, so those that are not used keep their place, but not their members. */
function usedCommunicators(all: Communicator[], batches: LaneBatch[]): Communicator[] {
  const used = new Set<number>();
  for (const { sent, unmatched, collectives } of batches) {
    for (const { communicator } of [sent, unmatched, collectives]) for (const own of communicator) used.add(own);
  }
  const count = all.findLastIndex((_, at) => used.has(at)) + 1;
  return all.slice(0, count).map((own, at) => (used.has(at) ? own : { name: '', ranks: [] }));
}

/**
 * The excerpt of a range, as `model/excerpt.ts` defines it. Lanes, tracks, counters and communicators keep their
 * numbers; names, call sites and texts are only those in use. A trace with no time axis is returned whole.
 */
export function* excerptOf(trace: Trace, choice: ExcerptChoice, digest: Digest): Task<Trace> {
  if (trace.timeAxis === 'none') return trace;
  const range = excerptWindow(trace, choice.range);
  const wanted = choice.lanes && new Set(choice.lanes);
  const isWanted = (lane: number) => wanted?.has(lane) ?? true;
  const laneCount = trace.lanes.length;
  const spans = trace.batches.map((batch, lane) => new ExcerptSpans(batch, range, isWanted(lane)));
  const endsBurst = Uint8Array.from(trace.names, ({ text, category }) =>
    Number(isMpiCall(text) || category === 'wait'),
  );
  const messages = new ExcerptMessages(trace, range, spans);
  const collectives = new ExcerptCollectives(trace, spans);
  for (let lane = 0; lane < laneCount; lane++) {
    messages.survey(lane);
    collectives.survey(lane);
    yield (0.4 * lane) / laneCount;
  }
  for (let lane = 0; lane < laneCount; lane++) {
    collectives.keepCalls(lane);
    for (const role of ['threadState', 'occupant'] as const) {
      for (const row of rowsOfRole(trace, trace.batches[lane], role)) spans[lane].keepNext(row);
    }
    if (trace.lanes[lane].rank !== NONE || trace.lanes[lane].restName !== NONE) spans[lane].keepBurstEnds(endsBurst);
    for (const row of trace.lanes[lane].rank === NONE ? [] : trace.batches[lane].rows) {
      if (row.depth === 0 && trace.tracks[row.track].kind === 'state') spans[lane].keepAny(row);
    }
    spans[lane].settle();
    yield 0.4 + (0.2 * lane) / laneCount;
  }

  const arena = new Arena(false);
  const [names, sites, texts] = [new UsedRows(trace.names), new UsedRows(trace.sites), new UsedRows(trace.texts)];
  const batches: LaneBatch[] = [];
  for (let lane = 0; lane < laneCount; lane++) {
    batches.push({
      ...spans[lane].take(names, sites, arena),
      ...messages.take(lane, arena),
      collectives: collectives.take(lane, arena),
      counters: isWanted(lane) ? excerptCounters(trace.batches[lane].counters, range) : [],
      events: isWanted(lane) ? excerptEvents(trace, lane, range, texts) : [],
    });
    yield 0.6 + (0.4 * lane) / laneCount;
  }
  const { startNs, endNs } = range;
  const isKept = (stretch: TimeRange & { lane: number }) =>
    isWanted(stretch.lane) && stretch.startNs <= endNs && stretch.endNs >= startNs;
  const excerpt = { leftOut: [], ...trace.excerpt, startNs, endNs, digest };
  return {
    ...trace,
    excerpt: lacking(excerpt, describeLeftOut(trace, isWanted), lanesLacked(trace, isWanted)),
    diagnostics: cutDiagnostics(trace, range, 'excerpt'),
    lanes: trace.lanes.map((own, lane) =>
      isWanted(lane)
        ? { ...own, restName: names.use(own.restName) }
        : { ...own, restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN },
    ),
    ...(trace.losses && { losses: trace.losses.filter(isKept) }),
    ...(trace.cell && { cell: { ...trace.cell, runs: trace.cell.runs.filter(isKept) } }),
    names: names.items,
    sites: sites.items,
    texts: texts.items,
    communicators: usedCommunicators(trace.communicators, batches),
    batches,
  };
}
