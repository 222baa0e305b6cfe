import { Arena } from '../columns';
import { LANES_LEFT_OUT, lacksLanes } from '../excerptLimits';
import type { TimeRange } from '../scope';
import { stage, type Task } from '../task';
import { type Lane, type LaneBatch, type Name, NONE, type Trace } from '../trace';
import { CollectiveCutter } from './collectives';
import { cutDiagnostics, reachesInto } from './diagnostics';
import { cutMessages } from './messages';
import { cutCounters, cutEvents } from './series';
import { KeptSpans } from './spans';
import { UsedRows } from './usedRows';
import { cutWindow } from './window';

function cutLane(lane: Lane, { startNs, endNs }: TimeRange, names: UsedRows<Name>): Lane {
  const firstNs = Math.max(lane.firstNs, startNs) - startNs;
  const lastNs = Math.min(lane.lastNs, endNs) - startNs;
  return firstNs <= lastNs
    ? { ...lane, restName: names.use(lane.restName), firstNs, lastNs }
    : { ...lane, restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN };
}

/** A loss or a run that reaches into the window keeps its counts and bounds, since they cannot be shared out. */
function cutStretches<Stretch extends TimeRange>(stretches: Stretch[], { startNs, endNs }: TimeRange): Stretch[] {
  return stretches
    .filter((stretch) => reachesInto(stretch, { startNs, endNs }))
    .map((stretch) => ({
      ...stretch,
      startNs: Math.max(stretch.startNs, startNs) - startNs,
      endNs: Math.min(stretch.endNs, endNs) - startNs,
    }));
}

/**
 * The trace of a window, with times from its start. Lanes, tracks and counters keep their numbers; names, call sites,
 * texts and communicators are only those in use, so that a small cut of a large run is small.
 */
export function* cutTrace(trace: Trace, wanted: TimeRange): Task<Trace> {
  const range = cutWindow(trace, wanted);
  const { startNs, endNs } = range;
  if (startNs === 0 && endNs === trace.durationNs) return trace;

  const arena = new Arena(false);
  const names = new UsedRows(trace.names);
  const sites = new UsedRows(trace.sites);
  const texts = new UsedRows(trace.texts);
  const communicators = new UsedRows(trace.communicators);
  const kept: KeptSpans[] = [];
  const collectives = new CollectiveCutter(trace, range, kept);
  for (const [lane, batch] of trace.batches.entries()) {
    kept.push(new KeptSpans(batch, range));
    collectives.survey(lane);
    yield 0;
  }
  const batches: LaneBatch[] = [];
  for (let lane = 0; lane < kept.length; lane++) {
    const [from, middle, to] = [0, 0.5, 1].map((part) => (lane + part) / kept.length);
    batches.push({
      rows: kept[lane].rows,
      spans: yield* stage(kept[lane].clip(names, sites, arena), from, middle),
      ...cutMessages(trace, lane, range, kept, communicators, arena),
      collectives: collectives.cut(lane, communicators, arena),
      counters: yield* stage(cutCounters(trace, lane, range, arena), middle, to),
      events: cutEvents(trace, lane, range, texts),
    });
    yield to;
  }
  const { startNs: offsetNs = 0, runDurationNs = trace.durationNs } = trace.cutOf ?? {};
  const { excerpt, ...whole } = trace;
  // A cut has no digest, and nothing but a warning can say what its excerpt lacked.
  const lacked = excerpt?.lacks ? excerpt.leftOut.join('; ') : undefined;
  const code = lacksLanes(trace) ? LANES_LEFT_OUT : 'detail-left-out';
  const warnings = lacked ? [{ code, count: 1, message: `This cut lacks ${lacked}.`, first: {} }] : [];
  return {
    ...whole,
    originNs: trace.originNs + BigInt(startNs),
    durationNs: endNs - startNs,
    cutOf: { startNs: offsetNs + startNs, endNs: offsetNs + endNs, runDurationNs },
    lanes: trace.lanes.map((lane) => cutLane(lane, range, names)),
    ...(trace.losses && { losses: cutStretches(trace.losses, range) }),
    ...(trace.cell && { cell: { ...trace.cell, runs: cutStretches(trace.cell.runs, range) } }),
    diagnostics: [...warnings, ...cutDiagnostics(trace, range)],
    names: names.items,
    sites: sites.items,
    texts: texts.items,
    communicators: communicators.items,
    batches,
  };
}
