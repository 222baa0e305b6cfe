import { type Domains, domainsOf } from '../../model/clocks/domains';
import {
  ORDER_KINDS,
  OrderCounter,
  OrderList,
  type OrderSink,
  type Orders,
  type Tally,
} from '../../model/clocks/orders';
import { hasGpuWork } from '../../model/gpu';
import { stage, type Task } from '../../model/task';
import { LAUNCH, type Messages, ONE_SIDED, type Trace, WAKEUP } from '../../model/trace';
import { addCollectiveOrders } from './collectiveOrders';
import { addGpuOrders } from './gpuOrders';
import { addSegmentOrders } from './segmentOrders';

const MESSAGE = ORDER_KINDS.indexOf('message');

function addMessages({ sendNs, receiveNs, peer, kind }: Messages, lane: number, clockOf: Int32Array, list: OrderSink) {
  for (let row = 0; row < peer.length; row++) {
    // One clock stamps both ends of these.
    if (kind[row] === WAKEUP || kind[row] === ONE_SIDED) continue;
    // These are among the orders of GPUs.
    if (kind[row] === LAUNCH) continue;
    if (clockOf[peer[row]] === clockOf[lane] || Number.isNaN(receiveNs[row])) continue;
    list.cause(lane, sendNs[row]);
    list.effect(peer[row], receiveNs[row]);
    list.close(MESSAGE);
  }
}

const hasOrders = (trace: Trace, { count }: Domains): boolean => count > 1 || hasGpuWork(trace);

function* addOrders(trace: Trace, domains: Domains, list: OrderSink): Task<void> {
  for (const [lane, { sent }] of trace.batches.entries()) {
    addMessages(sent, lane, domains.clockOf, list);
    yield (0.5 * lane) / trace.lanes.length;
  }
  yield* stage(addCollectiveOrders(trace, list), 0.5, 0.8);
  yield* stage(addGpuOrders(trace, list), 0.8, 0.9);
  yield* stage(addSegmentOrders(trace, domains, list), 0.9, 1);
}

/** All that a trace says of the order of events on different hosts, ranks or GPUs. */
export function* findOrders(trace: Trace): Task<Orders> {
  const domains = domainsOf(trace, true);
  if (!hasOrders(trace, domains)) return new OrderList().finish();
  const messages = trace.batches.reduce((sum, { sent }) => sum + sent.peer.length, 0);
  const calls = trace.batches.reduce((sum, { collectives }) => sum + collectives.span.length, 0);
  const list = new OrderList(messages + (calls >> 1), 2 * (messages + calls));
  yield* addOrders(trace, domains, list);
  return list.finish();
}

/** The tallies of those orders. Every trace that the page opens is counted, so this holds nothing for a message. */
export function* countOrders(trace: Trace): Task<Tally[]> {
  const [domains, counter] = [domainsOf(trace, true), new OrderCounter()];
  if (hasOrders(trace, domains)) yield* addOrders(trace, domains, counter);
  return counter.tallies;
}
