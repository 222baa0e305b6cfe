/** The messages of one collective call, as each algorithm has one rank send them. Ranks count from the root. */
import type { Algorithm, Family } from '../../model/collectiveAlgorithms';

export interface Call {
  ranks: number;
  /** What one rank contributes or is given; for a reduction, the whole vector. */
  bytes: number;
  /** The sum of that over `count` ranks from `first` on, around the end. Ranks differ only in a `v` variant. */
  blocks(first: number, count: number): number;
}

/** `bytes` is the sum over the messages. */
export type Send = (to: number, bytes: number, messages?: number) => void;

export type Sends = (rank: number, call: Call, send: Send) => void;

const lowBit = (n: number): number => n & -n;
const highBit = (n: number): number => (n === 0 ? 0 : 1 << (31 - Math.clz32(n)));
export const isPowerOfTwo = (n: number): boolean => lowBit(n) === n;

/** The ranks under `rank`, with itself, in the binomial tree in which each subtree is a run of ranks. */
const subtree = (rank: number, ranks: number): number => Math.min(lowBit(rank), ranks - rank);

const fromRoot: Sends = (rank, call, send) => {
  if (rank === 0) for (let to = 1; to < call.ranks; to++) send(to, call.blocks(to, 1));
};

const toRoot: Sends = (rank, call, send) => {
  if (rank > 0) send(0, call.blocks(rank, 1));
};

const throughRoot: Sends = (rank, call, send) => (rank === 0 ? fromRoot : toRoot)(rank, call, send);

/**
 * The algorithms that pair ranks by their bits first fold the surplus over a power of two: of the first ranks, each
 * even one hands its part to the next and sits out. Those who go on are renumbered, and `exchange` is called for each
 * of their partners, with the distance between them and their number.
 */
function folded(
  rank: number,
  ranks: number,
  fold: (partner: number, sitsOut: boolean) => void,
  exchange: (partner: number, distance: number, active: number) => void,
): void {
  const active = highBit(ranks);
  const surplus = ranks - active;
  if (rank < 2 * surplus) {
    fold(rank ^ 1, rank % 2 === 0);
    if (rank % 2 === 0) return;
  }
  const own = rank < 2 * surplus ? rank >> 1 : rank - surplus;
  for (let distance = 1; distance < active; distance *= 2) {
    const other = own ^ distance;
    exchange(other < surplus ? 2 * other + 1 : other + surplus, distance, active);
  }
}

const recursiveDoubling: Sends = (rank, { ranks, bytes }, send) => {
  const whole = (to: number) => send(to, bytes);
  folded(rank, ranks, whole, whole);
};

const bruckAllgather: Sends = (rank, { ranks, blocks }, send) => {
  for (let d = 1; d < ranks; d *= 2) send((rank - d + ranks) % ranks, blocks(rank, Math.min(d, ranks - d)));
};

