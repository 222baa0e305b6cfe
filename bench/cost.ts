/** What a step of a probe costs. */
import { median } from '../src/analysis/iterations/robust';
import { formatSeconds } from './wallTime';

export interface Cost {
  seconds: number;
  /** Of all threads. */
  cpuSeconds: number;
}

export async function measured<T>(work: () => Promise<T>): Promise<[T, Cost]> {
  const [startMs, before] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, { seconds: (performance.now() - startMs) / 1000, cpuSeconds: (user + system) / 1e6 }];
}

export const medianCost = (costs: Cost[]): Cost => ({
  seconds: median(costs.map(({ seconds }) => seconds)),
  cpuSeconds: median(costs.map(({ cpuSeconds }) => cpuSeconds)),
});

export const describeCost = ({ seconds, cpuSeconds }: Cost): string =>
  `${formatSeconds(seconds)} (CPU ${formatSeconds(cpuSeconds)})`;
