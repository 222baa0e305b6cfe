/** What ties a GPU's clock to that of its host: work starts after its launch, and some calls return only after work. */
import { earliestEffect, latestCause, ORDER_KINDS, type OrderSink, type Orders } from '../../model/clocks/orders';
import { gpuKey } from '../../model/gpu';
import { firstAtLeast, stableOrder } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { allGpus, type Gpu } from '../gpu/gpus';

const LAUNCH = ORDER_KINDS.indexOf('launch');
const SYNC = ORDER_KINDS.indexOf('sync');

/** The driver stages such a copy, so even an asynchronous call returns only when it is done. */
const TO_PAGEABLE_MEMORY = /Device -> Pageable/;
const WAITS_FOR_GPU = /(Device|Ctx)Synchronize/;

function addLaunches({ batches }: Trace, { work }: Gpu, blocksCall: boolean[], list: OrderSink): void {
  const { lane, startNs, endNs, launchLane, launchSpan, launchNs } = work;
  for (let i = 0; i < lane.length; i++) {
    if (launchLane[i] === NONE) continue;
    list.cause(launchLane[i], launchNs[i]);
    list.effect(lane[i], startNs[i]);
    list.close(LAUNCH);
    if (!blocksCall[work.name[i]] || launchSpan[i] === NONE) continue;
    list.cause(lane[i], endNs[i]);
    list.effect(launchLane[i], batches[launchLane[i]].spans.endNs[launchSpan[i]]);
    list.close(SYNC);
  }
}

/** A thread that waits for the whole GPU goes on only after all that it has launched. */
function addWaits({ batches }: Trace, { work }: Gpu, thread: number, waits: boolean[], list: OrderSink): void {
  const { spans } = batches[thread];
  if (!spans.name.some((name) => waits[name])) return;
  const order = stableOrder(work.launchNs.map((ns, i) => (work.launchLane[i] === thread ? ns : Infinity)));
  const launchesNs = Float64Array.from(order, (i) => (work.launchLane[i] === thread ? work.launchNs[i] : Infinity));
  const lastToEnd = order.slice();
  for (let i = 1; i < order.length; i++) {
    if (work.endNs[lastToEnd[i - 1]] > work.endNs[order[i]]) lastToEnd[i] = lastToEnd[i - 1];
  }
  for (let span = 0; span < spans.name.length; span++) {
    const launched = waits[spans.name[span]] ? firstAtLeast(launchesNs, spans.startNs[span]) : 0;
    if (launched === 0) continue;
    list.cause(work.lane[lastToEnd[launched - 1]], work.endNs[lastToEnd[launched - 1]]);
    list.effect(thread, spans.endNs[span]);
    list.close(SYNC);
  }
}

export function* addGpuOrders(trace: Trace, list: OrderSink): Task<void> {
  const gpus = yield* stage(allGpus(trace), 0, 0.5);
  if (gpus.length === 0) return;
  const blocksCall = trace.names.map(({ role, text }) => role === 'copy' && TO_PAGEABLE_MEMORY.test(text));
  const waits = trace.names.map(({ role, text }) => role === 'runtime' && WAITS_FOR_GPU.test(text));
  for (const [done, gpu] of gpus.entries()) {
    addLaunches(trace, gpu, blocksCall, list);
    // A call does not say which of several GPUs it waits for.
    const isAlone = gpus[done - 1]?.owner !== gpu.owner && gpus[done + 1]?.owner !== gpu.owner;
    for (const thread of isAlone ? gpu.threads : []) addWaits(trace, gpu, thread, waits, list);
    yield 0.5 + (0.5 * done) / gpus.length;
  }
}

/** The keys of the GPUs that are out of order with their hosts, and so have clocks of their own. */
export function strayGpus({ lanes }: Trace, orders: Orders): Set<string> {
  const { count, kind, lane, ns } = orders;
  const streams = new Set<number>();
  for (let order = 0; order < count; order++) {
    if (kind[order] !== LAUNCH && kind[order] !== SYNC) continue;
    const cause = latestCause(orders, ns, order);
    const effect = earliestEffect(orders, ns, order);
    if (ns[effect] < ns[cause]) streams.add(lane[kind[order] === LAUNCH ? effect : cause]);
  }
  return new Set(Array.from(streams, (stream) => gpuKey(lanes[stream])));
}
