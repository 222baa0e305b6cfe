import { describe, expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { makeTrace } from '../../testing/makeTrace';
import { generateRun, type RunPlan, seededRandom } from '../iterations/testRuns';
import { findings } from './findings';
import { faultsOf, findingsOfRun, trueSaving, trueStructure } from './testFindings';

const SEEDS = Array.from({ length: 40 }, (_, seed) => seed);
const NO_LOOPS = { loops: [], phases: [], flushes: [] };

/** The run has just this finding, and its cost is within a tenth of what `cure` saves. */
function expectOnly(plan: RunPlan, cure: RunPlan, title: string, evidence: RegExp): void {
  const found = faultsOf(plan);
  expect(found.map((finding) => finding.title)).toEqual([title]);
  expect(found[0].evidence).toMatch(evidence);
  expect(Math.abs(found[0].share / trueSaving(plan, cure) - 1)).toBeLessThan(0.12);
}

describe('a healthy run has no fault', () => {
  test.each<[string, RunPlan]>([
    ['slight jitter', {}],
    ['no jitter', { noise: 0, iterations: 20 }],
    ['heavy jitter', { noise: 0.3 }],
    ['a long loop', { noise: 0.15, ranks: 2, iterations: 1500 }],
    ['a short loop on many ranks', { noise: 0.2, ranks: 200, iterations: 5 }],
    ['a short loop on two ranks', { noise: 0.15, ranks: 2, iterations: 12 }],
    ['one rank', { noise: 0.1, ranks: 1 }],
    ['a master that does little', { work: (rank) => (rank === 0 ? 0.02 : 1) }],
    ['a master and one worker', { ranks: 2, work: (rank) => (rank === 0 ? 0.02 : 1) }],
    ['extra work that goes round', { work: (rank, i) => (rank === i % 8 ? 1.5 : 1) }],
    [
      'one rank that does I/O while the others compute',
      { work: (rank) => (rank === 0 ? 0.5 : 1), extra: (rank) => rank === 0 && ['MPI_File_write', 0.5] },
    ],
    ['a trifling checkpoint', { extra: (_, i) => i % 30 === 29 && ['MPI_File_write_all', 0.2] }],
    [
      'a flush at exit',
      {
        ending: [
          ['MPI_Finalize', 1],
          ['Flushing traces', 30],
          ['MPI_Finalize', 20],
        ],
      },
    ],
  ])('%s', (_, plan) => {
    expect(SEEDS.flatMap((seed) => faultsOf({ ...plan, seed }).map(({ title }) => `${seed}: ${title}`))).toEqual([]);
  });

  test('an empty trace', () => {
    expect(
      runToEnd(
        findings(
          makeTrace(2, () => {}),
          { scope: {}, structure: NO_LOOPS },
        ),
      ),
    ).toEqual([]);
  });
});

test('the loop is described, with its cut', () => {
  const run = generateRun({ iterations: 200, noise: 0, ending: [['write', 51]] });
  expect(findingsOfRun(run)).toMatchObject([
    {
      id: 'loop',
      title: '200 iterations of 1.02 ms',
      share: 0,
      evidence: '80% of the run repeats. Iterations 2–3 stand for it within 1.1%.',
      cut: { startNs: run.boundariesNs[1], endNs: run.boundariesNs[3] },
    },
  ]);
});

test('a share in which the representative differs from its loop is named, apart from the duration', () => {
  const run = generateRun({ iterations: 20, noise: 0 });
  const structure = trueStructure(run.boundariesNs);
  const shares = [{ category: 'blocked', part: 0.7, loop: 0.48 }];
  Object.assign(structure.loops[0].representative, { durationError: 0.009, shares });
  const [{ evidence, advice }] = runToEnd(findings(run.trace, { scope: {}, structure }));
  expect(evidence).toContain(
    'for its duration within 0.9%, but “Blocked” is 70% of the time there and 48% in the loop.',
  );
  expect(advice).toContain('shares of time from the whole loop');
});

test("a system's loop is said to be its thread's, and not the run's", () => {
  const run = generateRun({ iterations: 20, noise: 0 });
  const structure = trueStructure(run.boundariesNs);
  structure.loops[0].evidence = 'player 7 repeats draw.';
  const [{ evidence }] = runToEnd(findings({ ...run.trace, hosts: [] }, { scope: {}, structure }));
  expect(evidence).toMatch(/^player 7 repeats draw\. The loop goes on for \d+% of the run\./);
});

describe('slow-rank', () => {
  test('one rank', () => {
    const evidence = /1\.[34]\d× the median in every iteration.*in relax.*the others wait in MPI_Allreduce/;
    expectOnly(
      { work: (rank) => (rank === 5 ? 1.4 : 1) },
      { work: () => 1.05 },
      'Rank 5 holds the others up',
      evidence,
    );
  });

  test('half of the ranks', () => {
    const plan: RunPlan = { work: (rank) => 1 + (rank % 2) };
    expectOnly(plan, { work: () => 1.5 }, '4 of 8 ranks hold the others up', /The slowest, rank [1357],/);
  });

  test('one of two', () => {
    const plan: RunPlan = { ranks: 2, work: (rank) => 1 + rank };
    expectOnly(plan, { work: () => 1.5 }, 'Rank 1 holds the other up', /2\.0× as long as the other/);
  });

  test('a master is not given a share of the work', () => {
    const plan: RunPlan = { ranks: 5, work: (rank) => [0.01, 1, 2, 1, 1][rank] };
    expectOnly(plan, { work: (rank) => (rank ? 1.25 : 0.01) }, 'Rank 2 holds the others up', /2\.0×/);
  });

  test('too little work', () => {
    const plan: RunPlan = { work: (rank) => (rank === 0 ? 0.2 : 1) };
    expectOnly(plan, { work: () => 0.9 }, 'Rank 0 has too little work', /20% of the median.*MPI_Allreduce/);
  });

  test('too little work among uneven shares', () => {
    const plan: RunPlan = { work: (rank) => [0.2, 0.9, 0.95, 1, 1, 1.2, 1.2, 1.2][rank] };
    expectOnly(plan, { work: () => 0.956 }, 'Work is uneven, and rank 0 has too little', /Rank [567] computes 1\.2/);
  });

  test('under heavy jitter', () => {
    const plan: RunPlan = { noise: 0.2, iterations: 400, work: (rank) => (rank === 2 ? 1.8 : 1) };
    expectOnly(plan, { work: () => 1.1 }, 'Rank 2 holds the others up', /nearly every/);
  });

  test('threads are one rank, however little the helpers do', () => {
    const run = generateRun({ work: (lane) => [1, 0.3, 1, 0.3, 1, 1.5, 1, 0.3][lane] });
    run.trace.lanes = run.trace.lanes.map((lane, i) => {
      const rank = i >> 1;
      return i % 2 ? { ...lane, rank, kind: 'thread', parent: i - 1 } : { ...lane, rank, name: `Rank ${rank}` };
    });
    expect(findingsOfRun(run)[0]).toMatchObject({ title: 'Rank 2 holds the others up', view: { lanes: [4] } });
  });
});

describe('slow-iterations', () => {
  test('a checkpoint', () => {
    const plan: RunPlan = { iterations: 200, extra: (_, i) => i % 50 === 49 && ['MPI_File_write_all', 15] };
    const evidence = /^Iterations 50, 100, 150, … take .*; MPI_File_write_all adds 15\.0 ms\.$/;
    expectOnly(plan, { extra: undefined }, 'Every 50th iteration is slow', evidence);
  });

  test.each([
    [2, '2nd'],
    [3, '3rd'],
    [4, '4th'],
    [11, '11th'],
  ])('a rhythm of %i', (period, word) => {
    const plan: RunPlan = { extra: (rank, i) => rank === 1 && i % period === 1 && ['sort', 1] };
    expectOnly(plan, { extra: undefined }, `Every ${word} iteration is slow`, /sort adds 1\.00 ms on rank 1/);
  });

  test('a rhythm too faint for any one iteration to stand out', () => {
    const plan: RunPlan = { iterations: 400, noise: 0.1, extra: (_, i) => i % 10 === 0 && ['sort', 0.3] };
    expectOnly(plan, { extra: undefined }, 'Every 10th iteration is slow', /sort adds 300 µs/);
  });

  test('two rhythms', () => {
    const found = faultsOf({
      iterations: 400,
      work: (_, i) => (i % 20 === 19 ? 3 : 1),
      extra: (_, i) => i % 50 === 49 && ['MPI_File_write_all', 2],
    });
    expect(found.map(({ title }) => title)).toEqual(['Every 20th iteration is slow', 'Every 50th iteration is slow']);
  });

  test('scattered', () => {
    const random = seededRandom(5);
    const victims = Array.from({ length: 100 }, () => (random() < 0.08 ? Math.floor(8 * random()) : -1));
    const plan: RunPlan = { work: (rank, i) => (victims[i] === rank ? 4 : 1) };
    const title = `${victims.filter((rank) => rank >= 0).length} of 100 iterations are slow`;
    expectOnly(plan, { work: undefined }, title, /relax adds .* on rank \d/);
  });

  test('a rhythm that slips', () => {
    const plan: RunPlan = { work: (_, i) => ([10, 31, 50, 72, 92].includes(i) ? 3 : 1) };
    expect(faultsOf(plan)[0].title).toMatch(/^About every 2(0th|1st) iteration is slow$/);
  });

  test('the cause is named, not the barrier that the others wait in', () => {
    const extra: RunPlan['extra'] = (rank, i) => i % 20 === 19 && (rank === 0 ? ['dump', 5] : ['MPI_Barrier', 5.1]);
    expect(faultsOf({ extra })[0].evidence).toMatch(/; dump adds 5\.00 ms on rank 0\.$/);
  });

  test('warm-up', () => {
    const plan: RunPlan = { meeting: (i) => (i === 0 ? 500 : 1) };
    expectOnly(plan, { meeting: undefined }, 'The first iteration is slow', /MPI_Allreduce adds/);
  });
});

describe('drift', () => {
  test('growth', () => {
    const plan: RunPlan = { extra: (_, i) => ['search', i / 100] };
    expectOnly(plan, { extra: () => ['search', 0] }, 'Iterations get steadily slower', /search grows by/);
  });

  test('shrinking costs nothing', () => {
    expect(faultsOf({ work: (_, i) => 2 - i / 100 })).toMatchObject([
      { title: 'Iterations get steadily faster', share: 0 },
    ]);
  });

  test('a jump is no drift', () => {
    expect(faultsOf({ work: (_, i) => (i < 55 ? 1 : 2) })).toEqual([]);
  });
});

describe('tracer', () => {
  const extra: RunPlan['extra'] = (rank, i) => i % 25 === 10 && rank === i % 8 && ['Flushing traces', 5];

  test('flushes are no slow iterations', () => {
    expectOnly({ extra }, { extra: undefined }, 'The tracer stalls the run', /^4 flushes .* 5\.00 ms/);
  });

  test('a flush in time that its rank would have waited costs nothing', () => {
    const plan: RunPlan = {
      work: (rank) => (rank === 0 ? 0.01 : 1),
      extra: (rank, i) => rank === 0 && i % 5 === 0 && ['Flushing traces', 0.5],
    };
    expect(faultsOf(plan)).toEqual([]);
  });

  test('a flush that only cleaning up follows is the one at exit', () => {
    const idsWith = (lastCall: string) => {
      const trace = makeTrace(1, ({ call }) => {
        call(0, 'relax', 0, 700);
        call(0, 'Flushing traces', 700, 900);
        call(0, lastCall, 990, 1000);
      });
      return runToEnd(findings(trace, { scope: {}, structure: NO_LOOPS })).map(({ id }) => id);
    };
    expect([idsWith('MPI_Finalize'), idsWith('MPI_Allreduce')]).toEqual([[], ['tracer']]);
  });

  test('flushes count without a loop, and once if they overlap', () => {
    const { trace } = generateRun({ noise: 0, extra: (_, i) => i === 50 && ['Flushing traces', 102] });
    expect(runToEnd(findings(trace, { scope: {}, structure: NO_LOOPS }))).toMatchObject([{ id: 'tracer', share: 0.5 }]);
  });
});

describe('together', () => {
  test.each<[string, RunPlan, RunPlan, string[]]>([
    [
      'all faults at once',
      {
        iterations: 200,
        work: (rank, i) => (rank === 3 ? 1.8 : 1) + i / 200,
        extra: (rank, i) =>
          (i % 50 === 49 && ['MPI_File_write_all', 6]) || (i === 70 && rank === 3 && ['Flushing traces', 9]),
      },
      { work: () => 1.1, extra: undefined },
      ['slow-rank', 'drift', 'slow-iterations', 'tracer'],
    ],
    [
      'one rank that grows',
      { work: (rank, i) => (rank === 3 ? 1.2 + i / 100 : 1) },
      { work: () => 1.025 },
      ['slow-rank', 'drift'],
    ],
  ])('%s: no time is counted twice', (_, plan, cure, ids) => {
    const found = faultsOf(plan);
    expect(found.map(({ id }) => id)).toEqual(ids);
    const error = found.reduce((sum, { share }) => sum + share, 0) - trueSaving(plan, cure);
    expect(error).toBeLessThan(0.01);
    expect(error).toBeGreaterThan(-0.05);
  });

  test('a scope has only its own faults, numbered as in the loop', () => {
    const run = generateRun({ work: (rank, i) => (i === 20 || i === 70 ? 11 : rank === 5 ? 1.5 : 1) });
    const ranges = [{ startNs: run.boundariesNs[50], endNs: run.boundariesNs[100] }];
    const [slow, ...rest] = findingsOfRun(run, { ranges, lanes: [0, 1, 2] });
    expect([slow.title, rest.map(({ id }) => id)]).toEqual(['Iteration 71 is slow', ['loop']]);
    expect(slow.share).toBeCloseTo(9.5 / 85.5, 1);
  });

  test('progress only rises', () => {
    const { trace, boundariesNs } = generateRun({
      work: (rank, i) => (rank === 3 ? 2 : 1) + i / 100 + Number(i % 9 === 0),
    });
    const steps = [...findings(trace, { scope: {}, structure: trueStructure(boundariesNs) }), 1];
    expect(steps.filter((step, i) => !(step >= (steps[i - 1] ?? 0) - 1e-9))).toEqual([]);
  });
});

test.each([
  [900, ['Only 100 ns, 9.9% of it, lies between MPI_Init and MPI_Finalize.']],
  [500, []],
])('says whether a run whose MPI_Init ends at %i of 1,010 ns is mostly start-up', (initNs, evidence) => {
  const trace = makeTrace(2, ({ call }) => {
    for (const rank of [0, 1]) {
      call(rank, 'MPI_Init', 0, initNs);
      call(rank, 'MPI_Finalize', 1000, 1010);
    }
  });
  const found = runToEnd(findings(trace, { scope: {}, structure: NO_LOOPS }));
  expect(found.map((finding) => finding.evidence)).toEqual(evidence);
});

test('a run that stops before MPI_Finalize can be mostly start-up too', () => {
  const trace = makeTrace(2, ({ call }) => {
    for (const rank of [0, 1]) {
      call(rank, 'MPI_Init', 0, 950);
      call(rank, 'MPI_Barrier', 990, 1000);
    }
  });
  expect(runToEnd(findings(trace, { scope: {}, structure: NO_LOOPS }))[0]).toMatchObject({
    title: 'Most of the run is start-up',
    evidence: 'Only 50 ns, 5.0% of it, lies after MPI_Init.',
    view: { range: { startNs: 950, endNs: 1000 } },
  });
});
