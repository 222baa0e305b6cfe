import { corrected } from '../../model/clocks/correction';
import { nameClocks } from '../../model/clocks/domains';
import { ORDER_KINDS, type Orders, type Pair, tally, total } from '../../model/clocks/orders';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Solved, solveTrace } from './align';
import { delayBins, eachPair, Shortest } from './delays';
import { countOrders, findOrders } from './findOrders';
import type { ClockPair, ClockRepair, ClockRow, Clocks } from './results';

const MOST_OUTLIERS_LISTED = 50;

function tieOf({ reference, anchors, bounds }: Solved, clock: number): ClockRow['tie'] {
  if (clock === reference) return 'reference';
  if (clock === anchors[clock]) return 'unconnected';
  return Number.isFinite(bounds.hi[clock] - bounds.lo[clock]) ? 'bounded' : 'one-sided';
}

function* repairOf(trace: Trace, orders: Orders): Task<ClockRepair> {
  const solved = yield* stage(solveTrace(trace, orders), 0, 0.6);
  const { model, byRank, reference, problem, corrections, bounds, outliers } = solved;
  const { clock, dropped } = problem;
  const { lane, ns } = orders;
  const newNs = solved.alignment ? corrected(corrections, clock, ns) : ns;
  const shiftNs = solved.alignment?.shiftNs ?? 0;
  const describe = ({ order, cause, effect }: Pair): ClockPair => ({
    kind: ORDER_KINDS[orders.kind[order]],
    causeLane: lane[cause],
    effectLane: lane[effect],
    recorded: { causeNs: ns[cause], effectNs: ns[effect] },
    aligned: { causeNs: newNs[cause] - shiftNs, effectNs: newNs[effect] - shiftNs },
  });
  const tightest = new Shortest(problem.clockCount);
  yield* eachPair(orders, newNs, (order, cause, effect) => {
    if (dropped[order] || clock[cause] === clock[effect]) return;
    tightest.offer(clock[cause], newNs[effect] - newNs[cause], order, cause, effect);
    tightest.offer(clock[effect], newNs[effect] - newNs[cause], order, cause, effect);
  });
  const clocks = nameClocks(trace, solved.domains).map((named, each): ClockRow => {
    const pair = tightest.of(each);
    const isLoose = each !== reference && each === solved.anchors[each];
    return {
      ...named,
      anchor: solved.anchors[each],
      tie: tieOf(solved, each),
      offsetNs: corrections[each].offsetNs,
      loNs: model === 'logical' ? Number.NaN : isLoose ? -Infinity : bounds.lo[each],
      hiNs: model === 'logical' ? Number.NaN : isLoose ? Infinity : bounds.hi[each],
      driftPpm: 1e6 * (corrections[each].rate - 1),
      largestShiftNs: solved.largestShiftNs?.[each] ?? 0,
      tightest: pair && describe(pair),
    };
  });
  const recorded = yield* delayBins(orders, ns, describe);
  return {
    model,
    byRank,
    reference,
    clocks,
    outliers: outliers.slice(0, MOST_OUTLIERS_LISTED).map(describe),
    outlierCount: outliers.length,
    violationsLeft: total(tally(orders, newNs), 'violations'),
    delays: { recorded, aligned: newNs === ns ? recorded : yield* delayBins(orders, newNs, describe) },
  };
}

/** Counts the violations of the whole trace, and with `repair` says what aligning would do. */
export function* clocks(trace: Trace, { repair }: { repair: boolean }): Task<Clocks> {
  const orders = repair ? yield* stage(findOrders(trace), 0, 0.3) : undefined;
  const tallies = orders ? tally(orders, orders.ns) : yield* countOrders(trace);
  return {
    pairs: total(tallies, 'pairs'),
    violations: total(tallies, 'violations'),
    byKind: Object.fromEntries(ORDER_KINDS.map((kind, i) => [kind, tallies[i]])) as Clocks['byKind'],
    repair: orders?.count ? yield* stage(repairOf(trace, orders), 0.3, 1) : undefined,
  };
}
