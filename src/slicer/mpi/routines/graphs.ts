/** Graph topologies, whole and distributed. */
import { isWanted } from '../buffer';
import type { Communicator, Edges, Graph } from '../communicator';
import { UNWEIGHTED } from '../constants';
import type { Meeting } from '../meeting';
import type { Process } from '../process';
import { BLOCKS, type MpiRoutine, routine } from '../signature';
import { makeCommunicator, ofFirstRanks } from './communicators';

function edgesAt(process: Process, { size }: { size: number }, count: number, ranks: number, weights: number): Edges {
  return {
    ranks: Array.from(process.ints(ranks, count), (rank) => process.checkRank(rank, { size })),
    weights: weights === UNWEIGHTED ? undefined : [...process.ints(weights, count)],
  };
}

function graphOf(process: Process, handle: number, kind: Graph['kind']): Graph {
  const { topology } = process.communicator(handle);
  if (topology?.kind !== kind) throw process.fault('with a communicator that does not have that topology');
  return topology;
}

function ownEdges(process: Process, handle: number): [sources: Edges, destinations: Edges] {
  const { sources, destinations } = graphOf(process, handle, 'distributed');
  const member = process.memberOf(process.communicator(handle));
  return [sources[member], destinations[member]];
}

function neighboursOf(process: Process, handle: number, rank: number): number[] {
  return graphOf(process, handle, 'graph').sources[process.checkRank(rank, process.communicator(handle))].ranks;
}

function distribute<Wish>(
  process: Process,
  parent: Communicator,
  handleAt: number,
  wish: Wish,
  assemble: (wishes: Wish[]) => Omit<Graph, 'kind'>,
): boolean {
  const graph = ({ parts }: Meeting): Graph => ({
    kind: 'distributed',
    ...assemble(parts.map(({ joining }) => joining.wish as Wish)),
  });
  return makeCommunicator(process, parent, handleAt, { ...ofFirstRanks(process, parent.size, graph), wish });
}

/** From edges that any rank may have named. */
function sortEdges(lists: (Edges & { from: number[] })[]): Omit<Graph, 'kind'> {
  const empty = () => lists.map(({ weights }): Edges => ({ ranks: [], weights: weights && [] }));
  const [sources, destinations] = [empty(), empty()];
  const add = (edges: Edges, rank: number, weight = 1) => {
    edges.ranks.push(rank);
    edges.weights?.push(weight);
  };
  for (const { from, ranks, weights } of lists) {
    for (const [edge, target] of ranks.entries()) {
      add(sources[target], from[edge], weights?.[edge]);
      add(destinations[from[edge]], target, weights?.[edge]);
    }
  }
  return { sources, destinations };
}

export const GRAPH_ROUTINES: MpiRoutine[] = [
  routine(
    'Graph_create',
    'int count <int[count] <int[] int >int',
    (process, handle, size, endsAt, targets, _reorders, handleAt) => {
      const parent = process.communicator(handle);
      if (size < 0 || size > parent.size) throw process.fault(`for ${size} nodes, on ${parent.size} ranks`);
      const graph = (): Graph => {
        const ends = process.ints(endsAt, size);
        const edges = Array.from(ends, (end, node) => {
          const start = node > 0 ? ends[node - 1] : 0;
          return edgesAt(process, { size }, end - start, targets + 4 * start, UNWEIGHTED);
        });
        return { kind: 'graph', sources: edges, destinations: edges };
      };
      return makeCommunicator(process, parent, handleAt, {
        ...ofFirstRanks(process, size, graph),
        terms: `for ${size} nodes`,
      });
    },
    BLOCKS,
  ),
  routine('Graphdims_get', 'int >int >int', (process, handle, nodes, edges) => {
    const { sources } = graphOf(process, handle, 'graph');
    process.setInt(nodes, sources.length);
    return process.setInt(
      edges,
      sources.reduce((sum, { ranks }) => sum + ranks.length, 0),
    );
  }),
  routine('Graph_get', 'int int int >int[] >int[]', (process, handle, nodeRoom, edgeRoom, endsAt, targetsAt) => {
    const targets: number[] = [];
    const ends = graphOf(process, handle, 'graph').sources.map(({ ranks }) => targets.push(...ranks));
    process.setInts(endsAt, ends, nodeRoom);
    return process.setInts(targetsAt, targets, edgeRoom);
  }),
  routine('Graph_neighbors_count', 'int int >int', (process, handle, rank, count) =>
    process.setInt(count, neighboursOf(process, handle, rank).length),
  ),
  routine('Graph_neighbors', 'int int int >int[]', (process, handle, rank, room, ranks) =>
    process.setInts(ranks, neighboursOf(process, handle, rank), room),
  ),
  routine(
    'Dist_graph_create_adjacent',
    'int int <int[] <int[] int <int[] <int[] int int >int',
    (process, handle, inCount, from, inWeights, outCount, to, outWeights, _info, _reorders, handleAt) => {
      const parent = process.communicator(handle);
      const wish = [
        edgesAt(process, parent, inCount, from, inWeights),
        edgesAt(process, parent, outCount, to, outWeights),
      ];
      return distribute(process, parent, handleAt, wish, (wishes) => ({
        sources: wishes.map(([edges]) => edges),
        destinations: wishes.map(([, edges]) => edges),
      }));
    },
    BLOCKS,
  ),
  routine(
    'Dist_graph_create',
    'int count <int[count] <int[count] <int[] <int[] int int >int',
    (process, handle, count, sources, degreesAt, targets, weights, _info, _reorders, handleAt) => {
      const parent = process.communicator(handle);
      const degrees = process.ints(degreesAt, count);
      const total = degrees.reduce((sum, degree) => sum + process.checkCount(degree), 0);
      const edges = edgesAt(process, parent, total, targets, weights);
      const { ranks } = edgesAt(process, parent, count, sources, UNWEIGHTED);
      const from = ranks.flatMap((rank, i) => new Array<number>(degrees[i]).fill(rank));
      return distribute(process, parent, handleAt, { ...edges, from }, sortEdges);
    },
    BLOCKS,
  ),
  routine('Dist_graph_neighbors_count', 'int >int >int >int', (process, handle, inCount, outCount, isWeighted) => {
    const [sources, destinations] = ownEdges(process, handle);
    process.setInt(inCount, sources.ranks.length);
    process.setInt(outCount, destinations.ranks.length);
    return process.setInt(isWeighted, sources.weights !== undefined);
  }),
  routine('Dist_graph_neighbors', 'int int >int[] >int[] int >int[] >int[]', (process, handle, ...outputs) => {
    for (const [side, { ranks, weights }] of ownEdges(process, handle).entries()) {
      const [room, ranksAt, weightsAt] = outputs.slice(3 * side);
      process.setInts(ranksAt, ranks, room);
      if (weights && isWanted(weightsAt)) process.setInts(weightsAt, weights, room);
    }
    return undefined;
  }),
];
