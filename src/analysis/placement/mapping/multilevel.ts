import { anneal } from './anneal';
import { Bisector, type Tries } from './bisector';
import { fewPlacements, tryAll } from './exhaustive';
import { arcCount, cutWeight, type Graph } from './graph';
import type { Paths } from './layout';
import { type Plan, partition } from './partition';
import type { Search, Steps } from './search';
import { fewestParts, mapTopDown } from './topDown';

const QUICK: Plan = {
  tries: { directions: 3, coarsenings: 1, seeds: 1, vCycles: 0 },
  lookAhead: false,
  pairRounds: 0,
  freedom: 1,
};
/** The work that fresh starts may take, and annealing as much again. */
const BUDGET = { least: 200_000, perArc: 500, most: 60_000_000 };
const HEAT = 2.5;

/** Small graphs gain more from fresh starts than from care, and in huge ones care takes seconds. */
function fullPlan({ size }: Graph): Plan {
  const coarsenings = size <= 128 ? 2 : size <= 16_384 ? 6 : 2;
  const tries: Tries = { directions: 4, coarsenings, seeds: 2, vCycles: 1 };
  return { tries, lookAhead: true, pairRounds: 2, freedom: 1 };
}

/** By vertex: its core. `current` is the placement to beat. */
export function* mapMultilevel(
  search: Search,
  paths: Paths,
  graph: Graph,
  current: Int32Array,
  quick: boolean,
): Steps<Int32Array> {
  const { tree } = paths;
  if (!quick && fewPlacements(tree, graph.size)) return tryAll(paths, graph, current);
  const bisector = new Bisector(search, graph.size);
  const plan = quick ? QUICK : fullPlan(graph);
  const budget = quick ? 0 : Math.min(BUDGET.most, BUDGET.least + BUDGET.perArc * arcCount(graph));
  const firstRound = arcCount(graph) * Math.log2(graph.size) * (8 + 8 * plan.tries.coarsenings);
  search.expected = budget + Math.max(budget, firstRound);

  const packed = graph.size === tree.leaves.length;
  let best = current;
  let least = paths.cost(graph, current);
  let settled = false;
  for (let round = 0; round === 0 || (!settled && (search.work * (round + 1)) / round < budget); round++) {
    const coreOf = yield* mapTopDown(search, tree, graph, (piece, capacities) =>
      share(bisector, piece, capacities, plan, round > 0),
    );
    const cost = paths.cost(graph, coreOf);
    search.work += arcCount(graph) + 100 * graph.size + 10 * tree.parent.length;
    // Two searches that meet at one cost have most likely found a regular pattern's optimum.
    settled = packed && cost === least;
    if (cost < least) [best, least] = [coreOf, cost];
  }
  if (quick) return best;
  // Melting pays only if there is time to let every rank settle again.
  const work = settled ? budget / 8 : budget;
  const melted = yield* anneal(search, paths, graph, best, work >= 200 * arcCount(graph) ? HEAT : HEAT / 4, work);
  return yield* anneal(search, paths, graph, melted, HEAT / 10, work / 10);
}

/**
 * Packs the graph into the fewest parts. Where cores are spare, a full part may tear a group that two half-full ones
 * would hold whole, so `loosely` also tries more parts or evener ones.
 */
function* share(
  bisector: Bisector,
  graph: Graph,
  capacities: number[],
  plan: Plan,
  loosely: boolean,
): Steps<Int32Array> {
  const { search } = bisector;
  const fewest = fewestParts(capacities, graph.size);
  const packed = yield* partition(bisector, graph, capacities.slice(0, fewest), plan);
  const room = capacities.reduce((sum, capacity) => sum + capacity);
  if (!loosely || fewest === 1 || room === graph.size) return packed;
  const parts = Math.min(capacities.length, fewest + search.below(fewest + 1));
  const loose = yield* partition(bisector, graph, capacities.slice(0, parts), {
    ...plan,
    freedom: search.below(2) / 2,
  });
  return cutWeight(graph, loose) <= cutWeight(graph, packed) ? loose : packed;
}
