/** Who is next to whom in a topology. */
import type { Communicator, Grid } from './communicator';
import { PROC_NULL } from './constants';
import type { Process } from './process';

/** Ranks are in row-major order, in Fortran too. */
export function coordinatesOf({ dimensions }: Grid, rank: number): number[] {
  const coordinates = dimensions.map(() => 0);
  for (let axis = dimensions.length - 1, rest = rank; axis >= 0; axis--) {
    coordinates[axis] = rest % dimensions[axis];
    rest = Math.floor(rest / dimensions[axis]);
  }
  return coordinates;
}

/** `PROC_NULL` beyond an edge that does not wrap round. */
export function rankAt({ dimensions, periodic }: Grid, coordinates: ArrayLike<number>): number {
  let rank = 0;
  for (const [axis, length] of dimensions.entries()) {
    const wrapped = ((coordinates[axis] % length) + length) % length;
    if (wrapped !== coordinates[axis] && !periodic[axis]) return PROC_NULL;
    rank = rank * length + wrapped;
  }
  return rank;
}

export function shifted(grid: Grid, rank: number, axis: number, steps: number): number {
  const coordinates = coordinatesOf(grid, rank);
  coordinates[axis] += steps;
  return rankAt(grid, coordinates);
}

export interface Neighbourhood {
  sources: number[];
  destinations: number[];
  /** Which of its blocks a source means for this rank, by the source's place in `sources`. */
  blockFrom(slot: number): number;
}

export function neighbourhoodOf(process: Process, communicator: Communicator): Neighbourhood {
  const { topology } = communicator;
  const member = process.memberOf(communicator);
  if (!topology) throw process.fault('with a communicator that has no topology');
  if (topology.kind === 'grid') {
    const sources = topology.dimensions.flatMap((_, axis) =>
      [-1, 1].map((step) => shifted(topology, member, axis, step)),
    );
    return { sources, destinations: sources, blockFrom: (slot) => slot ^ 1 };
  }
  const sources = topology.sources[member].ranks;
  // Parallel edges pair up in order, and slots are asked for in order.
  const lastBlock = new Map<number, number>();
  return {
    sources,
    destinations: topology.destinations[member].ranks,
    blockFrom(slot) {
      const source = sources[slot];
      const block = topology.destinations[source].ranks.indexOf(member, (lastBlock.get(source) ?? -1) + 1);
      if (block < 0) throw process.fault(`on a graph in which rank ${source} has no edge to it`);
      lastBlock.set(source, block);
      return block;
    },
  };
}
