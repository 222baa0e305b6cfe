/** TCP segments between traced hosts: one leaves a host before it reaches another. */
import { sortBy } from '../../model/clocks/buckets';
import type { Domains } from '../../model/clocks/domains';
import { ORDER_KINDS, type OrderSink } from '../../model/clocks/orders';
import type { Task } from '../../model/task';
import { type EventClass, NONE, type Trace } from '../../model/trace';

const SEGMENT = ORDER_KINDS.indexOf('segment');

const LEAVES = /(^|:)(inet_sock_local_out|net_dev_queue)$/;
const ARRIVES = /(^|:)(inet_sock_local_in|net_?if_receive_skb)$/;
const KEY_FIELDS = ['seq', 'ack_seq', 'flags'];

/** The columns of `KEY_FIELDS`, once for each variant of the header (IPv4, IPv6) that has them. */
function keyColumns({ name, fields }: EventClass): number[][] {
  if (!LEAVES.test(name) && !ARRIVES.test(name)) return [];
  return fields
    .filter((field) => /(^|\.)seq$/.test(field.name))
    .map(({ name }) => KEY_FIELDS.map((key) => fields.findIndex((field) => field.name === name.slice(0, -3) + key)))
    .filter((columns) => !columns.includes(NONE));
}

interface Sightings {
  lane: number[];
  ns: number[];
  leaves: boolean[];
  sequence: number[];
  /** The acknowledged number and the flags. */
  rest: number[];
}

function* listSightings({ eventClasses, batches }: Trace): Task<Sightings> {
  const seen: Sightings = { lane: [], ns: [], leaves: [], sequence: [], rest: [] };
  const variants = eventClasses.map(keyColumns);
  for (const [lane, { events }] of batches.entries()) {
    for (const { eventClass, timeNs, fields } of events) {
      for (const columns of variants[eventClass]) {
        const leaves = LEAVES.test(eventClasses[eventClass].name);
        const [sequence, acknowledged, flags] = columns.map((column) => fields[column]);
        for (let row = 0; row < timeNs.length; row++) {
          const rest = acknowledged[row] * 2 ** 16 + flags[row];
          if (Number.isNaN(sequence[row] + rest)) continue;
          seen.lane.push(lane);
          seen.ns.push(timeNs[row]);
          seen.leaves.push(leaves);
          seen.sequence.push(sequence[row]);
          seen.rest.push(rest);
        }
        yield lane / batches.length;
      }
    }
  }
  return seen;
}

/**
 * A key comes again with each retransmission and each hop, so only a host's first sighting of it counts. The host that
 * sends it without having received it is its source; with several such, the key is of no use.
 */
export function* addSegmentOrders(trace: Trace, { count, clockOf }: Domains, list: OrderSink): Task<void> {
  const { lane, ns, leaves, sequence, rest } = yield* listSightings(trace);
  const sorted = Int32Array.from(ns.keys());
  for (const values of [ns, rest, sequence]) {
    sortBy(sorted, values);
    yield 1;
  }
  const lastKeyOf = new Int32Array(count).fill(NONE);
  const firsts = new Int32Array(count);
  for (let at = 0; at < sorted.length; ) {
    const key = sorted[at];
    let hosts = 0;
    let sources = 0;
    for (; at < sorted.length && sequence[sorted[at]] === sequence[key] && rest[sorted[at]] === rest[key]; at++) {
      const clock = clockOf[lane[sorted[at]]];
      if (lastKeyOf[clock] === key) continue;
      lastKeyOf[clock] = key;
      firsts[hosts++] = sorted[at];
      if (leaves[sorted[at]]) sources++;
    }
    if (sources !== 1) continue;
    for (let i = 0; i < hosts; i++) if (leaves[firsts[i]]) list.cause(lane[firsts[i]], ns[firsts[i]]);
    for (let i = 0; i < hosts; i++) if (!leaves[firsts[i]]) list.effect(lane[firsts[i]], ns[firsts[i]]);
    list.close(SEGMENT);
  }
}
