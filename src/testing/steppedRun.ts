/** A ring of ranks that repeats one step, with the knobs that a comparison should notice. */
import { PlantedRun } from './plantedRun';
import { seededRandom } from './random';

export interface Steps {
  ranks?: number;
  iterations?: number;
  /** Of `solve` on a rank; `pack` takes 200 µs. */
  solveNs?(rank: number, iteration: number): number;
  /** The standard deviation of every piece of work, as a share of it. */
  noise?: number;
  seed?: number;
  /** More at the end of each iteration. */
  more?(run: PlantedRun, iteration: number): void;
}

export function steppedRun(steps: Steps = {}, stem = 'run'): Record<string, string> {
  const { ranks = 4, iterations = 30, solveNs = () => 800_000, noise = 0, seed = 0, more } = steps;
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const noisy = (ns: number) => Math.round(ns * Math.exp(noise * normal()));
  const run = new PlantedRun(ranks, { latencyNs: 1000 });
  run.workAll(() => 500_000, 'setUp');
  run.collective('barrier');
  for (let iteration = 0; iteration < iterations; iteration++) {
    run.workAll(() => noisy(200_000), 'pack');
    run.exchange();
    run.workAll((rank) => noisy(solveNs(rank, iteration)), 'solve');
    more?.(run, iteration);
    run.collective('allreduce');
  }
  run.finalize();
  return Object.fromEntries(Object.entries(run.files()).map(([name, text]) => [name.replace('planted', stem), text]));
}
