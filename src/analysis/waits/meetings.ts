/** A trace's blocking collectives, each with the members that its waits depend on. */
import { ownerOf } from '../../model/lanes';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { AT_BARRIER, EARLY_REDUCE, isCollectiveKind, LATE_BROADCAST } from './callKinds';

const MIXED = -2;

/** In the `v` forms any two ranks may exchange nothing, and then need not wait for each other. */
const ALWAYS_BLOCKS = Uint8Array.from(COLLECTIVE_OPERATIONS, (name) =>
  Number(/^(barrier|allreduce|allgather|alltoall|reduce_scatter_block)$/.test(name)),
);

/** Columns with a row for each collective. Those of communicator c start at `first[c + 1]`; `NONE` has the first. */
export interface Meetings {
  first: Int32Array;
  /** The call that ends the waiting: the last to enter, or the root's in a broadcast. */
  causeNs: Float64Array;
  causeLane: Int32Array;
  causeSpan: Int32Array;
  members: Int32Array;
  /** Of the members that cannot leave before that call. */
  firstExitNs: Float64Array;
  /** By communicator + 1: whether the n-th collective is the same one on all members. */
  isPaired: boolean[];
}

interface Gathering extends Meetings {
  operation: Int32Array;
}

/** Calls that name no communicator can only be taken to be the world's. */
export const sizeOf = ({ communicators, rankCount }: Trace, communicator: number): number =>
  communicator === NONE ? rankCount : communicators[communicator].ranks.length;

function emptyMeetings({ batches, communicators }: Trace): Gathering {
  const counts = new Int32Array(communicators.length + 1);
  const calls = new Int32Array(counts.length);
  for (const { collectives } of batches) {
    const { communicator, instance } = collectives;
    for (let row = 0; row < instance.length; row++) {
      calls[communicator[row] + 1]++;
      if (instance[row] >= counts[communicator[row] + 1]) counts[communicator[row] + 1] = instance[row] + 1;
    }
  }
  const first = new Int32Array(counts.length + 1);
  // No communicator has more collectives than calls, whatever a damaged file says.
  for (let i = 0; i < counts.length; i++) first[i + 1] = first[i] + Math.min(counts[i], calls[i]);
  const total = first[counts.length];
  return {
    first,
    causeNs: new Float64Array(total),
    causeLane: new Int32Array(total).fill(NONE),
    causeSpan: new Int32Array(total),
    members: new Int32Array(total),
    isPaired: [],
    operation: new Int32Array(total).fill(NONE),
    firstExitNs: new Float64Array(total).fill(Number.POSITIVE_INFINITY),
  };
}

export function meetingOf({ first }: Meetings, communicator: number, instance: number): number {
  const meeting = first[communicator + 1] + instance;
  return instance >= 0 && meeting < first[communicator + 2] ? meeting : NONE;
}

function gather(trace: Trace, kinds: Uint8Array, lane: number, all: Gathering): void {
  const { collectives, spans } = trace.batches[lane];
  const { lanes } = trace;
  const owner = ownerOf(lanes, lane);
  for (let row = 0; row < collectives.span.length; row++) {
    const at = meetingOf(all, collectives.communicator[row], collectives.instance[row]);
    if (at === NONE) continue;
    const operation = collectives.operation[row];
    all.operation[at] = all.operation[at] === NONE || all.operation[at] === operation ? operation : MIXED;
    all.members[at]++;
    const span = collectives.span[row];
    const kind = span === NONE ? NONE : kinds[spans.name[span]];
    if (!isCollectiveKind(kind)) continue;
    const enterNs = spans.startNs[span];
    let isCause = all.causeLane[at] === NONE || enterNs > all.causeNs[at];
    if (kind === LATE_BROADCAST || kind === EARLY_REDUCE) {
      const root = collectives.root[row];
      if (root === NONE) continue;
      if (kind === LATE_BROADCAST) isCause = ownerOf(lanes, root) === owner;
    } else if (ALWAYS_BLOCKS[operation] && spans.endNs[span] < lanes[lane].lastNs) {
      // A collective of no bytes need not wait, and a call that was never left ends with its lane.
      const blocks = kind === AT_BARRIER || collectives.sentBytes[row] + collectives.receivedBytes[row] > 0;
      if (blocks && spans.endNs[span] < all.firstExitNs[at]) all.firstExitNs[at] = spans.endNs[span];
    }
    if (!isCause) continue;
    all.causeNs[at] = enterNs;
    all.causeLane[at] = lane;
    all.causeSpan[at] = span;
  }
}

/**
 * In a trace that starts in the middle of a run, members may be a call apart. The operations then disagree; or, if
 * there is only one, some members have more calls than others and leave before the others come.
 */
function isPaired(trace: Trace, all: Gathering, communicator: number): boolean {
  const [from, to] = all.first.subarray(communicator + 1);
  const operations = all.operation.subarray(from, to);
  if (operations.includes(MIXED)) return false;
  const size = sizeOf(trace, communicator);
  const isWhole = all.members.subarray(from, to).every((members) => members === size);
  const isInOrder = all.firstExitNs.subarray(from, to).every((ns, i) => ns >= all.causeNs[from + i]);
  if (communicator === NONE) return isWhole && isInOrder;
  return isWhole || isInOrder || operations.some((operation) => operation !== operations[0]);
}

export function* findMeetings(trace: Trace, kinds: Uint8Array): Task<Meetings> {
  const all = emptyMeetings(trace);
  for (const lane of trace.lanes.keys()) {
    gather(trace, kinds, lane, all);
    yield lane / trace.lanes.length;
  }
  for (let communicator = NONE; communicator < trace.communicators.length; communicator++) {
    all.isPaired.push(isPaired(trace, all, communicator));
  }
  return all;
}
