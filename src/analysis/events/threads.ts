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

/** The id of the thread that a name of an `occupant` track stands for. Idle time is thread 0. */
export const occupantId = ({ names, lanes }: Trace, name: number): number => lanes[names[name].lane ?? NONE]?.id ?? 0;

/**
 * The thread that an event records, or else that of its lane or on its CPU, or else `NONE`. A switch is recorded by the
 * thread that leaves, so the instant of a switch still belongs to that one.
 */
export function threadOf(trace: Trace, source: Source, row: number): number {
  const recorded = columnOfRole(source, 'thread')?.[row] ?? NONE;
  if (recorded >= 0) return recorded;
  const lane = trace.lanes[source.lane];
  if (isSystemThread(lane)) return lane.id as number;
  const batch = trace.batches[source.lane];
  const [turns] = rowsOfRole(trace, batch, 'occupant');
  if (!turns) return NONE;
  const { startNs, endNs, name } = batch.spans;
  const span = firstAtLeast(endNs, source.timeNs[row], turns.first, turns.end);
  return span < turns.end && startNs[span] <= source.timeNs[row] ? occupantId(trace, name[span]) : NONE;
}
