import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cutTrace } from '../../model/cut/cutTrace';
import { runToEnd } from '../../model/task';
import { listFaults, listTotals } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { seededRandom } from '../../testing/random';
import { written } from '../../testing/writtenTraces';

const histogram = (counts) => Array.from({ length: 66 }, (_, bin) => counts[bin] ?? 0);
const pair = (letter, me, peer, bytes, messages, sizes = undefined) =>
  [letter, me, peer, `${bytes} bytes`, `${messages} msgs sent`, ...(sizes ? [histogram(sizes)] : [])].join('\t');
const communicator = (me, name, ranks) => [
  `D\t${name}\tprocs: ${ranks}`,
  ...['O2A', 'A2O', 'A2A'].map((kind) => `${kind}\t${me}\t0 bytes\t0 msgs sent`),
];
const report = (me, p2p, osc = [], more = []) => [
  '# POINT TO POINT',
  ...p2p,
  '# OSC',
  ...osc,
  '# COLLECTIVES',
  pair('C', me, (me + 1) % 3, 4000, 1),
  ...more,
  ...communicator(me, 'MPI_COMM_SELF', me),
  ...communicator(me, 'MPI_COMM_WORLD', '0,1,2'),
];

const REPORTS = [
  report(0, [pair('E', 0, 1, 16, 2, { 3: 1, 4: 2 }), pair('I', 0, 1, 4, 1), pair('I', 0, 2, 4, 1, { 3: 1 })]),
  report(1, [], [pair('S', 1, 0, 0, 2), pair('R', 1, 0, 64, 2), pair('S', 1, 2, 32, 3), pair('R', 1, 2, 8, 1)]),
  report(2, [pair('E', 2, 2, 2 ** 40, 1, { 41: 1 })], [], communicator(2, 'MPI COMMUNICATOR 3 SPLIT FROM 0', '2,0')),
];
const TOTALS = {
  p2p: ['0>1 2x 16B', `2>2 1x ${2 ** 40}B`],
  collective: ['0>1 1x 4B', '0>2 1x 4B'],
  oneSided: ['0>1 2x 64B', '1>2 2x 32B', '2>1 1x 8B'],
};
const filesOf = (reports, path = (rank) => `d/run.${rank}.prof`) =>
  Object.fromEntries(reports.map((lines, rank) => [path(rank), `${lines.join('\n')}\n`]));
const OUTPUT = `${REPORTS.flat().join('\n')}\n`;

