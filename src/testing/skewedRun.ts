/** A simulated MPI run, written as OTF2 by clocks that are wrong in any way wanted. */
import { COLLECTIVE_OPERATIONS } from '../model/mpi';
import { otf2Files } from './otf2/archive';
import { jittered, seededRandom } from './random';

const COLLECTIVES = ['barrier', 'allreduce', 'bcast', 'reduce', 'scan'] as const;

export type SimulatedCollective = (typeof COLLECTIVES)[number];

export interface SkewedRun {
  seed: number;
  ranks: number;
  iterations: number;
  /** In each iteration a rank computes, sends to the ranks this far on round a ring, receives, and joins a collective. */
  strides: number[];
  /** Taken in turn. */
  collectives: SimulatedCollective[];
  /** By default 1. */
  ranksPerNode?: number;
  /** What a rank's clock shows at a true time. It must not run backwards. */
  clock(rank: number, ns: number): number;
}

export const COMPUTE_NS = 1e6;
export const LEAST_LATENCY_NS = 2000;
const CALL_NS = 500;
/** Far enough from 0 for any clock to be behind. */
const START_NS = 1e10;

const CALLS = [
  'compute',
  'MPI_Send',
  'MPI_Recv',
  ...COLLECTIVES.map((name) => `MPI_${name[0].toUpperCase()}${name.slice(1)}`),
];
const [COMPUTE, SEND, RECEIVE, FIRST_COLLECTIVE] = CALLS.keys();

/** By rank, when the last of those has entered whom it must wait for. */
function releases(collective: SimulatedCollective, entries: number[], root: number): number[] {
  const last = entries.reduce((a, b) => Math.max(a, b));
  let soFar = 0;
  return entries.map((own, rank) => {
    soFar = Math.max(soFar, own);
    if (collective === 'bcast') return Math.max(own, entries[root]);
    if (collective === 'reduce') return rank === root ? last : own;
    return collective === 'scan' ? soFar : last;
  });
}

/** By rank, for each call in turn: its region, its true end, and its peer or root. It starts as the one before ends. */
function simulate({ seed, ranks, iterations, strides, collectives }: SkewedRun): number[][] {
  const random = seededRandom(seed);
  const latency = () => Math.round(LEAST_LATENCY_NS * (1 - 2 * Math.log(1 - random())));
  const calls = Array.from({ length: ranks }, (): number[] => []);
  let now = calls.map(() => START_NS);
  const step = (region: number, endOf: (ns: number, rank: number) => number, peerOf = (_: number) => 0) => {
    now = now.map(endOf);
    for (const [rank, ns] of now.entries()) calls[rank].push(region, ns, peerOf(rank));
  };
  const along = (stride: number) => (rank: number) => (((rank + stride) % ranks) + ranks) % ranks;
  for (let iteration = 0; iteration < iterations; iteration++) {
    step(COMPUTE, (ns) => ns + jittered(random, COMPUTE_NS, 0.02));
    const sentAt = strides.map((stride) => {
      const before = now;
      step(SEND, (ns) => ns + CALL_NS, along(stride));
      return before;
    });
    for (const [i, stride] of strides.entries()) {
      const source = along(-stride);
      step(RECEIVE, (ns, rank) => Math.max(ns + CALL_NS, sentAt[i][source(rank)] + latency()), source);
    }
    if (collectives.length === 0) continue;
    const [collective, root] = [collectives[iteration % collectives.length], Math.floor(random() * ranks)];
    const released = releases(collective, now, root);
    step(
      FIRST_COLLECTIVE + COLLECTIVES.indexOf(collective),
      (_, rank) => released[rank] + latency(),
      () => root,
    );
  }
  step(COMPUTE, (ns) => ns + COMPUTE_NS);
  return calls;
}

/** `clock` is given the time since the run began. */
export function skewedRunFiles(run: SkewedRun): Iterable<[string, Uint8Array]> {
  const calls = simulate(run);
  const locations = calls.map((_, rank) => ({ node: `node${Math.floor(rank / (run.ranksPerNode ?? 1))}` }));
  return otf2Files({ locations, regions: CALLS }, (events, rank) => {
    const stamp = (ns: number) => START_NS + Math.round(run.clock(rank, ns - START_NS));
    for (let at = 0, start = stamp(START_NS); at < calls[rank].length; at += 3) {
      const [region, end, peer] = [calls[rank][at], stamp(calls[rank][at + 1]), calls[rank][at + 2]];
      events.enter(start, region);
      if (region === SEND) events.send(start, { peer });
      else if (region === RECEIVE) events.receive(end, { peer });
      else if (region !== COMPUTE) {
        const operation = COLLECTIVE_OPERATIONS.indexOf(COLLECTIVES[region - FIRST_COLLECTIVE]);
        events.collective(start, end, { operation, root: peer, sentBytes: 8, receivedBytes: 8 });
      }
      events.leave(end, region);
      start = end;
    }
  });
}
