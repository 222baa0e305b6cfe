/**
 * Swaps, on the true cost. They see what partitioning level by level cannot: leaves of unequal depth, and a cut that is
 * worth worsening for the sake of those below it.
 */
import type { Graph } from './graph';
import { Layout, type Paths } from './layout';
import type { Search, Steps } from './search';

const STAGES = 64;
/** What is left of the first temperature at the end. */
const COOLING = 0.15;
const MOST_PER_BATCH = 100_000;
const RANDOM_RANGE = 1 << 20;

/**
 * Simulated annealing, for about `work` arcs. A rank is offered a core beside one of its neighbours. `heat` is the first
 * temperature, in units of a typical edge. The result is the best state seen, so `coreOf` at worst.
 */
export function* anneal(
  search: Search,
  paths: Paths,
  graph: Graph,
  coreOf: Int32Array,
  heat: number,
  work: number,
): Steps<Int32Array> {
  const layout = new Layout(paths, graph, coreOf);
  const first = heat * typicalWeight(graph);
  let best = coreOf;
  let aboveBest = 0;
  for (let stage = 0; stage < STAGES; stage++) {
    const temperature = stage < STAGES - 4 ? first * COOLING ** (stage / STAGES) : 0;
    for (let left = work / STAGES; left > 0; left -= MOST_PER_BATCH) {
      aboveBest += trySwaps(search, paths, graph, layout, temperature, Math.ceil(Math.min(left, MOST_PER_BATCH)));
      if (search.due()) yield;
    }
    if (aboveBest >= 0) continue;
    best = layout.coreOf.slice();
    aboveBest = 0;
  }
  return best;
}

/**
 * For each rank the weight of the edge that carries a random byte, and of those the geometric mean: neither many light
 * edges nor one heavy pair sway it much.
 */
function typicalWeight(graph: Graph): number {
  const { size, start, weight } = graph;
  let logs = 0;
  let counted = 0;
  for (let vertex = 0; vertex < size; vertex += 1 + (size >> 8), counted++) {
    let sum = 1;
    let squares = 1;
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      sum += weight[arc];
      squares += weight[arc] * weight[arc];
    }
    logs += Math.log(squares / sum);
  }
  return Math.exp(logs / counted);
}

/** Gives the rise in cost. */
function trySwaps(
  search: Search,
  { tree }: Paths,
  graph: Graph,
  layout: Layout,
  temperature: number,
  work: number,
): number {
  const { size, start, neighbour } = graph;
  const { parent, leaves, firstCore, capacity } = tree;
  const { coreOf, vertexAt } = layout;
  let total = 0;
  search.work += work;
  for (let left = work; left > 0; left -= 4) {
    const vertex = search.below(size);
    const degree = start[vertex + 1] - start[vertex];
    const from = coreOf[vertex];
    const own = parent[leaves[from]];
    let near = parent[leaves[coreOf[neighbour[start[vertex] + search.below(degree)]]]];
    while (near > 0 && (capacity[near] === 1 || search.below(16) === 0)) near = parent[near];
    // Only a vertex whose children are all cores has nothing else to offer.
    if (near === own && near + capacity[near] === leaves[firstCore[near] + capacity[near] - 1]) continue;
    const to = firstCore[near] + search.below(capacity[near]);
    if (parent[leaves[to]] === own) continue;
    const rise = layout.rise(from, to);
    left -= degree + (vertexAt[to] < 0 ? 0 : start[vertexAt[to] + 1] - start[vertexAt[to]]);
    if (
      rise > 0 &&
      (rise > 12 * temperature || search.below(RANDOM_RANGE) >= RANDOM_RANGE * Math.exp(-rise / temperature))
    )
      continue;
    layout.swap(from, to);
    total += rise;
  }
  return total;
}
