import { describe, expect, test } from 'vitest';
import { Arena } from '../../model/columns';
import { collectiveOperation } from '../../model/mpi';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { align } from './align';
import { clocks } from './clocks';
import { findOrders } from './findOrders';

/** Each order as `lanes of causes>lanes of effects`. */
function listed(trace: Trace): string[] {
  const { count, first, firstEffect, lane } = runToEnd(findOrders(trace));
  const lanes = (from: number, to: number) => lane.slice(from, to).sort().join('');
  return Array.from(
    { length: count },
    (_, i) => `${lanes(first[i], firstEffect[i])}>${lanes(firstEffect[i], first[i + 1])}`,
  );
}

describe('collectives', () => {
  /** `calls` is by rank. A name that ends in 0 moves no bytes. The root is rank 1. */
  const run = (calls: (rank: number) => string[]) =>
    makeTrace(3, ({ call, lane }) => {
      for (const rank of [0, 1, 2]) {
        calls(rank).forEach((word, i) => {
          const name = `MPI_${word.replace('0', '')}`;
          call(rank, name, 10 * i, 10 * i + 5, () => {
            lane(rank).collective(10 * i, collectiveOperation(name));
            lane(rank).describeCollective(
              10 * i,
              0,
              /Bcast|Reduce/.test(name) ? 1 : NONE,
              word.endsWith('0') ? 0 : 8,
              0,
            );
          });
        });
        lane(rank).touch(1000);
      }
    });

  test('order calls by what they wait for', () => {
    const trace = run(() => ['Barrier0', 'Allreduce', 'Bcast', 'Reduce', 'Scan']);
    expect(listed(trace)).toEqual(['012>012', '012>012', '1>02', '02>1', '0>12', '1>2']);
  });

  test('that need not wait give nothing', () => {
    expect(listed(run(() => ['Allreduce0', 'Alltoallv', 'Iallreduce', 'Ibarrier']))).toEqual([]);
  });

  test('count if the tracer records no sizes at all', () => {
    expect(listed(run(() => ['Allreduce0']))).toEqual(['012>012']);
  });

  test('are not paired if a cut may have numbered them differently', () => {
    expect(listed(run((rank) => ['Allreduce', 'Barrier', 'Allreduce'].slice(rank === 0 ? 1 : 0)))).toEqual([]);
    expect(listed(run((rank) => ['Allreduce', 'Allreduce'].slice(rank === 0 ? 1 : 0)))).toEqual([]);
    expect(listed(run((rank) => ['Allreduce', 'Barrier'].slice(0, rank === 0 ? 1 : 2)))).toEqual(['012>012', '12>12']);
  });
});

describe('TCP segments', () => {
  type Sighting = [host: number, event: string, ns: number, sequence: number];
  const PLAIN = ['seq', 'ack_seq', 'flags'];
  const NESTED = ['ipv4', 'ipv6'].flatMap((ip) =>
    PLAIN.map((name) => `network_header.${ip}.transport_header.tcp.${name}`),
  );

  function hosts(...sightings: Sighting[]): Trace {
    const lanes = [0, 1, 2].map((clock) => ({
      key: `c${clock}`,
      name: 'CPU 0',
      kind: 'cpu' as const,
      parent: NONE,
      clock,
      rank: NONE,
      job: 0,
    }));
    const trace = makeTrace(
      0,
      ({ sink, lane }) => {
        for (const [host, name, ns, sequence] of sightings) {
          const names = name.startsWith('inet') ? PLAIN : NESTED;
          const reading = sink.defineReading({
            event: { name, fields: names.map((field) => ({ name: field, type: 'number' })) },
          });
          const values = Float64Array.of(Number.NaN, Number.NaN, Number.NaN, sequence, 2 ** 32 - 1, 16).slice(
            -names.length,
          );
          lane(host).read(ns, reading, values, names.length);
        }
      },
      { lanes },
    );
    return { ...trace, hosts: ['alpha', 'beta', 'gamma'] };
  }

  test('pair the first send with the first receive, by either kind of event', () => {
    const trace = hosts(
      [0, 'inet_sock_local_out', 0, 1],
      [0, 'inet_sock_local_out', 700, 1],
      [0, 'net_if_receive_skb', 900, 2],
      [1, 'inet_sock_local_in', 5010, 1],
      [1, 'inet_sock_local_in', 5710, 1],
      [1, 'net_dev_queue', 5880, 2],
    );
    const { pairs, violations, repair } = runToEnd(clocks(trace, { repair: true }));
    expect([pairs, violations]).toEqual([2, 1]);
    expect(repair?.clocks).toMatchObject([
      { name: 'alpha', tie: 'reference' },
      { name: 'beta', tie: 'bounded', loNs: -5010, hiNs: -4980 },
      { name: 'gamma', tie: 'unconnected' },
    ]);
    const losses = [
      { lane: 0, startNs: 800, endNs: 850 },
      { lane: 1, startNs: 5010, endNs: 5020 },
    ].map((loss) => ({ ...loss, events: 1, packets: 0 }));
    const aligned = runToEnd(align({ ...trace, losses }, new Arena(false)));
    expect(aligned.batches[1].events.flatMap(({ timeNs }) => [...timeNs])).toEqual([15, 715, 885]);
    expect(aligned.batches[1].events[0].fields).toBe(trace.batches[1].events[0].fields);
    expect(aligned.losses?.map(({ startNs }) => startNs)).toEqual([15, 800]);
    expect(aligned.durationNs).toBe(900);
  });

  test('come from the host that did not forward them, and never from loopback', () => {
    const trace = hosts(
      [0, 'net_if_receive_skb', 10, 1],
      [0, 'net_dev_queue', 20, 1],
      [1, 'net_dev_queue', 500, 1],
      [1, 'net_dev_queue', 600, 2],
      [1, 'net_if_receive_skb', 610, 2],
      [2, 'net_if_receive_skb', 5, 1],
    );
    expect(listed(trace)).toEqual(['1>02']);
  });
});
