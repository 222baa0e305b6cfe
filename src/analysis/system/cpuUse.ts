import { scopeRanges, totalNs } from '../../model/scope';
import { rowsOfRole } from '../../model/system';
import { stage, type Task } from '../../model/task';
import type { Name, Trace } from '../../model/trace';
import type { SpanSlice } from '../profile/spanSlices';
import type { Sharing } from '../sharing';
import { extentOf, type Focus, focusOf, ranked, roleSlices, uncertaintyOf } from './focus';
import type { CpuOverTime, CpuTime, CpuUse, ThreadTime, UseRequest } from './results';

const STACKED_THREADS = 8;

/** What an occupant's time counts as. Only the first three begin with a switch. */
const [BUSY, IDLE, OTHER_THREAD, HEAD, UNKNOWN] = [0, 1, 2, 3, 4];

function usesOfNames({ trace, threads }: Focus): Uint8Array {
  const chosen = new Set<number | undefined>(threads.lanes);
  return Uint8Array.from(trace.names, ({ lane, partial, category }: Name) => {
    const isChosen = !threads.isNarrowed || chosen.has(lane);
    if (partial) return lane !== undefined && isChosen ? HEAD : UNKNOWN;
    if (lane === undefined && category === 'idle') return IDLE;
    return isChosen ? BUSY : OTHER_THREAD;
  });
}

/** Pairs of time and turns: in `byName` for each name, and in `byUse` for each use. */
function addOccupants(slice: SpanSlice, useOfName: Uint8Array, byName: Float64Array, byUse: Float64Array): void {
  const { first, end, fromNs, toNs } = slice;
  const { startNs, endNs, name } = slice.spans;
  for (let span = first; span < end; span++) {
    const start = startNs[span];
    const stop = endNs[span];
    const ns = (stop < toNs ? stop : toNs) - (start > fromNs ? start : fromNs);
    const turn = start >= fromNs ? 1 : 0;
    const own = name[span];
    const use = useOfName[own];
    byName[2 * own] += ns;
    byName[2 * own + 1] += turn;
    byUse[2 * use] += ns;
    byUse[2 * use + 1] += turn;
  }
}

function threadTimes(trace: Trace, useOfName: Uint8Array, byName: Float64Array): ThreadTime[] {
  const byLane = new Map<number, ThreadTime>();
  trace.names.forEach(({ lane }, name) => {
    const [ns, turns] = [byName[2 * name], byName[2 * name + 1]];
    if (lane === undefined || useOfName[name] !== BUSY || ns + turns === 0) return;
    const known = byLane.get(lane) ?? { ns: 0, turns: 0 };
    byLane.set(lane, { lane, name, ns: known.ns + ns, turns: known.turns + turns });
  });
  return ranked(trace, [...byLane.values()], ({ ns }) => ns);
}

/** Adds to each column the share of it that a span covers. */
function spread(
  slice: SpanSlice,
  seriesOfName: Int8Array,
  series: Float64Array[],
  originNs: number,
  perNs: number,
): void {
  const { first, end, fromNs, toNs } = slice;
  const { startNs, endNs, name } = slice.spans;
  for (let span = first; span < end; span++) {
    const own = seriesOfName[name[span]];
    if (own < 0) continue;
    const columns = series[own];
    const from = (Math.max(startNs[span], fromNs) - originNs) * perNs;
    const to = Math.min(columns.length, (Math.min(endNs[span], toNs) - originNs) * perNs);
    for (let column = Math.floor(from); column < to; column++) {
      columns[column] += Math.min(to, column + 1) - Math.max(from, column);
    }
  }
}

function* overTime(focus: Focus, useOfName: Uint8Array, top: ThreadTime[], columns: number): Task<CpuOverTime> {
  const extent = extentOf(focus);
  const placeOfLane = new Map<number | undefined, number>(top.map(({ lane }, place) => [lane, place]));
  const seriesOfName = Int8Array.from(focus.trace.names, ({ lane }, name) =>
    useOfName[name] === BUSY ? (placeOfLane.get(lane) ?? top.length) : -1,
  );
  const series = Array.from({ length: top.length + 1 }, () => new Float64Array(columns));
  for (const slice of roleSlices(focus, focus.cpus.lanes, 'occupant')) {
    spread(slice, seriesOfName, series, extent.startNs, columns / (extent.endNs - extent.startNs));
    yield slice.done;
  }
  return { ...extent, top: series.slice(0, -1), others: series[top.length] };
}

interface Occupancy {
  /** Pairs of time and turns. */
  byName: Float64Array;
  cpus: CpuTime[];
}

function* occupancy(focus: Focus): Task<Occupancy> {
  const { trace } = focus;
  const useOfName = usesOfNames(focus);
  const byName = new Float64Array(2 * trace.names.length);
  const lanes = focus.cpus.lanes.filter((lane) => rowsOfRole(trace, trace.batches[lane], 'occupant').length > 0);
  const cpus: CpuTime[] = [];
  for (const lane of lanes) {
    const byUse = new Float64Array(2 * (UNKNOWN + 1));
    for (const slice of roleSlices(focus, [lane], 'occupant')) {
      addOccupants(slice, useOfName, byName, byUse);
      yield cpus.length / lanes.length;
    }
    const switches = byUse[2 * BUSY + 1] + byUse[2 * IDLE + 1] + byUse[2 * OTHER_THREAD + 1];
    cpus.push({ lane, busyNs: byUse[2 * BUSY], idleNs: byUse[2 * IDLE], headNs: byUse[2 * HEAD], switches });
  }
  return { byName, cpus };
}

function totals(focus: Focus, shares: Occupancy[]): CpuUse {
  const { trace } = focus;
  const byName = shares[0].byName.map((_, i) => shares.reduce((sum, share) => sum + share.byName[i], 0));
  const cpus = shares.flatMap((share) => share.cpus).sort((a, b) => a.lane - b.lane);
  return {
    durationNs: totalNs(scopeRanges(trace, focus)),
    busyNs: cpus.reduce((sum, { busyNs }) => sum + busyNs, 0),
    cpus,
    threads: threadTimes(trace, usesOfNames(focus), byName),
    uncertain: uncertaintyOf(focus, 'chosen CPUs'),
  };
}

/** Who had the CPUs. Time in interrupts stays with the thread, and a CPU that never switched is not listed. */
export function* cpuUse(trace: Trace, { scope, columns }: UseRequest): Task<CpuUse> {
  const focus = focusOf(trace, scope);
  const use = totals(focus, [yield* stage(occupancy(focus), 0, columns ? 0.5 : 1)]);
  if (!columns) return use;
  const top = use.threads.slice(0, STACKED_THREADS);
  return { ...use, overTime: yield* stage(overTime(focus, usesOfNames(focus), top, columns), 0.5, 1) };
}

/** Only the totals: the plot needs to know the busiest threads first. */
export const sharedCpuUse: Sharing<UseRequest, Occupancy, CpuUse> = {
  lanes: (trace, { scope, columns }) => (columns ? undefined : focusOf(trace, scope).cpus.lanes),
  map: (trace, { scope }) => occupancy(focusOf(trace, scope)),
  merge: (trace, { scope }, shares) => totals(focusOf(trace, scope), shares),
};
