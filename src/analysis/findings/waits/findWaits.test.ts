import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import { readTrace } from '../../../testing/openHere';
import { PlantedRun } from '../../../testing/plantedRun';
import { jittered, seededRandom } from '../../../testing/random';
import { findings } from '../findings';
import { trueStructure } from '../testFindings';

const MS = 1e6;
const OURS = /^(late-|wait|early-|critical-path|slow-)/;

/** With boundaries, the run is a loop. */
async function findingsOf(run: PlantedRun, boundariesNs?: number[], wanted = OURS) {
  const structure = boundariesNs
    ? trueStructure(Float64Array.from(boundariesNs))
    : { loops: [], phases: [], flushes: [] };
  const found = runToEnd(findings(await readTrace(run.files()), { scope: {}, structure }));
  return found.filter(({ id }) => wanted.test(id));
}

function loop(run: PlantedRun, iterations: number, step: (iteration: number) => void): number[] {
  const boundariesNs = [0];
  for (let iteration = 0; iteration < iterations; iteration++) {
    step(iteration);
    run.collective('allreduce');
    boundariesNs.push(run.nowNs[0]);
  }
  return boundariesNs;
}

test.each([
  ['late-sender', 2, (run: PlantedRun) => run.message(2, 1)],
  ['late-receiver', 2, (run: PlantedRun) => run.message(1, 2, 'ssend')],
  ['wait-at-barrier', 2, (run: PlantedRun) => run.collective('barrier')],
  ['wait-at-nxn', 2, (run: PlantedRun) => run.collective('alltoall')],
  ['late-broadcast', 0, (run: PlantedRun) => run.collective('bcast')],
])('%s names the rank and the region', async (id, late, meet) => {
  const run = new PlantedRun(4);
  run.workAll(() => MS);
  run.work(late, MS, 'prepare');
  meet(run);
  const [finding, ...others] = await findingsOf(run);
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ id, view: { panel: 'waits', range: { endNs: 2 * MS } } });
  expect(finding.title).toContain(`rank ${late}`);
  expect(finding.evidence).toContain('by taking longer in prepare');
  expect(finding.share).toBeCloseTo(run.waits.length / 8, 3);
});

test('early-reduce is found', async () => {
  const run = new PlantedRun(4);
  run.workAll((rank) => (rank === 0 ? MS : 2 * MS + rank));
  run.collective('reduce');
  expect(await findingsOf(run)).toMatchObject([{ id: 'early-reduce' }]);
});

test.each([4, 16, 64])('%i ranks with even work and some jitter have none', async (ranks) => {
  const [run, random] = [new PlantedRun(ranks), seededRandom(ranks)];
  const boundariesNs = loop(run, 30, () => {
    run.workAll(() => jittered(random, MS, 0.06));
    run.exchange();
    run.workAll(() => jittered(random, MS, 0.06), 'update');
  });
  expect(await findingsOf(run, boundariesNs)).toEqual([]);
  expect(await findingsOf(run)).toEqual([]);
});

test('the master of a farm is meant to wait', async () => {
  const [run, random] = [new PlantedRun(5), seededRandom(1)];
  for (let task = 0; task < 80; task++) {
    const worker = run.nowNs.indexOf(Math.min(...run.nowNs.slice(1)), 1);
    run.message(worker, 0);
    run.message(0, worker);
    run.work(worker, jittered(random, MS, 0.5));
    run.work(0, MS / 50);
  }
  expect(await findingsOf(run)).toEqual([]);
});

test('a slow rank or a slow iteration is reported once, and its waits are named', async () => {
  const run = new PlantedRun(8);
  const boundariesNs = loop(run, 40, (iteration) => {
    run.workAll((rank) => (rank === 5 ? 1.5 * MS : MS));
    if (iteration === 20) run.work(2, 20 * MS, 'checkpoint');
  });
  const found = await findingsOf(run, boundariesNs);
  expect(found.map(({ id }) => id).sort()).toEqual(['slow-iterations', 'slow-rank']);
  expect(found.find(({ id }) => id === 'slow-rank')?.evidence).toContain('Wait at N×N takes 29%');
});

