/** Programs that call the library. Most check themselves, and fail with the line that does not hold. */
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import measured from './measuredCollectives.json';
import { built, CROWDED, MONITOR, mpirun, run } from './mpirun';
import { report, scratch } from './scratch';

const QUIET = { stdout: '', stderr: '' };

test('the calls work, refuse misuse, and flush files that Strobe opens', () => {
  const folder = scratch();
  const { stderr } = mpirun(4, [...CROWDED, built('test/api')], folder);
  expect(stderr).toContain('cannot write no/such/folder.prof: No such file or directory');
  const rows = [0, 1, 2, 3].map((rank) => `rows.${rank}.prof`);
  expect(readdirSync(folder).sort()).toEqual(['all.prof', ...rows]);

  const ring = (value: number, senders: number) =>
    [0, 1, 2, 3].map((from) => [0, 1, 2, 3].map((to) => (from < senders && to === (from + 1) % 4 ? value : 0)));
  const matrix = { messages: ring(2, 4), bytes: ring(100, 4) };
  expect(report(['all.prof'], folder)).toMatchObject({ matrix, internalMatrix: { bytes: ring(4, 3) }, warnings: [] });
  expect(report(rows, folder)).toMatchObject({ matrix, warnings: [] });
  expect(report(rows.slice(1), folder).warnings).toMatchObject([{ message: expect.stringContaining('missing') }]);
});

test('every form of send and one-sided call is counted', () => {
  expect(mpirun(4, [...CROWDED, built('test/sends')])).toEqual(QUIET);
});

test('threads lose no count', () => {
  expect(mpirun(1, [...CROWDED, built('test/threads')])).toEqual(QUIET);
});

const OTHERS = ['MPI_Bcast binary-tree', 'MPI_Allreduce ring', 'MPI_Allgather bruck'];

test.each(['', 'bcast=binary-tree,allreduce=ring,allgather=bruck'])(
  'collectives are modelled as Open MPI was measured to send them, with the choice "%s"',
  (choice) => {
    const { stdout } = mpirun(8, [...CROWDED, '-x', `STROBE_MONITOR_ALGORITHMS=${choice}`, built('test/collectives')]);
    const lines = stdout.split('\n');
    const cases = measured.cases.filter((one) => OTHERS.includes(`${one.collective} ${one.algorithm}`) === !!choice);
    expect(cases).toHaveLength(choice ? 6 : 16);
    for (const { collective, ranks, edges } of cases) {
      const start = `${collective} ${ranks}: `;
      expect(lines.filter((line) => line.startsWith(start))).toEqual([start + edges, start + edges]);
    }
  },
);

test('the mapper gives each rank a place, never does harm, and finds what is planted', () => {
  expect(run([built('test/mapping')])).toEqual(QUIET);
});

test('the example reorders, and computes the same as without', () => {
  const [flat, deep] = ['8', '2x2x2'].map((topology) =>
    mpirun(8, [...CROWDED, built('examples/reorder'), topology]).stdout.split('\n'),
  );
  expect(flat[0]).toMatch(/^0 ranks moved/);
  // A link of the ring carries 4,096 bytes. At best, two cross the nodes, two the sockets, and four neither.
  expect(deep[0]).toContain(`${4096 * 8 * 6} before, ${4096 * (2 * 6 + 2 * 4 + 4 * 2)} after`);
  expect(flat[1]).toMatch(/^checksum \d/);
  expect(deep[1]).toBe(flat[1]);
});

test('a program builds against the installed library, which exports only MPI names', () => {
  const folder = scratch();
  run(['make', '-C', MONITOR, 'install', `PREFIX=${folder}`]);
  run(['mpicc', `${MONITOR}examples/reorder.c`, '-Iinclude', '-Llib', '-lstrobe-monitor'], folder);
  const symbols = (...args: string[]) => run(['nm', '--defined-only', '-j', ...args], folder).stdout.match(/^\w+$/gm);
  for (const names of [symbols('-D', 'lib/libstrobe-monitor.so'), symbols('-g', 'lib/libstrobe-monitor.a')]) {
    expect(names?.filter((name) => !/^mpi_/i.test(name))).toEqual([]);
    const wrapped = names?.filter((name) => /^MPI_(?!M_)/.test(name)) ?? [];
    expect(wrapped).toContain('MPI_Send');
    for (const name of wrapped) expect(names).toContain(`${name.toLowerCase()}_f08_`);
  }
});
