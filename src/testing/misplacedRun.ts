/** Runs whose ranks talk in pairs (0 and 1, 2 and 3, …), on nodes that may or may not keep the pairs together. */
import type { PlannedLane } from '../model/sink';
import { NONE, type Trace } from '../model/trace';
import { makeTrace } from './makeTrace';

export interface PairedRun {
  /** By rank. */
  hosts: string[];
  /** Of each message. */
  bytes?: number;
  /** How much of each step of 1 ms a rank spends on its exchange. */
  exchangeNs?: (rank: number) => number;
  threads?: number;
}

export const ROUND_ROBIN = ['a', 'b', 'a', 'b', 'a', 'b', 'a', 'b'];
export const IN_BLOCKS = ROUND_ROBIN.toSorted();

const STEPS = 10;
const STEP_NS = 1e6;

export function pairedRun({ hosts, bytes = 1e5, exchangeNs = () => 5e5, threads = 1 }: PairedRun): Trace {
  const lanes: PlannedLane[] = [];
  const laneOf: number[] = [];
  const add = (lane: Omit<PlannedLane, 'key' | 'job' | 'clock'>) =>
    lanes.push({ ...lane, key: `l${lanes.length}`, job: 0, clock: 0 }) - 1;
  for (const host of new Set(hosts)) {
    const parent = add({ name: host, kind: 'node', parent: NONE, rank: NONE });
    for (const rank of hosts.keys()) {
      if (hosts[rank] !== host) continue;
      laneOf[rank] = add({
        name: `Rank ${rank}`,
        kind: 'rank',
        parent,
        rank,
        rest: { text: 'Work', category: 'compute' },
      });
      for (let i = 1; i < threads; i++) add({ name: `Thread ${i}`, kind: 'thread', parent: laneOf[rank], rank });
    }
  }
  return makeTrace(
    hosts.length,
    ({ call, lane }) => {
      for (const [rank, own] of laneOf.entries()) {
        for (let step = 1; step <= STEPS; step++) {
          const [startNs, endNs] = [step * STEP_NS - exchangeNs(rank), step * STEP_NS];
          if (step === 1) call(own, 'main', 0, 1);
          call(own, 'MPI_Sendrecv', startNs, endNs, () =>
            lane(own).message(startNs, startNs, endNs, laneOf[rank ^ 1], 0, bytes),
          );
        }
      }
    },
    { lanes },
  );
}

/** As the monitoring library writes it. `coreOf` gives -1 for a rank that was not bound. */
export function pairedMonitorFile(hosts: string[], cores = 4, coreOf = (_: number) => -1): string {
  const seats = hosts.map((host, rank) => `H\t${rank}\t${host}\t${cores}\t${coreOf(rank)}`);
  const pairs = hosts.map((_, rank) => `E\t${rank}\t${rank ^ 1}\t1000000 bytes\t10 msgs sent`);
  return ['# STROBE MONITOR 1', `D\tMPI_COMM_WORLD\tprocs: ${[...hosts.keys()]}`, ...seats, ...pairs, '# END', ''].join(
    '\n',
  );
}
