/** A trace's collectives as whole calls, gathered from their ranks' records. */
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { blockBytes, countsEachRank, FAMILY_OF, isRooted } from './collectiveSizes';

/** One row for each call. Communicators are numbered from 1 here: 0 stands for none. */
export interface CollectiveCalls {
  /** By communicator: its world ranks, or none if its calls cannot be modelled. */
  members: number[][];
  /** By communicator: a call's row is this plus its instance. */
  offset: Float64Array;
  communicator: Int32Array;
  operation: Uint8Array;
  /** A world rank, or `NONE`. */
  root: Int32Array;
  bytes: Float64Array;
  /** When the last rank entered it, on which lane and in which span. NaN if the trace has no record of it. */
  timeNs: Float64Array;
  lane: Int32Array;
  span: Int32Array;
  eachRank: boolean;
}

/** Calls that name no communicator are the world's if every rank makes as many. */
function unnamedMembers({ batches, lanes, rankCount }: Trace): number[] {
  const counts = new Int32Array(rankCount);
  batches.forEach(({ collectives }, lane) => {
    for (const communicator of collectives.communicator) if (communicator === NONE) counts[lanes[lane].rank]++;
  });
  return counts.every((count) => count === counts[0]) ? [...counts.keys()] : [];
}

/** Rows for the instances that each communicator has. In a cut they need not start at 0. */
function layOut({ batches, communicators }: Trace): { offset: Float64Array; communicator: Int32Array } {
  const least = new Float64Array(communicators.length + 1).fill(Number.POSITIVE_INFINITY);
  const most = new Float64Array(least.length).fill(Number.NEGATIVE_INFINITY);
  for (const { collectives } of batches) {
    const { communicator, instance } = collectives;
    for (let row = 0; row < instance.length; row++) {
      const on = communicator[row] + 1;
      least[on] = Math.min(least[on], instance[row]);
      most[on] = Math.max(most[on], instance[row]);
    }
  }
  const counts = least.map((first, on) => Math.max(0, most[on] - first + 1));
  const communicator = new Int32Array(counts.reduce((sum, count) => sum + count, 0));
  let end = 0;
  const offset = counts.map((count, on) => {
    communicator.fill(on, end, end + count);
    end += count;
    return end - count - least[on];
  });
  return { offset, communicator };
}

function addLane(trace: Trace, lane: number, calls: CollectiveCalls): void {
  const { collectives, spans } = trace.batches[lane];
  const { operation, communicator, instance, root, sentBytes, receivedBytes, span } = collectives;
  for (let row = 0; row < operation.length; row++) {
    const call = calls.offset[communicator[row] + 1] + instance[row];
    const family = FAMILY_OF[operation[row]];
    const rootRank = family && isRooted(family) && root[row] !== NONE ? trace.lanes[root[row]].rank : NONE;
    const ranks = calls.members[communicator[row] + 1].length;
    const isRoot = rootRank === trace.lanes[lane].rank;
    const bytes = blockBytes(operation[row], sentBytes[row], receivedBytes[row], isRoot, ranks, calls.eachRank);
    calls.operation[call] = operation[row];
    if (rootRank !== NONE) calls.root[call] = rootRank;
    if (bytes > calls.bytes[call] && ranks > 1) calls.bytes[call] = bytes;
    if (span[row] === NONE || spans.startNs[span[row]] <= calls.timeNs[call]) continue;
    calls.timeNs[call] = spans.startNs[span[row]];
    calls.lane[call] = lane;
    calls.span[call] = span[row];
  }
}

const known = new WeakMap<Trace, CollectiveCalls>();

export function* collectiveCalls(trace: Trace): Task<CollectiveCalls> {
  const found = known.get(trace);
  if (found) return found;
  const { offset, communicator } = layOut(trace);
  const { length } = communicator;
  const calls: CollectiveCalls = {
    members: [unnamedMembers(trace), ...trace.communicators.map(({ ranks }) => ranks)],
    offset,
    communicator,
    operation: new Uint8Array(length),
    root: new Int32Array(length).fill(NONE),
    bytes: new Float64Array(length),
    timeNs: new Float64Array(length).fill(Number.NaN),
    lane: new Int32Array(length),
    span: new Int32Array(length),
    eachRank: trace.excerpt ? trace.excerpt.digest.eachRank === true : countsEachRank(trace),
  };
  for (let lane = 0; lane < trace.lanes.length; lane++) {
    if (trace.lanes[lane].rank !== NONE) addLane(trace, lane, calls);
    yield lane / trace.lanes.length;
  }
  known.set(trace, calls);
  return calls;
}
