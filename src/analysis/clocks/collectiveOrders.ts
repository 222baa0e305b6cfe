/** What a blocking collective says of the order of its calls. Exits are never taken to be simultaneous. */
import { buckets } from '../../model/clocks/buckets';
import { ORDER_KINDS, type OrderSink } from '../../model/clocks/orders';
import { ownerOf } from '../../model/lanes';
import { bareName, COLLECTIVE_OPERATIONS } from '../../model/mpi';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { needsAllRanks } from '../gpu/lateRanks';

const COLLECTIVE = ORDER_KINDS.indexOf('collective');
const BARRIER = COLLECTIVE_OPERATIONS.indexOf('barrier');

type Shape = 'all' | 'fromRoot' | 'toRoot' | 'scan';

/** In the `v` forms any two ranks may exchange nothing, and then need not wait for each other. */
const SHAPES: Partial<Record<(typeof COLLECTIVE_OPERATIONS)[number], Shape>> = {
  barrier: 'all',
  allreduce: 'all',
  allgather: 'all',
  alltoall: 'all',
  reduce_scatter_block: 'all',
  bcast: 'fromRoot',
  scatter: 'fromRoot',
  reduce: 'toRoot',
  gather: 'toRoot',
  scan: 'scan',
  exscan: 'scan',
};

/** All ranks' parts in the collectives of communicators that have several members. */
interface Calls {
  /** Numbers the collectives through all communicators, from `firstInstance` for each. */
  instance: Int32Array;
  firstInstance: Int32Array;
  lane: Int32Array;
  /** NaN if the call does not block, or that end of it was not recorded. */
  entryNs: Float64Array;
  exitNs: Float64Array;
  /** By instance. The operation is `MIXED` if the members disagree. */
  operation: Int32Array;
  root: Int32Array;
  hasBytes: Uint8Array;
}

const MIXED = -2;
/** A kernel's name need not tell its operation. */
const KERNEL = -3;
const ALLREDUCE = COLLECTIVE_OPERATIONS.indexOf('allreduce');

function emptyCalls({ batches, communicators }: Trace): Calls {
  const firstInstance = new Int32Array(communicators.length + 1);
  let count = 0;
  for (const { collectives } of batches) {
    const { communicator, instance } = collectives;
    for (let row = 0; row < instance.length; row++) {
      if (!(communicators[communicator[row]]?.ranks.length > 1) || !(instance[row] >= 0)) continue;
      firstInstance[communicator[row] + 1] = Math.max(firstInstance[communicator[row] + 1], instance[row] + 1);
      count++;
    }
  }
  // No communicator has more collectives than there are calls, whatever a damaged file says.
  for (let i = 0; i < communicators.length; i++)
    firstInstance[i + 1] = firstInstance[i] + (firstInstance[i + 1] > count ? 0 : firstInstance[i + 1]);
  const instances = firstInstance[communicators.length];
  return {
    instance: new Int32Array(count).fill(instances),
    firstInstance,
    lane: new Int32Array(count),
    entryNs: new Float64Array(count).fill(Number.NaN),
    exitNs: new Float64Array(count).fill(Number.NaN),
    operation: new Int32Array(instances).fill(NONE),
    root: new Int32Array(instances).fill(NONE),
    hasBytes: new Uint8Array(instances),
  };
}

/** Fills `calls` from `from` on, and returns where it stopped. `blocking` is by name: the operation that it waits for. */
function listCalls(trace: Trace, lane: number, blocking: Int32Array, calls: Calls, from: number): number {
  const { collectives, spans } = trace.batches[lane];
  const { lastNs } = trace.lanes[lane];
  let call = from;
  for (let row = 0; row < collectives.span.length; row++) {
    const communicator = collectives.communicator[row];
    if (communicator === NONE || collectives.instance[row] < 0) continue;
    const instance = calls.firstInstance[communicator] + collectives.instance[row];
    if (instance >= calls.firstInstance[communicator + 1]) continue;
    const span = collectives.span[row];
    const isKernel = span !== NONE && blocking[spans.name[span]] === KERNEL;
    const ordersAll = isKernel && needsAllRanks(collectives.operation[row]);
    // A GPU's reduce-scatter has blocks of one size, and so orders its ranks as an all-reduce does.
    const operation =
      ordersAll && !SHAPES[COLLECTIVE_OPERATIONS[collectives.operation[row]]] ? ALLREDUCE : collectives.operation[row];
    const known = calls.operation[instance];
    calls.operation[instance] = known === NONE || known === operation ? operation : MIXED;
    if (collectives.root[row] !== NONE) calls.root[instance] = collectives.root[row];
    if (collectives.sentBytes[row] + collectives.receivedBytes[row] > 0) calls.hasBytes[instance] = 1;
    calls.instance[call] = instance;
    calls.lane[call] = lane;
    if (ordersAll || (span !== NONE && blocking[spans.name[span]] === operation)) {
      calls.entryNs[call] = spans.startNs[span];
      // A call that was never left ends with its lane.
      if (isKernel || spans.endNs[span] < lastNs) calls.exitNs[call] = spans.endNs[span];
    }
    call++;
  }
  return call;
}

