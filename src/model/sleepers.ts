import type { Trace } from './trace';

const LEAST_ASLEEP = 0.95;

/**
 * Whether a lane is a PPE thread that does little but sleep while its context runs. A Cell program has one for each
 * context, and they would crowd out the lanes that work.
 */
export function isSleeper({ cell, lanes, batches, names }: Trace, lane: number): boolean {
  const { kind, firstNs, lastNs } = lanes[lane];
  if (!cell || kind !== 'thread') return false;
  const { startNs, endNs, name } = batches[lane].spans;
  let asleepNs = 0;
  for (let span = 0; span < name.length; span++)
    if (names[name[span]].category === 'idle') asleepNs += endNs[span] - startNs[span];
  return asleepNs > LEAST_ASLEEP * (lastNs - firstNs);
}