export const SENDS: { [Of in Family]: Record<Algorithm<Of>, Sends> } = {
  barrier: {
    bruck(rank, { ranks }, send) {
      for (let d = 1; d < ranks; d *= 2) send((rank + d) % ranks, 0);
    },
    'recursive-doubling'(rank, { ranks }, send) {
      // Here it is the last ranks that sit out.
      const active = highBit(ranks);
      if ((rank ^ active) < ranks) send(rank ^ active, 0);
      if (rank < active) for (let d = 1; d < active; d *= 2) send(rank ^ d, 0);
    },
    linear: throughRoot,
  },
  bcast: {
    binomial(rank, { ranks, bytes }, send) {
      for (let d = Math.max(1, 2 * highBit(rank)); rank + d < ranks; d *= 2) send(rank + d, bytes);
    },
    'binary-tree'(rank, { ranks, bytes }, send) {
      const width = highBit(rank + 1);
      for (const to of [rank + width, rank + 2 * width]) if (to < ranks) send(to, bytes);
    },
    pipeline(rank, { ranks, bytes }, send) {
      if (rank + 1 < ranks) send(rank + 1, bytes);
    },
    linear: fromRoot,
  },
  reduce: {
    binomial(rank, { bytes }, send) {
      if (rank > 0) send(rank - lowBit(rank), bytes);
    },
    'binary-tree'(rank, { bytes }, send) {
      const above = highBit(rank + 1) / 2;
      if (rank > 0) send(above - 1 + ((rank + 1) % above), bytes);
    },
    pipeline(rank, { bytes }, send) {
      if (rank > 0) send(rank - 1, bytes);
    },
    linear: toRoot,
  },
  allreduce: {
    'recursive-doubling': recursiveDoubling,
    // A reduce-scatter by halving, and an allgather back over the same pairs. Here it is the odd rank of a folded pair
    // that sits out: the two swap halves, it sends the half that it has reduced, and it gets the result.
    rabenseifner(rank, { ranks, bytes }, send) {
      const swapped = (each: number) => (each < 2 * (ranks - highBit(ranks)) ? each ^ 1 : each);
      folded(
        swapped(rank),
        ranks,
        (to, sitsOut) => send(swapped(to), sitsOut ? bytes : 1.5 * bytes, 2),
        (to, distance) => send(swapped(to), bytes / distance, 2),
      );
    },
    ring: (rank, { ranks, bytes }, send) =>
      send((rank + 1) % ranks, (2 * (ranks - 1) * bytes) / ranks, 2 * (ranks - 1)),
    linear: throughRoot,
  },
  gather: {
    binomial(rank, { ranks, blocks }, send) {
      if (rank > 0) send(rank - lowBit(rank), blocks(rank, subtree(rank, ranks)));
    },
    linear: toRoot,
  },
  scatter: {
    binomial(rank, { ranks, blocks }, send) {
      const reach = rank === 0 ? ranks : subtree(rank, ranks);
      for (let d = 1; d < reach; d *= 2) send(rank + d, blocks(rank + d, subtree(rank + d, ranks)));
    },
    linear: fromRoot,
  },
  allgather: {
    bruck: bruckAllgather,
    // As in Open MPI, it gives way to Bruck's algorithm unless the ranks are a power of two.
    'recursive-doubling'(rank, call, send) {
      if (!isPowerOfTwo(call.ranks)) bruckAllgather(rank, call, send);
      else for (let d = 1; d < call.ranks; d *= 2) send(rank ^ d, call.blocks(rank & -d, d));
    },
    ring: (rank, { ranks, blocks }, send) => send((rank + 1) % ranks, blocks((rank + 2) % ranks, ranks - 1), ranks - 1),
    linear(rank, call, send) {
      toRoot(rank, call, send);
      if (rank === 0) for (let to = 1; to < call.ranks; to++) send(to, call.blocks(0, call.ranks));
    },
  },
  alltoall: {
    pairwise(rank, { ranks, blocks }, send) {
      const bytes = blocks(rank, 1);
      for (let to = 0; to < ranks; to++) if (to !== rank) send(to, bytes);
    },
    // Step d forwards the blocks whose distance to go has that bit.
    bruck(rank, { ranks, bytes }, send) {
      for (let d = 1; d < ranks; d *= 2) {
        const count = Math.floor(ranks / (2 * d)) * d + Math.max(0, (ranks % (2 * d)) - d);
        send((rank + d) % ranks, count * bytes);
      }
    },
  },
  reduce_scatter: {
    'recursive-halving': (rank, { ranks, bytes }, send) =>
      folded(
        rank,
        ranks,
        (to, sitsOut) => send(to, sitsOut ? bytes : bytes / ranks),
        (to, distance, active) => send(to, (bytes * distance) / active),
      ),
    ring: (rank, { ranks, bytes }, send) => send((rank + 1) % ranks, ((ranks - 1) * bytes) / ranks, ranks - 1),
  },
  scan: {
    linear(rank, { ranks, bytes }, send) {
      if (rank + 1 < ranks) send(rank + 1, bytes);
    },
    'recursive-doubling'(rank, { ranks, bytes }, send) {
      for (let d = 1; d < ranks; d *= 2) if ((rank ^ d) < ranks) send(rank ^ d, bytes);
    },
  },
};

/**
 * The algorithm that a library is likely to pick: one of few steps for short messages, and one that moves few bytes for
 * long ones. It follows the trend of Open MPI's rules, which have many more cases and differ between releases.
 */
export function likelyAlgorithm(family: Family, isVarying: boolean, ranks: number, bytes: number): Algorithm {
  switch (family) {
    case 'barrier':
      return isPowerOfTwo(ranks) ? 'recursive-doubling' : 'bruck';
    case 'bcast':
    case 'reduce':
      return bytes < 32_768 ? 'binomial' : 'binary-tree';
    case 'allreduce':
      return bytes < 8192 ? 'recursive-doubling' : 'rabenseifner';
    case 'gather':
    case 'scatter':
      return isVarying || bytes >= 32_768 ? 'linear' : 'binomial';
    case 'allgather':
      if (bytes * ranks >= 524_288) return 'ring';
      return isPowerOfTwo(ranks) && !isVarying ? 'recursive-doubling' : 'bruck';
    case 'alltoall':
      return !isVarying && ranks > 12 && bytes < 200 ? 'bruck' : 'pairwise';
    case 'reduce_scatter':
      return bytes < 262_144 ? 'recursive-halving' : 'ring';
    case 'scan':
      return 'linear';
  }
}