/**
 * Whether the n-th collective is the same one on all members. In a trace that starts in the middle of a run it may not
 * be: the operations then disagree, or, if there is only one, some members have more calls than others.
 */
function isNumberedAlike(operations: Int32Array, callCount: number, members: number): boolean {
  if (operations.includes(MIXED)) return false;
  return callCount === members * operations.length || operations.some((operation) => operation !== operations[0]);
}

class CollectiveOrders {
  constructor(
    private readonly trace: Trace,
    private readonly calls: Calls,
    private readonly list: OrderSink,
  ) {}

  /** `members` are calls. `places` is by world rank: its place in the communicator. */
  add(shape: Shape, members: Int32Array, root: number, places: () => Map<number, number>): void {
    const { lanes } = this.trace;
    const { lane } = this.calls;
    if (shape === 'all') this.order(members, members);
    else if (shape === 'scan') {
      const place = places();
      const placeOf = (call: number) => place.get(lanes[lane[call]].rank) ?? 0;
      this.scan(members.sort((a, b) => placeOf(a) - placeOf(b)));
    } else {
      const at =
        root === NONE ? NONE : members.findIndex((call) => ownerOf(lanes, lane[call]) === ownerOf(lanes, root));
      if (at === NONE) return;
      [members[0], members[at]] = [members[at], members[0]];
      if (shape === 'fromRoot') this.order(members.subarray(0, 1), members.subarray(1));
      else this.order(members.subarray(1), members.subarray(0, 1));
    }
  }

  /** Every entry before all later ranks' exits, by halves: n log n ends and not n². */
  private scan(members: Int32Array): void {
    if (members.length < 2) return;
    const [lower, upper] = [members.subarray(0, members.length >> 1), members.subarray(members.length >> 1)];
    this.order(lower, upper);
    this.scan(lower);
    this.scan(upper);
  }

  private order(entering: Int32Array, leaving: Int32Array): void {
    const { list } = this;
    const { lane, entryNs, exitNs } = this.calls;
    for (const call of entering) if (!Number.isNaN(entryNs[call])) list.cause(lane[call], entryNs[call]);
    for (const call of leaving) if (!Number.isNaN(exitNs[call])) list.effect(lane[call], exitNs[call]);
    list.close(COLLECTIVE);
  }
}

export function* addCollectiveOrders(trace: Trace, list: OrderSink): Task<void> {
  const calls = emptyCalls(trace);
  const { firstInstance, operation, hasBytes } = calls;
  if (operation.length === 0) return;
  const blocking = Int32Array.from(trace.names, ({ text, partial, role }) =>
    partial ? NONE : role === 'kernel' ? KERNEL : (COLLECTIVE_OPERATIONS as readonly string[]).indexOf(bareName(text)),
  );
  for (let lane = 0, call = 0; lane < trace.lanes.length; lane++) {
    call = listCalls(trace, lane, blocking, calls, call);
    yield (0.5 * lane) / trace.lanes.length;
  }
  // A collective of no bytes need not wait. But some tracers record no sizes at all.
  const knowsBytes = hasBytes.includes(1);
  const { first, rows } = buckets(calls.instance, operation.length + 1);
  const orders = new CollectiveOrders(trace, calls, list);
  for (const [communicator, { ranks }] of trace.communicators.entries()) {
    const [from, to] = firstInstance.subarray(communicator);
    if (!isNumberedAlike(operation.subarray(from, to), first[to] - first[from], ranks.length)) continue;
    let known: Map<number, number> | undefined;
    const places = () => (known ??= new Map(ranks.map((rank, place) => [rank, place])));
    for (let instance = from; instance < to; instance++) {
      const shape = SHAPES[COLLECTIVE_OPERATIONS[operation[instance]]];
      if (!shape || (knowsBytes && !hasBytes[instance] && operation[instance] !== BARRIER)) continue;
      orders.add(shape, rows.subarray(first[instance], first[instance + 1]), calls.root[instance], places);
      if (instance % 16 === 0) yield 0.5 + (0.5 * instance) / operation.length;
    }
  }
}
