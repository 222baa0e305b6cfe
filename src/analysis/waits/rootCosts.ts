import { discard } from '../../model/columns';
import type { Task } from '../../model/task';
import { WAITS_PER_SLICE, type WaitLinks } from './waitLinks';
import { timeOfRows, type WaitTable } from './waitTable';

/** By row: the waiting that is charged to what the wait's cause did before it, and the part of it that others bore. */
export interface RootCosts {
  ns: Float64Array;
  passedOnNs: Float64Array;
}

/**
 * Hands the times of waits back to the delays that began them, from the last wait to the first. The sum stays the
 * same. A wait passes its share to a run of its cause's waits, in proportion to their lengths, so each costs O(1):
 * the rate per nanosecond changes at the two ends of the run.
 */
export function* rootCosts(table: WaitTable, links: WaitLinks, times: Float64Array): Task<RootCosts> {
  const { first, startNs, endNs, lane, causeLane, count } = table;
  const { order, from, to, passed } = links;
  const costs = { ns: new Float64Array(count), passedOnNs: new Float64Array(count) };
  const rateChange = new Float64Array(count);
  const rate = new Float64Array(first.length);
  const handBack = (last: number, least: number) => {
    for (let i = last; i >= least; i--) {
      const row = order[i];
      rate[lane[row]] += rateChange[row];
      const inheritedNs = Math.max(0, rate[lane[row]]) * (endNs[row] - startNs[row]);
      const allNs = times[row] + inheritedNs;
      costs.ns[row] = allNs * (1 - passed[row]);
      costs.passedOnNs[row] = inheritedNs * (1 - passed[row]);
      if (passed[row] === 0 || allNs === 0) continue;
      const change = (allNs * passed[row]) / timeOfRows(table, from[row], to[row]);
      rateChange[to[row] - 1] += change;
      if (from[row] > first[causeLane[row]]) rateChange[from[row] - 1] -= change;
    }
  };
  for (let end = count; end > 0; end -= WAITS_PER_SLICE) {
    handBack(end - 1, Math.max(0, end - WAITS_PER_SLICE));
    yield 1 - end / count;
  }
  discard(rateChange);
  return costs;
}
