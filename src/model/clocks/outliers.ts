/** One wrong stamp or wrong match moves a minimum, and would make good clocks look as if they drifted. */
import { NONE } from '../trace';
import type { Pair } from './orders';
import { BindingEnds, type Problem } from './problem';

export const MOST_OUTLIERS = 16;
/** Fewer delays between two clocks say nothing of what is usual. */
const FEWEST_DELAYS = 8;
/** An outlier lies this many times further below the short delays than those lie below the median. */
const GROSS = 10;

/** By step of the cycle, the delay of every order that leads from the same clock to the same other one. */
function delaysAlong(problem: Problem, cycle: Pair[]): number[][] {
  const { orders, clock, clockCount, dropped } = problem;
  const binding = new BindingEnds(problem, orders.ns);
  const stepTo = new Int32Array(clockCount).fill(NONE);
  for (const [step, { effect }] of cycle.entries()) stepTo[clock[effect]] = step;
  const delays = cycle.map((): number[] => []);
  for (let order = 0; order < orders.count; order++) {
    const start = orders.first[order];
    if (dropped[order] || (orders.first[order + 1] === start + 2 && stepTo[clock[start + 1]] === NONE)) continue;
    binding.read(order);
    for (let i = 0; i < binding.effects.count; i++) {
      const effect = binding.effects.ends[i];
      const step = stepTo[clock[effect]];
      const cause = step === NONE ? NONE : binding.causes.on(clock[cycle[step].cause]);
      if (cause !== NONE) delays[step].push(orders.ns[effect] - orders.ns[cause]);
    }
  }
  return delays;
}

/**
 * The pair to blame for a negative cycle, if one is grossly unlike the others between its clocks. Drift spreads the
 * delays evenly, so it has none. The pair must also explain a fair share of the cycle: a message may well be far faster
 * than all others.
 */
export function grossOutlier(problem: Problem, cycle: Pair[]): Pair | undefined {
  const { ns } = problem.orders;
  const delayOf = ({ cause, effect }: Pair) => ns[effect] - ns[cause];
  const missingNs = -cycle.reduce((sum, pair) => sum + delayOf(pair), 0);
  const gaps = delaysAlong(problem, cycle).map((delays, step) => {
    if (delays.length < FEWEST_DELAYS) return 0;
    const sorted = Float64Array.from(delays).sort();
    const shortNs = sorted[Math.min(MOST_OUTLIERS, sorted.length >> 2)];
    const gapNs = shortNs - delayOf(cycle[step]);
    return gapNs > GROSS * (sorted[sorted.length >> 1] - shortNs + 1) ? gapNs : 0;
  });
  const widest = gaps.reduce((a, b) => Math.max(a, b));
  return widest > 0 && widest * cycle.length >= missingNs ? cycle[gaps.indexOf(widest)] : undefined;
}
