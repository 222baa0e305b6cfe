/** TreeMatch (Jeannot, Mercier and Tessier). */
import { arcCount, contract, emptyGraph, type Graph, pick, sequence, sortByGroup } from './graph';
import { formGroups, partitionGreedily } from './grouping';
import type { Paths } from './layout';
import type { Search, Steps } from './search';
import { fewestParts, mapTopDown } from './topDown';
import type { Tree } from './tree';

/** By vertex: its core. `ranks` counts the silent ranks too, which the graph lacks. */
export function* mapTreeMatch(search: Search, paths: Paths, graph: Graph, ranks: number): Steps<Int32Array> {
  const { tree } = paths;
  search.expected = 100 * arcCount(graph);
  const arity = evenArity(tree);
  if (!arity || ranks < tree.leaves.length)
    return yield* mapTopDown(search, tree, graph, (piece, capacities) =>
      partitionGreedily(search, piece, capacities.slice(0, fewestParts(capacities, piece.size))),
    );
  const whole = padded(graph, ranks);
  const plain = (yield* bottomUp(search, whole, arity)).subarray(0, graph.size);
  const narrow = arity.flatMap(splitLevel);
  if (narrow.length === arity.length) return plain;
  const split = (yield* bottomUp(search, whole, narrow)).subarray(0, graph.size);
  return paths.cost(graph, split) < paths.cost(graph, plain) ? split : plain;
}

/** From the root down and without levels of one child, if all vertices of a depth have equally many children. */
function evenArity({ parent, depth, capacity }: Tree): number[] | undefined {
  const held: number[] = [];
  for (let vertex = 0; vertex < parent.length; vertex++) {
    held[depth[vertex]] ??= capacity[vertex];
    if (held[depth[vertex]] !== capacity[vertex]) return undefined;
  }
  return held.map((cores, level) => cores / (held[level + 1] ?? 1)).filter((children) => children > 1);
}

/** Levels of 2 at the bottom, then of 3, and what is left on top. */
function splitLevel(arity: number): number[] {
  const factor = [2, 3].find((factor) => arity > factor && arity % factor === 0);
  return factor ? [...splitLevel(arity / factor), factor] : [arity];
}

function padded(graph: Graph, size: number): Graph {
  const { start, load } = emptyGraph(size, 0);
  start.fill(arcCount(graph)).set(graph.start);
  return { ...graph, size, start, load };
}

/** Groups the vertices for the lowest level, places the groups on the levels above, and reads off the leaves. */
function* bottomUp(search: Search, graph: Graph, arity: number[]): Steps<Int32Array> {
  if (arity.length <= 1) return sequence(graph.size);
  const width = arity[arity.length - 1];
  const groups = graph.size / width;
  const groupOf = yield* formGroups(search, graph, width);
  yield;
  const placeOfGroup = yield* bottomUp(search, contract(graph, groupOf, groups), arity.slice(0, -1));
  const { members } = sortByGroup(pick(placeOfGroup, groupOf), groups);
  const coreOf = new Int32Array(graph.size);
  for (let core = 0; core < members.length; core++) coreOf[members[core]] = core;
  return coreOf;
}
