/** For tests: runs a program on a network of any latency, so that the ideal run is known by running it again without. */
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import type { PlannedLane } from '../../model/sink';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace, type Recorder } from '../../testing/makeTrace';

export type Operation = 'barrier' | 'allreduce' | 'bcast' | 'reduce' | 'scan';

/** Each rank takes its steps in the order given, so no program can deadlock. */
export type Step =
  | { kind: 'work'; rank: number; ns: number }
  /** With `irecv`, the receiver works for `overlapNs` before it waits. */
  | { kind: 'send' | 'ssend' | 'irecv'; from: number; to: number; overlapNs?: number }
  /** Communicator 0 is the world, 1 has the even ranks, and 2 the odd ones. With `overlapNs` it does not block. */
  | { kind: 'collective'; operation: Operation; communicator?: number; root?: number; overlapNs?: number };

export const work = (rank: number, ns: number): Step => ({ kind: 'work', rank, ns });

export interface Network {
  latencyNs: number;
  /** By rank, what its clock is ahead. */
  skewNs?: number[];
}

export function simulate(rankCount: number, steps: Step[], { latencyNs, skewNs = [] }: Network): Trace {
  const all = Array.from({ length: rankCount }, (_, rank) => rank);
  const groups = [all, ...[0, 1].map((parity) => all.filter((rank) => rank % 2 === parity))];
  const now = all.map(() => 0);
  const record = ({ call, lane }: Recorder) => {
    const spend = (rank: number, text: string, untilNs: number, inside?: (startNs: number, endNs: number) => void) => {
      const [startNs, endNs] = [now[rank], Math.max(now[rank], untilNs)].map((ns) => ns + (skewNs[rank] ?? 0));
      call(rank, text, startNs, endNs, () => inside?.(startNs, endNs));
      now[rank] = Math.max(now[rank], untilNs);
    };
    for (const rank of all) lane(rank).touch(skewNs[rank] ?? 0);
    steps.forEach((step, tag) => {
      if (step.kind === 'work') {
        spend(step.rank, 'solve', now[step.rank] + step.ns);
        return;
      }
      if (step.kind === 'collective') {
        const { operation, communicator = 0, overlapNs } = step;
        const members = groups[communicator];
        const root = members[(step.root ?? 0) % members.length];
        const entered = [...now];
        for (const rank of members) {
          const awaited = {
            barrier: members,
            allreduce: members,
            bcast: [root],
            reduce: rank === root ? members : [],
            scan: members.filter((other) => other <= rank),
          }[operation];
          const untilNs = Math.max(entered[rank], ...awaited.map((other) => entered[other])) + latencyNs;
          if (overlapNs !== undefined) {
            spend(rank, `MPI_I${operation}`, 0);
            spend(rank, 'solve', now[rank] + overlapNs);
          }
          const text = overlapNs === undefined ? `MPI_${operation[0].toUpperCase()}${operation.slice(1)}` : 'MPI_Wait';
          spend(rank, text, untilNs, (_, endNs) => {
            lane(rank).collective(endNs, COLLECTIVE_OPERATIONS.indexOf(operation));
            lane(rank).describeCollective(endNs, communicator, root, 8, 8);
          });
        }
        return;
      }
      const { kind, from, to, overlapNs = 0 } = step;
      const arrivalNs = (kind === 'ssend' ? Math.max(now[from], now[to]) : now[from]) + latencyNs;
      const request = kind === 'irecv' ? tag : Number.NaN;
      spend(from, kind === 'ssend' ? 'MPI_Ssend' : 'MPI_Send', kind === 'ssend' ? arrivalNs : 0, (ns) =>
        lane(from).send(ns, to, 0, tag, 8, Number.NaN),
      );
      if (kind === 'irecv') {
        spend(to, 'MPI_Irecv', 0, (ns) => lane(to).post(ns, request));
        spend(to, 'solve', now[to] + overlapNs);
      }
      spend(to, kind === 'irecv' ? 'MPI_Wait' : 'MPI_Recv', arrivalNs, (_, ns) =>
        lane(to).receive(ns, from, 0, tag, 8, request),
      );
    });
  };
  return makeTrace(rankCount, record, {
    communicators: groups.map((ranks, i) => ({ name: `Group ${i}`, job: 0, ranks })),
  });
}

/** Each rank works only once the one before it has, and then all meet. */
export const pipeline = (ranks: number, workNs: number): Step[] => [
  ...Array.from({ length: ranks }, (_, rank): Step[] =>
    rank + 1 < ranks ? [work(rank, workNs), { kind: 'send', from: rank, to: rank + 1 }] : [work(rank, workNs)],
  ).flat(),
  { kind: 'collective', operation: 'barrier' },
];

/** All ranks work, and then meet. */
export const lockStep = (worksNs: number[]): Step[] => [
  ...worksNs.map((ns, rank) => work(rank, ns)),
  { kind: 'collective', operation: 'allreduce' },
];

export const repeated = (steps: Step[], count: number): Step[] => Array.from({ length: count }, () => steps).flat();

/**
 * Two ranks of two threads for 100 ns, as regions or as states. A rank runs serial code, then a parallel region in which
 * its worker has `workerNs` to do, and then is in MPI.
 */
export function hybridRun(as: 'regions' | 'states', workerNs: number): Trace {
  const rest = as === 'regions' ? ({ text: 'Outside MPI', category: 'compute' } as const) : undefined;
  const lanes = [0, 1].flatMap((rank): PlannedLane[] => [
    { key: `r${rank}`, name: `Rank ${rank}`, kind: 'rank', parent: NONE, clock: 0, rank, job: 0, rest },
    { key: `r${rank}t1`, name: 'Thread 1', kind: 'thread', parent: 2 * rank, clock: 0, rank, job: 0 },
  ]);
  const record = ({ call, lane, region, state }: Recorder) => {
    for (const [main, joinNs] of [
      [0, 90],
      [2, 70],
    ]) {
      for (const [thread, startNs, doneNs] of [
        [main, 0, joinNs - 10],
        [main + 1, 20, 20 + workerNs],
      ]) {
        lane(thread).touch(startNs);
        if (as === 'states') lane(thread).span(startNs, doneNs, state('Running', 'compute'));
        const waiting = as === 'states' ? state('Synchronization', 'wait') : region('!$omp barrier', 'wait');
        const barrier = () => lane(thread).span(doneNs, joinNs, waiting);
        call(thread, as === 'states' ? 'OpenMP parallel' : '!$omp parallel', 20, joinNs, barrier);
      }
      call(main, 'MPI_Barrier', joinNs, 100);
    }
  };
  return makeTrace(2, record, { lanes });
}
