/** Wait states and POP's factors measure the same lost time in two ways, so they are found together. */
import { isFrameworkRun } from '../../model/gpu';
import { stage } from '../../model/task';
import { findInefficiency } from './efficiency/findInefficiency';
import { withoutRepeats } from './efficiency/repeats';
import type { Finder } from './finder';
import { findWaits } from './waits/findWaits';

export const findLosses: Finder = function* (inquiry, earlier) {
  if (isFrameworkRun(inquiry.trace)) return [];
  const losses = yield* stage(findInefficiency(inquiry), 0, 0.5);
  const transferRanges = losses.flatMap(({ finding, ranges }) => (finding.id === 'transfer' ? ranges : []));
  const waiting = yield* stage(findWaits(inquiry, earlier, transferRanges), 0.5, 1);
  return [...waiting, ...withoutRepeats(losses, [...earlier, ...waiting])];
};
