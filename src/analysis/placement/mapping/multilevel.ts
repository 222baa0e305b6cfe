import { Bisector } from './bisector';
import type { Graph } from './graph';
import { partition } from './partition';
import type { Search, Steps } from './search';
import { fewestParts, mapTopDown } from './topDown';
import type { Tree } from './tree';

export function* mapMultilevel(search: Search, tree: Tree, graph: Graph, quick: boolean): Steps<Int32Array> {
  const bisector = new Bisector(search, graph.size);
  const tries = { directions: 4, coarsenings: quick ? 1 : 2, seeds: 2, vCycles: quick ? 0 : 1 };
  return yield* mapTopDown(search, tree, graph, (piece, capacities) =>
    partition(bisector, piece, capacities.slice(0, fewestParts(capacities, piece.size)), {
      tries,
      pairRounds: quick ? 0 : 2,
      freedom: 1,
    }),
  );
}
