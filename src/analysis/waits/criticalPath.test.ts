import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { readTrace } from '../../testing/openHere';
import { PlantedRun } from '../../testing/plantedRun';
import { seededRandom } from '../../testing/random';
import { criticalPath } from './criticalPath';
import { pathPieces } from './pathPieces';
import { regionText } from './results';
import { randomRun } from './testRuns';
import { waitMarks } from './waitMarks';
import { waits } from './waits';

const SEEDS = Array.from({ length: 12 }, (_, seed) => seed);
const sum = (items: { ns: number }[]) => items.reduce((all, { ns }) => all + ns, 0);

function expectJoined(trace: Trace): void {
  const { startNs, endNs } = runToEnd(pathPieces(trace));
  expect([...startNs, trace.durationNs]).toEqual([0, ...endNs]);
  expect(startNs.every((ns, piece) => ns < endNs[piece])).toBe(true);
  const { regions, lanes, lengthNs } = runToEnd(criticalPath(trace, { scope: {} }));
  expect([sum(regions), sum(lanes), lengthNs]).toEqual([trace.durationNs, trace.durationNs, trace.durationNs]);
}

test.each(SEEDS)('the pieces join, overlap no wait, and move only where one ends: seed %i', async (seed) => {
  const run = randomRun(seed);
  const trace = await readTrace(run.files());
  expectJoined(trace);
  const { lane, startNs, endNs } = runToEnd(pathPieces(trace));
  for (const [piece, own] of lane.entries()) {
    const its = run.waits.filter((wait) => wait.lane === own);
    expect(its.filter((wait) => wait.startNs < endNs[piece] && wait.endNs > startNs[piece])).toEqual([]);
    if (piece > 0) expect(its.map((wait) => wait.endNs)).toContain(startNs[piece]);
  }
});

test.each(SEEDS)('clocks that disagree still give a whole path, and lose no waiting: seed %i', async (seed) => {
  const random = seededRandom(seed);
  const offsetsNs = Array.from({ length: 7 }, () => Math.floor(random() * 4 ** (2 + (seed % 8))));
  const trace = await readTrace(randomRun(seed, { offsetsNs, latencyNs: seed % 2 ? 500 : 0 }).files());
  expectJoined(trace);
  const { causes, total } = runToEnd(waits(trace, { scope: {} }));
  expect(sum(causes)).toBeCloseTo(total.ns, 0);
});

async function takingTurns(): Promise<Trace> {
  const run = new PlantedRun(4);
  for (let step = 0; step < 400; step++) {
    run.workAll((rank) => (rank === step % 4 ? 500 : 100), 'solve');
    run.collective('allreduce');
  }
  return readTrace(run.files());
}

test('imbalance that moves from rank to rank shows on the path, in any scope', async () => {
  const trace = await takingTurns();
  const scope = { ranges: [{ startNs: 510, endNs: 9 * 510 }] };
  const { regions, lanes, moves } = runToEnd(criticalPath(trace, { scope }));
  expect(regions.map(({ name, ns, imbalanceNs }) => [regionText(trace, name), ns, imbalanceNs])).toEqual([
    ['solve', 4000, 2400],
    ['MPI_Allreduce', 80, 0],
  ]);
  expect([lanes.length, moves]).toEqual([4, 8]);
});

test('the drawn path has at most a piece a cell', async () => {
  const trace = await takingTurns();
  const { path } = runToEnd(waitMarks(trace, { startNs: 0, cellNs: 16_384, cells: 13, strips: [], path: true }));
  expect(path?.lane.length).toBeLessThanOrEqual(13);
  expect([...(path?.startNs ?? []), trace.durationNs]).toEqual([0, ...(path?.endNs ?? [])]);
});
