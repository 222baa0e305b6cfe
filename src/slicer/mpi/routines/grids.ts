/** Cartesian topologies. Ranks are never reordered, as in Open MPI. */
import type { Communicator, Grid } from '../communicator';
import { CONSTANTS, PROC_NULL, UNDEFINED } from '../constants';
import { coordinatesOf, rankAt, shifted } from '../neighbours';
import type { Process } from '../process';
import { BLOCKS, type MpiRoutine, routine } from '../signature';
import { makeCommunicator, ofFirstRanks, split } from './communicators';

const TOPOLOGY_CODES = { grid: CONSTANTS.CART, graph: CONSTANTS.GRAPH, distributed: CONSTANTS.DIST_GRAPH };

const product = (values: number[]): number => values.reduce((total, value) => total * value, 1);

/** Open MPI's way: each prime factor, largest first, goes to the dimension that is smallest so far. */
function balancedDimensions(ranks: number, count: number): number[] {
  const factors: number[] = [];
  let rest = ranks;
  for (let factor = 2; factor * factor <= rest; factor++)
    for (; rest % factor === 0; rest /= factor) factors.push(factor);
  const dimensions = new Array<number>(count).fill(1);
  for (const factor of [rest, ...factors.reverse()]) {
    dimensions[dimensions.reduce((least, length, axis) => (length < dimensions[least] ? axis : least), 0)] *= factor;
  }
  return dimensions.sort((a, b) => b - a);
}

function createDimensions(process: Process, ranks: number, count: number, address: number): undefined {
  const given = [...process.ints(address, count)];
  const fixed = given.filter((length) => length !== 0);
  const rest = ranks / product(fixed);
  if (
    !Number.isInteger(rest) ||
    rest < 1 ||
    given.some((length) => length < 0) ||
    (fixed.length === count && rest > 1)
  ) {
    throw process.fault(`with dimensions ${given.join(' x ')}, which ${ranks} ranks cannot fill`);
  }
  const free = balancedDimensions(rest, count - fixed.length).reverse();
  process.setInts(
    address,
    given.map((length) => length || (free.pop() as number)),
  );
}

function gridOf(process: Process, handle: number): { communicator: Communicator; grid: Grid; member: number } {
  const communicator = process.communicator(handle);
  if (communicator.topology?.kind !== 'grid') throw process.fault('with a communicator that is not Cartesian');
  return { communicator, grid: communicator.topology, member: process.memberOf(communicator) };
}

export const GRID_ROUTINES: MpiRoutine[] = [
  routine('Dims_create', 'int count <>int[count]', createDimensions),
  routine('Topo_test', 'int >int', (process, handle, result) => {
    const { topology } = process.communicator(handle);
    return process.setInt(result, topology ? TOPOLOGY_CODES[topology.kind] : UNDEFINED);
  }),
  routine(
    'Cart_create',
    'int count <int[count] <int[count] int >int',
    (process, handle, count, lengths, wraps, _reorders, handleAt) => {
      const parent = process.communicator(handle);
      const dimensions = [...process.ints(lengths, count)];
      const grid: Grid = { kind: 'grid', dimensions, periodic: Array.from(process.ints(wraps, count), Boolean) };
      const terms = `for a grid of ${dimensions.join(' x ')}`;
      if (product(dimensions) > parent.size || dimensions.some((length) => length < 1)) {
        throw process.fault(`${terms}, on ${parent.size} ranks`);
      }
      return makeCommunicator(process, parent, handleAt, {
        ...ofFirstRanks(process, product(dimensions), () => grid),
        terms,
      });
    },
    BLOCKS,
  ),
  routine(
    'Cart_sub',
    'int <int[] >int',
    (process, handle, remains, handleAt) => {
      const { communicator, grid, member } = gridOf(process, handle);
      const flags = process.ints(remains, grid.dimensions.length);
      const kept = <Item>(items: Item[]) => items.filter((_, axis) => flags[axis] !== 0);
      const corner = rankAt(
        grid,
        coordinatesOf(grid, member).map((coordinate, axis) => (flags[axis] ? 0 : coordinate)),
      );
      const part: Grid = { kind: 'grid', dimensions: kept(grid.dimensions), periodic: kept(grid.periodic) };
      const terms = `to keep the dimensions (${kept([...flags.keys()]).join(', ')})`;
      return makeCommunicator(process, communicator, handleAt, { ...split(process, corner, member, part), terms });
    },
    BLOCKS,
  ),
  routine('Cart_map', 'int count <int[count] unused >int', (process, handle, count, lengths, _wraps, result) => {
    const member = process.memberOf(process.communicator(handle));
    return process.setInt(result, member < product([...process.ints(lengths, count)]) ? member : UNDEFINED);
  }),
  routine('Cartdim_get', 'int >int', (process, handle, count) =>
    process.setInt(count, gridOf(process, handle).grid.dimensions.length),
  ),
  routine('Cart_get', 'int int >int[] >int[] >int[]', (process, handle, room, lengths, wraps, coordinates) => {
    const { grid, member } = gridOf(process, handle);
    process.setInts(lengths, grid.dimensions, room);
    process.setInts(wraps, grid.periodic, room);
    return process.setInts(coordinates, coordinatesOf(grid, member), room);
  }),
  routine('Cart_coords', 'int int int >int[]', (process, handle, rank, room, coordinates) => {
    const { communicator, grid } = gridOf(process, handle);
    return process.setInts(coordinates, coordinatesOf(grid, process.checkRank(rank, communicator)), room);
  }),
  routine('Cart_rank', 'int <int[] >int', (process, handle, address, result) => {
    const { grid } = gridOf(process, handle);
    const coordinates = process.ints(address, grid.dimensions.length);
    const rank = rankAt(grid, coordinates);
    if (rank === PROC_NULL) throw process.fault(`with (${coordinates.join(', ')}), which is outside the grid`);
    return process.setInt(result, rank);
  }),
  routine('Cart_shift', 'int int int >int >int', (process, handle, axis, steps, source, destination) => {
    const { grid, member } = gridOf(process, handle);
    if (grid.dimensions[axis] === undefined)
      throw process.fault(`with direction ${axis}, which the grid does not have`);
    process.setInt(source, shifted(grid, member, axis, -steps));
    return process.setInt(destination, shifted(grid, member, axis, steps));
  }),
];
