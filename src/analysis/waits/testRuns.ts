/** For tests: seeded runs of any mix of steps. */
import { COLLECTIVE_PATTERNS, type PlantedOptions, PlantedRun } from '../../testing/plantedRun';
import { seededRandom } from '../../testing/random';

const CALLS = Object.keys(COLLECTIVE_PATTERNS) as (keyof typeof COLLECTIVE_PATTERNS)[];

export function randomRun(seed: number, options: PlantedOptions = {}, steps = 40): PlantedRun {
  const random = seededRandom(seed);
  const below = (count: number) => Math.floor(random() * count);
  const ranks = 3 + below(4);
  const run = new PlantedRun(ranks, { communicators: [[2, 0]], ...options });
  run.workAll(() => 1 + below(100));
  for (let step = 0; step < steps; step++) {
    const [kind, rank] = [below(8), below(ranks)];
    if (kind < 2) run.workAll(() => 1 + below(1000), `step${kind}`);
    else if (kind === 2) run.work(rank, 1 + below(5000), 'delay');
    else if (kind < 5) run.message(rank, (rank + 1 + below(ranks - 1)) % ranks, kind === 3 ? 'send' : 'ssend');
    else if (kind === 5) run.exchange();
    else run.collective(CALLS[below(CALLS.length)], below(2));
  }
  run.workAll(() => 1 + below(100));
  run.finalize();
  return run;
}
