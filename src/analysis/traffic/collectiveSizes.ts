/**
 * Tracers disagree on the bytes of a collective. Some note the caller's buffer (Extrae, EZTrace); others count it once
 * for each rank that it reaches (Score-P). Files do not say which, so the numbers themselves have to.
 */
import type { Family } from '../../model/collectiveAlgorithms';
import { COLLECTIVE_OPERATIONS } from '../../model/mpi';
import type { Trace } from '../../model/trace';

type Operation = (typeof COLLECTIVE_OPERATIONS)[number];

const VARIANTS: Partial<Record<Operation, Family>> = {
  gatherv: 'gather',
  scatterv: 'scatter',
  allgatherv: 'allgather',
  alltoallv: 'alltoall',
  alltoallw: 'alltoall',
  exscan: 'scan',
  reduce_scatter_block: 'reduce_scatter',
};

/** By operation. */
export const FAMILY_OF = COLLECTIVE_OPERATIONS.map((name) =>
  name === 'other' ? undefined : (VARIANTS[name] ?? (name as Family)),
);

/** By operation: whether its ranks may have blocks of different sizes. */
export const IS_VARYING = COLLECTIVE_OPERATIONS.map((name) => /[vw]$/.test(name));

export const isRooted = (family: Family): boolean =>
  family === 'bcast' || family === 'reduce' || family === 'gather' || family === 'scatter';

/** Counts are of items of at least this size, nearly always. */
const ITEM_BYTES = 4;

/**
 * A root of a broadcast or a reduction settles it, by noting more on one side than on the other, and so does an
 * allgather. Failing those, the bytes are taken to be counted for each rank if they all divide so.
 */
export function countsEachRank({ batches, communicators, rankCount }: Trace): boolean {
  let allDivide = true;
  for (const [lane, { collectives }] of batches.entries()) {
    const { operation, root, sentBytes, receivedBytes, communicator } = collectives;
    for (let row = 0; row < operation.length; row++) {
      const ranks = communicators[communicator[row]]?.ranks.length ?? rankCount;
      const sent = sentBytes[row];
      const received = receivedBytes[row];
      if (ranks < 2 || !(sent + received > 0)) continue;
      const name = COLLECTIVE_OPERATIONS[operation[row]];
      if (name === 'bcast' && root[row] === lane) return received > 0 && sent > received;
      if (name === 'reduce' && root[row] === lane && sent > 0) return received > sent;
      if ((name === 'bcast' || name === 'reduce') && root[row] === lane && ranks > 2) {
        // In place, a root notes one side alone.
        if ((sent + received) % (ranks - 1) !== 0 && (sent + received) % ranks !== 0) return false;
      }
      if (name === 'allgather' && sent > 0 && received === sent * ranks) return false;
      if (name !== 'allreduce' && name !== 'allgather' && name !== 'alltoall') continue;
      const divides = (by: number) => sent % (by * ITEM_BYTES) === 0;
      if (!divides(ranks) && !(ranks > 2 && divides(ranks - 1))) allDivide = false;
    }
  }
  return allDivide;
}

/** What one rank's record says of `Call.bytes`. It is never too large, so the largest among the ranks holds. */
export function blockBytes(
  operation: number,
  sent: number,
  received: number,
  isRoot: boolean,
  ranks: number,
  eachRank: boolean,
): number {
  switch (FAMILY_OF[operation]) {
    case 'bcast':
    case 'scatter':
      return isRoot ? 0 : received;
    case 'reduce':
    case 'gather':
      return isRoot ? 0 : sent;
    case 'reduce_scatter':
      return sent;
    case 'scan':
      return eachRank ? received / (COLLECTIVE_OPERATIONS[operation] === 'scan' ? ranks : ranks - 1) : sent;
    case 'alltoall':
      // Only the sum over its peers is known of a `v` variant, so it is spread evenly.
      return IS_VARYING[operation] ? sent / ranks : eachRank ? share(sent, ranks) : sent;
    case 'allgather':
      return sent === 0 && !IS_VARYING[operation] ? received / ranks : eachRank ? share(sent, ranks) : sent;
    case 'allreduce':
      return eachRank ? share(sent, ranks) : sent;
    default:
      return 0;
  }
}

/** A call that works in place leaves its own rank out of the count. */
const share = (bytes: number, ranks: number): number =>
  bytes % (ITEM_BYTES * ranks) !== 0 && bytes % (ITEM_BYTES * (ranks - 1)) === 0 ? bytes / (ranks - 1) : bytes / ranks;
