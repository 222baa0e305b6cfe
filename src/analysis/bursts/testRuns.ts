/** For tests: ranks that compute and meet, with counters read around each call. */
import type { Counter } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import type { Run } from '../iterations/testRuns';

export const MEETING_NS = 10;

/** A cycle takes a nanosecond. MPI spins at an IPC of 3, which no burst may count. */
export function countedRun(
  mode: Counter['mode'],
  iterations: number,
  ranks: [instructions: number, ipc: number][],
): Run {
  const periodNs = Math.max(...ranks.map(([instructions, ipc]) => instructions / ipc)) + MEETING_NS;
  const trace = makeTrace(ranks.length, ({ call, lane, sink }) => {
    const reading = sink.defineReading({
      counters: (['instructions', 'cycles'] as const).map((role) => ({ name: role, mode, role })),
    });
    ranks.forEach(([instructions, ipc], rank) => {
      let values = new Float64Array(2);
      const read = (ns: number, more: number[]) => {
        values = values.map((sum, i) => (mode === 'total' ? sum : 0) + more[i]);
        lane(rank).read(ns, reading, values, 2);
      };
      read(0, [0, 0]);
      const workNs = instructions / ipc;
      for (let i = 0; i < iterations; i++) {
        read(i * periodNs + workNs, [instructions, workNs]);
        call(rank, 'MPI_Allreduce', i * periodNs + workNs, (i + 1) * periodNs);
        read((i + 1) * periodNs, [3 * (periodNs - workNs), periodNs - workNs]);
      }
    });
  });
  return { trace, boundariesNs: Float64Array.from({ length: iterations + 1 }, (_, i) => i * periodNs) };
}