describe("Open MPI's monitoring", () => {
  test('gives each kind in the direction of its data, and leaves out C', async () => {
    const trace = await readTrace(filesOf(REPORTS));
    expect(trace).toMatchObject({ format: 'ompi-monitoring', timeAxis: 'none', rankCount: 3, diagnostics: [] });
    expect(listTotals(trace)).toEqual(TOTALS);
    expect(trace.totals[0]).toMatchObject({ sizes: histogram({ 3: 2, 4: 2, 41: 1 }), sizesIncludeCollective: true });
    expect(trace.totals[1].isModelled).toBe(false);
    expect(trace.communicators.map(({ ranks }) => ranks)).toEqual([
      [0, 1, 2],
      [2, 0],
    ]);
  });

  test.each([
    ['renamed files', filesOf(REPORTS, (rank) => `out/1/rank.${rank}/stdout`)],
    ["a long job's output", { 'job.out': `${'step 1 2 3\n'.repeat(200_000)}done${OUTPUT}bye` }],
    ['spaces for tabs', { 'job.out': OUTPUT.replaceAll('\t', '    ') }],
    ['the first of two jobs', { 'job-1.out': OUTPUT, 'job-2.out': OUTPUT }],
  ])('is read from %s', async (_, files) => {
    const trace = await readTrace(files);
    expect([listTotals(trace), trace.diagnostics]).toEqual([TOTALS, []]);
  });

  test("is read however the ranks' lines are tagged and mixed", () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.constantFrom('', '[1,#]<stdout>:', '[prterun-n1-42@1,#]<stderr>: ', '#: '),
        async (seed, tag) => {
          const random = seededRandom(seed);
          const timed = REPORTS.flatMap((lines, rank) => {
            const times = lines.map(() => random()).sort();
            return lines.map((line, i) => ({ at: times[i], line: tag.replace('#', rank) + line }));
          });
          const trace = await readTrace({
            out: timed
              .sort((a, b) => a.at - b.at)
              .map(({ line }) => line)
              .join('\n'),
          });
          expect([listTotals(trace), trace.diagnostics, trace.communicators.length]).toEqual([TOTALS, [], 2]);
        },
      ),
      { seed: 1, numRuns: 20 },
    ));

  test('is read from standard error, where tagged pieces of lines run into one another', async () => {
    const pieces = REPORTS.map((lines) => `${lines.join('\n')}\n`.match(/[^\n]{1,20}\n?/g));
    const turns = Array.from({ length: Math.max(...pieces.map(({ length }) => length)) }, (_, turn) =>
      pieces.map((own, rank) => (own[turn] ? `[1,${rank}]<stderr>:${own[turn]}` : '')).join(''),
    );
    const trace = await readTrace({ out: `[1,0]<stdout>:hello\n${turns.join('')}` });
    expect([listTotals(trace), trace.diagnostics]).toEqual([TOTALS, []]);
  });

  test.each([
    [{ 'missing-ranks': 1 }, filesOf(REPORTS.slice(0, 2))],
    [{ 'repeated-runs': 1 }, { out: OUTPUT + OUTPUT }],
    [{ 'collectives-not-apart': 1 }, { out: OUTPUT.replace(/^I.*\n/gm, '') }],
    [{ 'cut-off': 1 }, filesOf([REPORTS[0].slice(0, 3), ...REPORTS.slice(1)])],
    [{ 'bad-line': 1 }, { out: OUTPUT.replace('32 bytes', '32 byt') }],
    [{ 'bad-histogram': 1 }, { out: OUTPUT.replace('1,2,0,0,0,0', '1,2') }],
    [{ 'unknown-rank': 1 }, { out: OUTPUT.replace('E\t2\t2', 'E\t2\t99999999999') }],
    [{ 'mixed-runs': 1, 'missing-ranks': 1 }, { out: OUTPUT.replace('procs: 0,1,2', 'procs: 0,1,2,3') }],
  ])('warns of %j', async (faults, files) => expect(listFaults(await readTrace(files))).toEqual(faults));
});

describe("Strobe's monitor", () => {
  const rows = [
    ['H\t0\tb\t8\t3', pair('E', 0, 1, 16, 2, { 4: 2 }), pair('M', 0, 2, 4, 1, { 3: 1 })],
    ['H\t1\ta\t4\t-1', pair('S', 1, 0, 8, 1)],
    ['H\t2\tb\t8\t0'],
  ];
  const wrapped = (lines) => ['# STROBE MONITOR 1', ...lines, 'D\tMPI_COMM_WORLD\tprocs: 0,1,2'];
  const FILE = wrapped(rows.flat()).join('\n');

  test.each([
    ['one file', { 'run.prof': FILE }],
    ['a file for each rank', filesOf(rows.map(wrapped))],
    ['the first of two whole files', { 'step.1.prof': FILE, 'step.2.prof': FILE }],
  ])('gives nodes, cores and modelled collectives from %s', async (_, files) => {
    const trace = await readTrace(files);
    expect(trace).toMatchObject({ format: 'strobe-monitor', cpuCount: 12, diagnostics: [] });
    expect(trace.lanes.map(({ name, parent, cores, core }) => [name, parent, cores ?? core])).toEqual([
      ['b', -1, 8],
      ['Rank 0', 0, 3],
      ['Rank 2', 0, 0],
      ['a', -1, 4],
      ['Rank 1', 3, undefined],
    ]);
    expect(trace.totals.map(({ kind, isModelled, sizes }) => [kind, isModelled, sizes])).toEqual([
      ['p2p', false, histogram({ 4: 2 })],
      ['collective', true, histogram({ 3: 1 })],
      ['oneSided', false, undefined],
    ]);
  });

  test('of a later version is refused', () =>
    expect(readTrace({ a: FILE.replace('1', '2') })).rejects.toThrow('newer monitor'));

  test('is saved whole as .strobe, and cannot be cut', async () => {
    const trace = await readTrace({ a: FILE });
    expect(await readTrace(written(trace, 'strobe'))).toEqual(trace);
    expect(runToEnd(cutTrace(trace, { startNs: 0, endNs: 0 }))).toBe(trace);
    expect(() => runToEnd(cutTrace(trace, { startNs: 0, endNs: 5 }))).toThrow('no time axis');
  });
});
