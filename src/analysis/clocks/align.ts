import { type Alignment, alignmentOf, alignTrace } from '../../model/clocks/alignTrace';
import { type Domains, domainsOf } from '../../model/clocks/domains';
import { type Orders, tally, total } from '../../model/clocks/orders';
import { contradictsItself, type Problem, problemOf } from '../../model/clocks/problem';
import { type Solution, solveClocks } from '../../model/clocks/solve';
import type { Arena } from '../../model/columns';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { findOrders } from './findOrders';
import { strayGpus } from './gpuOrders';

export interface Solved extends Solution {
  problem: Problem;
  domains: Domains;
  /** Ranks of one node were out of order, so each was given a clock of its own. */
  byRank: boolean;
  /** Absent if no time changes. */
  alignment?: Alignment;
}

export function* solveTrace(trace: Trace, orders: Orders): Task<Solved> {
  const stray = strayGpus(trace, orders);
  const pose = (byRank: boolean) => {
    const domains = domainsOf(trace, byRank, stray);
    return { byRank, domains, problem: problemOf(orders, domains.clockOf, domains.count) };
  };
  const finish = (posed: ReturnType<typeof pose>, solution: Solution): Solved => {
    const alignment = solution.model === 'none' ? undefined : alignmentOf(trace, posed.domains, solution.corrections);
    return { ...posed, ...solution, alignment };
  };
  const byNode = pose(false);
  if (!contradictsItself(byNode.problem)) return finish(byNode, yield* solveClocks(byNode.problem));
  const byRank = pose(true);
  const solution = yield* solveClocks(byRank.problem);
  // If only outliers spoke against the nodes' clocks, those stand.
  byNode.problem.dropped.set(byRank.problem.dropped);
  if (solution.outliers.length === 0 || contradictsItself(byNode.problem)) return finish(byRank, solution);
  const again = yield* solveClocks(byNode.problem);
  return finish(byNode, { ...again, outliers: solution.outliers.concat(again.outliers) });
}

/** The trace on one clock. It is the very same object if it has no violation, or only outliers. */
export function* align(trace: Trace, arena: Arena): Task<Trace> {
  const orders = yield* stage(findOrders(trace), 0, 0.2);
  if (total(tally(orders, orders.ns), 'violations') === 0) return trace;
  const { alignment } = yield* stage(solveTrace(trace, orders), 0.2, 0.6);
  return alignment ? yield* stage(alignTrace(trace, alignment, arena), 0.6, 1) : trace;
}
