import { type Lane, type LaneBatch, NONE } from '../trace';
import { mergeByTime, threadsByOwner } from './matchMessages';

function startTimes({ collectives, spans }: LaneBatch): Float64Array {
  const times = new Float64Array(collectives.span.length);
  for (let row = 0; row < times.length; row++) {
    const span = collectives.span[row];
    // Never earlier than the row before, which keeps a thread's own order.
    times[row] = Math.max(row > 0 ? times[row - 1] : 0, span === NONE ? 0 : spans.startNs[span]);
  }
  return times;
}

/** Numbers each rank's collectives by communicator, and tells all members the root where only the root recorded it. */
export function numberCollectives(
  lanes: Lane[],
  batches: LaneBatch[],
  before?: (threads: number[], communicator: number) => number,
): void {
  /** By communicator + 1, then by instance. */
  const roots: number[][] = [];
  for (const threads of threadsByOwner(lanes).values()) {
    const calls = mergeByTime(threads, (lane) => startTimes(batches[lane]));
    const seen = new Map<number, number>();
    for (let i = 0; i < calls.row.length; i++) {
      const { collectives } = batches[calls.lane[i]];
      const row = calls.row[i];
      const communicator = collectives.communicator[row];
      const instance = seen.get(communicator) ?? before?.(threads, communicator) ?? 0;
      seen.set(communicator, instance + 1);
      collectives.instance[row] = instance;
      roots[communicator + 1] ??= [];
      const known = roots[communicator + 1];
      if (known[instance] === undefined || collectives.root[row] !== NONE) known[instance] = collectives.root[row];
    }
  }
  for (const { collectives } of batches) {
    const { root, communicator, instance } = collectives;
    for (let row = 0; row < root.length; row++) {
      if (root[row] === NONE && communicator[row] !== NONE) root[row] = roots[communicator[row] + 1][instance[row]];
    }
  }
}
