import { domainsOf } from '../../model/clocks/domains';
import { ORDER_KINDS, OrderList, type Orders } from '../../model/clocks/orders';
import { hasGpuWork } from '../../model/gpu';
import { stage, type Task } from '../../model/task';
import { LAUNCH, type Messages, ONE_SIDED, type Trace, WAKEUP } from '../../model/trace';
import { addCollectiveOrders } from './collectiveOrders';
import { addGpuOrders } from './gpuOrders';
import { addSegmentOrders } from './segmentOrders';

const MESSAGE = ORDER_KINDS.indexOf('message');

function addMessages({ sendNs, receiveNs, peer, kind }: Messages, lane: number, clockOf: Int32Array, list: OrderList) {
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

/** All that a trace says of the order of events on different hosts, ranks or GPUs. */
export function* findOrders(trace: Trace): Task<Orders> {
  const { batches, lanes } = trace;
  const domains = domainsOf(trace, true);
  if (domains.count === 1 && !hasGpuWork(trace)) return new OrderList().finish();
  const messages = batches.reduce((sum, { sent }) => sum + sent.peer.length, 0);
  const calls = batches.reduce((sum, { collectives }) => sum + collectives.span.length, 0);
  const list = new OrderList(messages + (calls >> 1), 2 * (messages + calls));
  for (const [lane, { sent }] of batches.entries()) {
    addMessages(sent, lane, domains.clockOf, list);
    yield (0.5 * lane) / lanes.length;
  }
  yield* stage(addCollectiveOrders(trace, list), 0.5, 0.8);
  yield* stage(addGpuOrders(trace, list), 0.8, 0.9);
  yield* stage(addSegmentOrders(trace, domains, list), 0.9, 1);
  return list.finish();
}
