/** Derives a trace that shares all but its times with the recorded one. */
import { type Arena, FLOAT64 } from '../columns';
import { takeRows } from '../cut/takeRows';
import { originOf } from '../oneSided';
import { stableOrder } from '../search';
import type { Task } from '../task';
import { type LaneBatch, MESSAGE_SCHEMA, type Messages, type Trace } from '../trace';
import type { Correction } from './correction';
import type { Domains } from './domains';

/** What becomes of each lane's times. `shiftNs` is taken off them all, so that the trace still starts at 0. */
export interface Alignment {
  domains: Domains;
  /** By clock. */
  corrections: Correction[];
  shiftNs: number;
  durationNs: number;
}

/** Spans that were never closed, losses and matched receives may lie beyond a lane's own records. */
function recordedExtents({ lanes, batches, losses = [] }: Trace, { count, clockOf }: Domains) {
  const [firstNs, lastNs] = [new Float64Array(count).fill(Infinity), new Float64Array(count).fill(-Infinity)];
  const reach = (lane: number, ns: number) => {
    if (ns < firstNs[clockOf[lane]]) firstNs[clockOf[lane]] = ns;
    if (ns > lastNs[clockOf[lane]]) lastNs[clockOf[lane]] = ns;
  };
  batches.forEach(({ rows, spans, sent, unmatched, counters, events }, lane) => {
    const sorted = [...counters, ...events].map(({ timeNs }) => timeNs);
    const edges = rows.flatMap(({ first, end }) => (first < end ? [spans.startNs[first], spans.endNs[end - 1]] : []));
    for (const ns of [lanes[lane].firstNs, lanes[lane].lastNs, ...edges]) reach(lane, ns);
    for (const column of sorted) for (const row of [0, column.length - 1]) reach(lane, column[row]);
    for (let row = 0; row < sent.peer.length; row++) {
      const origin = originOf(sent, row, lane);
      reach(origin ?? lane, sent.sendNs[row]);
      reach(origin ?? sent.peer[row], sent.receiveNs[row]);
    }
    for (const ns of unmatched.receiveNs) reach(lane, ns);
  });
  for (const { lane, startNs, endNs } of losses) for (const ns of [startNs, endNs]) reach(lane, ns);
  return { firstNs, lastNs };
}

export function alignmentOf(trace: Trace, domains: Domains, corrections: Correction[]): Alignment {
  const { firstNs, lastNs } = recordedExtents(trace, domains);
  let [shiftNs, endNs] = [Infinity, -Infinity];
  corrections.forEach((correction, clock) => {
    if (firstNs[clock] > lastNs[clock]) return;
    shiftNs = Math.min(shiftNs, correction.at(firstNs[clock]));
    endNs = Math.max(endNs, correction.at(lastNs[clock]));
  });
  return {
    domains,
    corrections,
    ...(shiftNs <= endNs ? { shiftNs, durationNs: endNs - shiftNs } : { shiftNs: 0, durationNs: 0 }),
  };
}

export const alignedNs = ({ domains, corrections, shiftNs }: Alignment, lane: number, ns: number): number =>
  corrections[domains.clockOf[lane]].at(ns) - shiftNs;

function correctColumn(from: Float64Array, correction: Correction, shiftNs: number, arena: Arena): Float64Array {
  if (from.length === 0) return from;
  const to = arena.column(FLOAT64, from.length);
  for (let row = 0; row < from.length; row++) to[row] = correction.at(from[row]) - shiftNs;
  return to;
}

function alignSent(sent: Messages, lane: number, alignment: Alignment, arena: Arena): Messages {
  const { peer } = sent;
  const [sendNs, receiveNs] = [arena.column(FLOAT64, peer.length), arena.column(FLOAT64, peer.length)];
  let isOrdered = true;
  for (let row = 0; row < peer.length; row++) {
    const origin = originOf(sent, row, lane);
    sendNs[row] = alignedNs(alignment, origin ?? lane, sent.sendNs[row]);
    receiveNs[row] = alignedNs(alignment, origin ?? peer[row], sent.receiveNs[row]);
    if (row > 0 && sendNs[row] < sendNs[row - 1]) isOrdered = false;
  }
  const aligned = { ...sent, sendNs, receiveNs };
  // Gets move with the ranks that made them.
  return isOrdered ? aligned : takeRows(MESSAGE_SCHEMA, aligned, stableOrder(sendNs), arena);
}

function alignBatch(batch: LaneBatch, lane: number, alignment: Alignment, arena: Arena): LaneBatch {
  const { spans, sent, unmatched } = batch;
  const correction = alignment.corrections[alignment.domains.clockOf[lane]];
  /** Counters that shared a column of times still do. */
  const done = new Map<Float64Array, Float64Array>();
  const times = (from: Float64Array) => {
    if (!done.has(from)) done.set(from, correctColumn(from, correction, alignment.shiftNs, arena));
    return done.get(from) as Float64Array;
  };
  return {
    ...batch,
    spans: { ...spans, startNs: times(spans.startNs), endNs: times(spans.endNs) },
    sent: sent.peer.length > 0 ? alignSent(sent, lane, alignment, arena) : sent,
    unmatched: { ...unmatched, receiveNs: times(unmatched.receiveNs) },
    counters: batch.counters.map((series) => ({ ...series, timeNs: times(series.timeNs) })),
    events: batch.events.map((series) => ({ ...series, timeNs: times(series.timeNs) })),
  };
}

export function* alignTrace(trace: Trace, alignment: Alignment, arena: Arena): Task<Trace> {
  const { shiftNs, durationNs, domains } = alignment;
  const batches: LaneBatch[] = [];
  for (const [lane, batch] of trace.batches.entries()) {
    batches.push(alignBatch(batch, lane, alignment, arena));
    yield lane / trace.batches.length;
  }
  const at = (lane: number, ns: number) => alignedNs(alignment, lane, ns);
  const lanes = trace.lanes.map((lane, i) => ({
    ...lane,
    // Ranks that were moved apart no longer share a clock. Hosts keep the numbers that name them.
    clock: trace.hosts ? lane.clock : domains.clockOf[i],
    firstNs: at(i, lane.firstNs),
    lastNs: at(i, lane.lastNs),
  }));
  const losses = trace.losses
    ?.map((loss) => ({ ...loss, startNs: at(loss.lane, loss.startNs), endNs: at(loss.lane, loss.endNs) }))
    .sort((a, b) => a.startNs - b.startNs);
  return { ...trace, originNs: trace.originNs + BigInt(Math.round(shiftNs)), durationNs, lanes, losses, batches };
}