test('imbalance that moves from rank to rank is found, with no rank blamed', async () => {
  const run = new PlantedRun(4);
  const boundariesNs = loop(run, 40, (iteration) => run.workAll((rank) => (rank === iteration % 4 ? 2 * MS : MS)));
  expect(await findingsOf(run, boundariesNs)).toMatchObject([
    { id: 'wait-at-nxn', title: expect.stringContaining('one rank or another'), share: expect.closeTo(0.375, 2) },
  ]);
});

test('steady imbalance among many ranks is not taken for noise', async () => {
  const run = new PlantedRun(8);
  loop(run, 6, (iteration) => run.workAll((rank) => (rank < 2 ? MS : 2 * MS + Number(rank === iteration + 2))));
  expect(await findingsOf(run)).toMatchObject([
    { title: expect.stringContaining('the busier ranks'), advice: expect.stringContaining('rank 0 waits most') },
  ]);
});

test('one delay that ends in two patterns is one finding', async () => {
  const run = new PlantedRun(4);
  run.workAll(() => MS);
  run.work(2, MS, 'prepare');
  run.message(2, 1);
  run.collective('barrier');
  expect(await findingsOf(run)).toMatchObject([{ id: 'wait-at-barrier', share: expect.closeTo(3 / 8, 2) }]);
});

test('the critical path shows what is spread over several patterns', async () => {
  const run = new PlantedRun(4);
  for (let step = 0; step < 8; step++) {
    run.workAll((rank) => (rank === step % 4 ? 1.25 * MS : MS), 'solve');
    run.collective(step < 4 ? 'barrier' : 'allreduce');
  }
  expect(await findingsOf(run)).toMatchObject([{ id: 'critical-path', share: expect.closeTo(0.15, 2) }]);
});

test('waiting for messages on their way is charged as transfer alone', async () => {
  const run = new PlantedRun(2, { latencyNs: MS });
  for (let step = 0; step < 10; step++) {
    run.work(step % 2, MS / 100);
    run.message(step % 2, 1 - (step % 2));
  }
  expect(await findingsOf(run, undefined, /./)).toMatchObject([{ id: 'transfer', share: expect.closeTo(0.99, 2) }]);
});

test('ranks that wait in MPI_Finalize for the last one have uneven work', async () => {
  const run = new PlantedRun(4);
  run.workAll((rank) => (rank + 1) * MS);
  run.finalize();
  expect(await findingsOf(run, undefined, /./)).toMatchObject([{ id: 'load-balance', share: expect.closeTo(0.375) }]);
});

test('serial work after a loop is found', async () => {
  const run = new PlantedRun(4);
  const boundariesNs = loop(run, 10, () => run.workAll(() => MS));
  run.workAll((rank) => (rank === 0 ? 10 * MS : MS));
  run.finalize();
  expect(await findingsOf(run, boundariesNs, /balance/)).toMatchObject([
    { title: 'Rank 0 works while the others wait outside the loop', share: expect.closeTo(6.75 / 20) },
  ]);
});

test('a receive that is already non-blocking is not told to become so', async () => {
  const run = new PlantedRun(4);
  run.workAll((rank) => (rank === 2 ? 2 * MS : MS));
  run.exchange();
  const [{ advice }] = await findingsOf(run);
  expect(advice).toContain('between posting the receive and waiting for it');
});

test('clocks that disagree give a warning, and no finding of their own making', async () => {
  const run = new PlantedRun(4, { offsetsNs: [0, 0, 0.5 * MS, 0], latencyNs: 0.3 * MS });
  loop(run, 20, () => run.workAll(() => MS));
  expect(await findingsOf(run)).toMatchObject([{ id: 'waits-incomplete', share: 0 }]);
});
