import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import { readTrace } from '../../../testing/openHere';
import { seededRandom } from '../../../testing/random';
import { simulateTraining } from '../../../testing/training';
import { hasEfficiency } from '../../efficiency/model';
import { findStructure } from '../../loops/findStructure';
import { canWait } from '../../waits/results';
import { findings } from '../findings';

async function study(plan, edit = (text) => text) {
  const run = simulateTraining({ steps: 10, ...plan });
  const trace = await readTrace(
    Object.fromEntries(Object.entries(run.files).map(([path, text]) => [path, edit(text)])),
  );
  const structure = runToEnd(findStructure(trace, { scope: {} }));
  const faults = runToEnd(findings(trace, { scope: {}, structure })).filter(({ id }) => id !== 'loop');
  const saving = 1 - simulateTraining({ steps: 10, ranks: plan.ranks }).durationNs / run.durationNs;
  return { trace, structure, faults, saving, durationNs: run.durationNs };
}

const slowRank = (slow) => (rank) => (slow.includes(rank) ? 1.3 : 1);

test.each([{ ranks: 1 }, { ranks: 2, seed: 2 }, { ranks: 8, seed: 3 }, { clockErrorNs: (rank) => 5e6 * rank }])(
  'a healthy run has no findings, and is not taken for MPI: %o',
  async (plan) => {
    const { faults, trace } = await study(plan);
    expect(faults).toEqual([]);
    expect([canWait(trace), hasEfficiency(trace)]).toEqual([false, false]);
  },
);

test.each([
  ['The GPUs are idle, waiting for the host', { loadNs: () => 12e6 }, /DataLoader.*more workers/],
  ['The GPU is idle, waiting for the host', { ranks: 1, loadNs: () => 12e6 }, /DataLoader/],
  ['Communication is not hidden behind compute', { reducesLate: true, allReduceNs: 4e6 }, /hides none.*as soon as/],
  ['Rank 2 is a straggler', { slowness: slowRank([2]) }, /computes 1\.(29|30|31)× as long/],
  ['Rank 2 is a straggler', { slowness: slowRank([2]), clockErrorNs: (rank) => -20e6 * rank }, /computes/],
  ['Rank 1 is a straggler', { ranks: 2, loadNs: (rank) => (rank === 1 ? 9e6 : 1e5) }, /is idle for.*its host/],
  ['Ranks 1 and 6 are stragglers', { ranks: 8, slowness: slowRank([1, 6]) }, /computes/],
])('%s, at about its true cost', async (title, plan, words) => {
  const { faults, saving } = await study(plan);
  expect(faults.map((fault) => fault.title)).toEqual([title]);
  expect(`${faults[0].evidence} ${faults[0].advice}`).toMatch(words);
  expect(Math.abs(faults[0].share - saving)).toBeLessThan(0.05);
});

test('no rank is blamed if each is late in turn', async () => {
  const { faults } = await study({ steps: 12, slowness: (rank, step) => (rank === step % 4 ? 1.5 : 1) });
  expect(faults.map(({ id }) => id)).toEqual(['gpu-communication']);
  expect(faults[0].advice).toMatch(/last rank changes/);
});

test('one slow load is charged once, as a slow iteration', async () => {
  const { faults } = await study({ steps: 14, loadNs: (_, step) => (step === 6 ? 120e6 : 1e5) });
  expect(faults.map(({ title }) => title)).toEqual(['Iteration 7 is slow']);
});

test.each([{ ranks: 1 }, { ranks: 4 }, { ranks: 2, loadNs: (_, step) => 9e6 * seededRandom(step)() }])(
  'the steps are detected without markers and optimiser: %o',
  async (plan) => {
    const { structure, durationNs } = await study({ ...plan, lacksSteps: true }, (text) =>
      text.replaceAll('Optimizer.step', 'update'),
    );
    expect(structure.loops).toHaveLength(1);
    expect(Math.abs(structure.loops[0].iterations - 10)).toBeLessThanOrEqual(1);
    expect(structure.loops[0].periodNs / (durationNs / 10)).toBeCloseTo(1, 1);
  },
);

test('without markers, the optimiser ends each step', async () => {
  const { structure, durationNs } = await study({ ranks: 2, steps: 4, lacksSteps: true });
  // The host runs ahead, so its first call of the optimiser comes too soon to end a whole step.
  expect(structure.loops[0].periodNs / (durationNs / 4)).toBeCloseTo(1, 1);
  expect(structure.loops).toMatchObject([{ iterations: 3, evidence: expect.stringContaining('Optimizer.step#AdamW') }]);
});
