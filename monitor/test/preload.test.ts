/** Programs that know nothing of the library. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { built, CROWDED, mpirun, PRELOAD, run } from './mpirun';
import answers from './programs/matrices.json';
import { report, scratch, strobe } from './scratch';

const FILE = 'strobe-monitor.prof';

const linesOf = (folder: string, file: string, letters: RegExp): string[][] =>
  readFileSync(join(folder, file), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([letter]) => letters.test(letter));

test.each(Object.entries(answers.programs))('Strobe reads the exact matrix of %s', (name, { ranks, ...matrix }) => {
  const folder = scratch();
  mpirun(ranks, [...CROWDED, ...PRELOAD, built(`test/${name}`)], folder);
  expect(readdirSync(folder)).toEqual([FILE]);
  expect(report([FILE], folder)).toMatchObject({ summary: { ranks }, matrix, warnings: [] });
});

test.each(['MPIF_H', 'MPI', 'MPI_F08'])('Fortran is counted through %s', (binding) => {
  const folder = scratch();
  mpirun(2, [...CROWDED, ...PRELOAD, '-x', 'STROBE_MONITOR_FILE=f.prof', built(`test/bindings-${binding}`)], folder);
  const histogram = (...counts: number[]) => Array.from({ length: 66 }, (_, k) => counts[k] ?? 0).join();
  const row = (...pair: string[]) => [
    ['E', ...pair, '44 bytes', '4 msgs sent', histogram(0, 0, 0, 1, 1, 2)],
    ['M', ...pair, '60 bytes', '4 msgs sent', histogram(0, 0, 0, 1, 1, 1, 1)],
    ['S', ...pair, '64 bytes', '2 msgs sent'],
    ['R', ...pair, '128 bytes', '1 msgs sent'],
  ];
  expect(linesOf(folder, 'f.prof', /^[EMSR]$/)).toEqual([...row('0', '1'), ...row('1', '0')]);
});

test('two commands lead to a rankfile, and mpirun obeys it', () => {
  const folder = scratch();
  const job = ['--mca', 'mpi_yield_when_idle', '1', ...PRELOAD, built('test/halo3d'), '20', '10'];
  mpirun(2, job, folder);
  strobe(['place', FILE, '-o', 'rankfile'], folder);
  const slots = [...readFileSync(join(folder, 'rankfile'), 'utf8').matchAll(/^rank (\d+)=(\S+) slot=(\d+)$/gm)];
  expect(slots).toHaveLength(2);

  mpirun(2, ['--rankfile', 'rankfile', ...job], folder);
  const seats = linesOf(folder, FILE, /^H$/).map(([, rank, host, , core]) => [rank, host, core]);
  expect(seats).toEqual(slots.map((match) => match.slice(1)));
});

test.each([
  ['traffic', [], [], 'it holds no traffic', [FILE]],
  ['start of MPI', [], ['init'], 'nothing was counted or written', []],
  ['folder', ['-x', 'STROBE_MONITOR_FILE=no/such.prof'], [], 'cannot write no/such.prof', []],
  ['algorithm', ['-x', 'STROBE_MONITOR_ALGORITHMS=bcast=fast'], [], '"bcast=fast" is ignored', [FILE]],
])('it says so if it finds no %s, and lets the program end well', (_, options, args, message, files) => {
  const folder = scratch();
  expect(mpirun(2, [...CROWDED, ...PRELOAD, ...options, built('test/unseen'), ...args], folder).stderr).toContain(
    message,
  );
  expect(readdirSync(folder)).toEqual(files);
});

test('a process that never starts MPI, such as a launch script, is left alone', () => {
  expect(run(['env', PRELOAD[1], 'true'])).toEqual({ stdout: '', stderr: '' });
});
