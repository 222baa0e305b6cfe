import type { Task } from '../../../model/task';
import type { Demand, Machine, PlacementMethod } from '../machine';
import { hopBytes } from './cost';
import { demandGraph, thinned } from './demandGraph';
import { mapMultilevel } from './multilevel';
import { Search, type Steps } from './search';
import { Tree } from './tree';

export interface MappingOptions {
  method: PlacementMethod;
  /** By rank: its core now. No two are the same. */
  current: Int32Array;
  /** `quick` gives up a few percent of the gain for a fraction of the time. */
  effort?: 'quick' | 'full';
}

/** By rank: its core. It is `current` itself unless it has fewer hop-bytes. The same input gives the same result. */
export function* mapRanks(machine: Machine, demand: Demand, options: MappingOptions): Task<Int32Array> {
  const steps = improve(machine, demand, options);
  for (let count = 0; ; count++) {
    const step = steps.next();
    if (step.done) return step.value;
    yield count / (count + 100);
  }
}

function* improve(machine: Machine, demand: Demand, { current, effort }: MappingOptions): Steps<Int32Array> {
  const { graph, rankOf } = yield* demandGraph(demand);
  if (graph.size === 0) return current;
  const search = new Search(graph.size);
  const coreOf = yield* mapMultilevel(search, new Tree(machine), yield* thinned(graph, 64), effort === 'quick');
  const found = withSilentRanks(machine, rankOf, coreOf, current);
  return hopBytes(machine, demand, found) < hopBytes(machine, demand, current) ? found : current;
}

/** A rank that talks to no other keeps its core if that is free, and else takes the first that is. */
function withSilentRanks(machine: Machine, rankOf: Int32Array, coreOf: Int32Array, current: Int32Array): Int32Array {
  const coreOfRank = new Int32Array(current.length).fill(-1);
  const taken = new Uint8Array(machine.leaves.length);
  const give = (rank: number, core: number): void => {
    coreOfRank[rank] = core;
    taken[core] = 1;
  };
  for (let vertex = 0; vertex < rankOf.length; vertex++) give(rankOf[vertex], coreOf[vertex]);
  for (let rank = 0; rank < current.length; rank++)
    if (coreOfRank[rank] < 0 && !taken[current[rank]]) give(rank, current[rank]);
  for (let rank = 0, core = 0; rank < current.length; rank++) {
    if (coreOfRank[rank] >= 0) continue;
    core = taken.indexOf(0, core);
    give(rank, core);
  }
  return coreOfRank;
}
