import { arcCount, type Graph } from './graph';
import type { Search } from './search';

export interface Matching {
  groupOf: Int32Array;
  groups: number;
}

/**
 * Pairs vertices in random order, each with the free neighbour that has most weight for its load. No pair has more than
 * `mostLoad`, and none crosses the cut `side`.
 */
export function matchHeavyEdges(search: Search, graph: Graph, mostLoad: number, side?: Int32Array): Matching {
  const { size, start, neighbour, weight, load } = graph;
  const groupOf = new Int32Array(size).fill(-1);
  const order = search.shuffled(size);
  // Spokes of one hub, and vertices with no edge, would never merge: those left over pair up by their strongest tie.
  const waiting = new Int32Array(size + 1).fill(-1);
  let groups = 0;
  for (let i = 0; i < size; i++) {
    const vertex = order[i];
    if (groupOf[vertex] >= 0) continue;
    const room = mostLoad - load[vertex];
    let mate = -1;
    let best = 0;
    let hub = size;
    let strongest = 0;
    for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++) {
      const other = neighbour[arc];
      if (weight[arc] > strongest) {
        strongest = weight[arc];
        hub = other;
      }
      if (groupOf[other] >= 0 || load[other] > room || (side !== undefined && side[other] !== side[vertex])) continue;
      const rating = Math.ceil(weight[arc] / load[other]);
      if (rating > best || (rating === best && order[other] < order[mate])) {
        best = rating;
        mate = other;
      }
    }
    if (mate < 0 && (hub === size || start[hub + 1] - start[hub] > 4 * (start[vertex + 1] - start[vertex]))) {
      const other = waiting[hub];
      if (other >= 0 && load[other] <= room && (side === undefined || side[other] === side[vertex])) {
        groupOf[vertex] = groupOf[other];
        waiting[hub] = -1;
        continue;
      }
      waiting[hub] = vertex;
    }
    if (mate >= 0) groupOf[mate] = groups;
    groupOf[vertex] = groups++;
  }
  search.work += arcCount(graph) + 4 * size;
  return { groupOf, groups };
}
