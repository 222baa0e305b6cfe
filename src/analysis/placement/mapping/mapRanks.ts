import type { Task } from '../../../model/task';
import type { Demand, Machine, PlacementMethod } from '../machine';
import { hopBytesOfEntries } from './cost';
import { demandGraph, ENTRIES_PER_SLICE, thinned } from './demandGraph';
import { pick } from './graph';
import { Paths } from './layout';
import { mapMultilevel } from './multilevel';
import { Search, type Steps } from './search';
import { Tree } from './tree';
import { mapTreeMatch } from './treeMatch';

export interface MappingOptions {
  method: PlacementMethod;
  /** By rank: its core now. No two are the same. */
  current: Int32Array;
  /** `quick` gives up a few percent of the gain for a fraction of the time. */
  effort?: 'quick' | 'full';
}

export const MAPPING_LIMITS = { cores: 262_144, entries: 2 ** 25 };

/** A smaller share of the cost is rounding, not gain. */
const LEAST_GAIN = 1e-12;

/** By rank: its core. It is `current` itself unless it has fewer hop-bytes. The same input gives the same result. */
export function* mapRanks(machine: Machine, demand: Demand, options: MappingOptions): Task<Int32Array> {
  checkInput(machine, demand, options.current);
  const search = new Search(demand.ranks);
  const steps = improve(search, machine, demand, options);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield search.progress();
  }
}

function checkInput({ leaves }: Machine, { ranks, bytes }: Demand, current: Int32Array): void {
  const refuse = (count: number, most: number, what: string): void => {
    if (count > most) throw new Error(`Placement takes at most ${most.toLocaleString('en')} ${what}, Strobe's limit.`);
  };
  refuse(leaves.length, MAPPING_LIMITS.cores, 'cores');
  refuse(bytes.length, MAPPING_LIMITS.entries, 'entries of a matrix');
  if (ranks > leaves.length) throw new Error(`${ranks} ranks do not fit on ${leaves.length} cores.`);
  if (current.length !== ranks || new Set(current.filter((core) => core >= 0 && core < leaves.length)).size !== ranks)
    throw new Error('The current placement does not give each rank a core of its own.');
}

function* improve(
  search: Search,
  machine: Machine,
  demand: Demand,
  { method, current, effort }: MappingOptions,
): Steps<Int32Array> {
  const { graph: whole, rankOf } = yield* demandGraph(demand);
  if (whole.size === 0) return current;
  const quick = effort === 'quick';
  const graph = yield* thinned(whole, partnersKept(whole.size, quick));
  const tree = new Tree(machine);
  const paths = new Paths(tree);
  yield;
  const coreOf = yield* method === 'treematch'
    ? mapTreeMatch(search, paths, graph, demand.ranks)
    : mapMultilevel(search, paths, graph, pick(current, rankOf), quick);
  const found = withSilentRanks(machine, rankOf, coreOf, current);
  let [before, after] = [0, 0];
  for (let from = 0; from < demand.bytes.length; from += ENTRIES_PER_SLICE) {
    const to = Math.min(demand.bytes.length, from + ENTRIES_PER_SLICE);
    before += hopBytesOfEntries(tree, demand, current, from, to);
    after += hopBytesOfEntries(tree, demand, found, from, to);
    yield;
  }
  return after < before * (1 - LEAST_GAIN) ? found : current;
}

/** How many of its heaviest partners a rank keeps in a dense matrix. It bounds the arcs by about 2^23. */
function partnersKept(ranks: number, quick: boolean): number {
  const wanted = quick ? Math.max(16, 2 ** 14 / ranks) : Math.max(64, 2 ** 17 / ranks);
  return Math.floor(Math.min(wanted, 2 ** 22 / ranks));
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
