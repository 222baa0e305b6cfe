/** Which thread an event belongs to. */
import { firstAtLeast } from '../../model/search';
import { isSystemThread, rowsOfRole } from '../../model/system';
import { NONE, type Trace } from '../../model/trace';
import { columnOfRole, type Source } from './sources';

const lanesOfHosts = new WeakMap<Trace, Map<number, Map<number, number>>>();

/** The lanes of a host's threads, by their ids. */
export function threadsOfHost(trace: Trace, clock: number): Map<number, number> {
  let hosts = lanesOfHosts.get(trace);
  if (!hosts) {
    hosts = new Map();
    for (const [number, lane] of trace.lanes.entries()) {
      if (!isSystemThread(lane)) continue;
      hosts.set(lane.clock, (hosts.get(lane.clock) ?? new Map()).set(lane.id, number));
    }
    lanesOfHosts.set(trace, hosts);
  }
  return hosts.get(clock) ?? new Map();
}

/** A switch is recorded by the thread that leaves, so the instant of a switch still belongs to that one. */
function fillOccupants(trace: Trace, { lane, timeNs }: Source, from: number, tids: Float64Array): void {
  const batch = trace.batches[lane];
  const [row] = rowsOfRole(trace, batch, 'occupant');
  if (!row) return;
  const { startNs, endNs, name } = batch.spans;
  let span = row.first - 1;
  let tid = Number.NaN;
  for (let i = 0; i < tids.length; i++) {
    if (!Number.isNaN(tids[i])) continue;
    const ns = timeNs[from + i];
    if (span < row.first || endNs[span] < ns) {
      span = nextEnding(endNs, ns, span + 1, row.end);
      if (span === row.end) return;
      const thread = trace.names[name[span]].lane ?? NONE;
      tid = thread === NONE ? 0 : (trace.lanes[thread].id ?? Number.NaN);
    }
    if (startNs[span] <= ns) tids[i] = tid;
  }
}

/** Gallops, since the span that is wanted is mostly one of the next few. */
function nextEnding(endNs: Float64Array, ns: number, from: number, end: number): number {
  let reach = 1;
  while (from + reach < end && endNs[from + reach - 1] < ns) reach *= 2;
  return firstAtLeast(endNs, ns, from + (reach >> 1), Math.min(end, from + reach));
}

/** The ids of the threads of rows `from` to `to`, with NaN where the trace does not say. */
export function threadIds(trace: Trace, source: Source, from: number, to: number): Float64Array {
  const tids = columnOfRole(source, 'thread')?.slice(from, to) ?? new Float64Array(to - from).fill(Number.NaN);
  const lane = trace.lanes[source.lane];
  if (isSystemThread(lane)) {
    for (let i = 0; i < tids.length; i++) if (Number.isNaN(tids[i])) tids[i] = lane.id as number;
  } else fillOccupants(trace, source, from, tids);
  return tids;
}
