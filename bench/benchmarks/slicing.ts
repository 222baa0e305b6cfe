/** What a prediction costs, beside a real run of the whole program. GNU time measures every process. */

import { readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { CROWDED, run } from '../../monitor/test/mpirun';
import { watchMemory } from '../browserMemory';
import type { Measurement, Result } from '../measurement';
import { megabytes } from '../measurement';
import { withPage } from '../page';
import { inScratch } from '../scratch';
import { type Command, formatSeconds, runCommand, strobeCommand } from '../wallTime';

const RANKS = 64;
/** Of the free memory, for the program's arrays. The rest is for MPI and the system. */
const MEMORY_SHARE = 0.7;
const PATIENCE_MS = 3_600_000;
const LEAST_SAVING = 100;
const MOST_BYTES = 2e9;

const PROGRAMS = {
  halo3d: { file: 'halo3d.c', compiler: 'mpicc', bytesPerCell: 16, iterations: 40 },
  wavefront: { file: 'wavefront.f90', compiler: 'mpif90', bytesPerCell: 24, iterations: 1 },
};

interface Usage {
  cpuSeconds: number;
  peakBytes: number;
}

const samplePath = (file: string): string => fileURLToPath(new URL(`../../public/samples/${file}`, import.meta.url));

/** Summed over the processes that `launcher` starts. */
function usageOf(command: Command, launcher: string[] = []): Usage {
  return inScratch((folder) => {
    const log = join(folder, 'usage');
    run([...launcher, 'time', '--append', '--output', log, '--format', '%U %S %M', ...command], folder, PATIENCE_MS);
    const rows = readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((row) => row.split(' ').map(Number));
    return {
      cpuSeconds: rows.reduce((sum, [user, system]) => sum + user + system, 0),
      peakBytes: rows.reduce((sum, [, , kilobytes]) => sum + 1024 * kilobytes, 0),
    };
  });
}

function againstRealRun(name: keyof typeof PROGRAMS): Result[] {
  const { file, compiler, bytesPerCell, iterations } = PROGRAMS[name];
  const size = 10 * Math.floor(Math.cbrt((MEMORY_SHARE * freemem()) / bytesPerCell) / 10);
  const args = [String(size), String(iterations)];
  const what = `\`${name} ${args.join(' ')}\` on ${RANKS} ranks`;
  const goal = `≥ ${LEAST_SAVING} × less`;
  if (!which.sync(compiler, { nothrow: true })) {
    return [{ what, strobe: `${compiler} is missing: install Debian's libopenmpi-dev and gfortran`, goal }];
  }
  const real = inScratch((folder) => {
    const program = join(folder, name);
    const modules = compiler === 'mpif90' ? ['-J', folder] : [];
    runCommand([compiler, '-O2', ...modules, samplePath(file), '-o', program, '-lm']);
    return usageOf([program, ...args], ['mpirun', ...CROWDED, '-n', String(RANKS)]);
  });
  const own = usageOf(strobeCommand('predict', samplePath(file), '--ranks', String(RANKS), '--json', '--', ...args));
  return [
    {
      what: `CPU time, ${what}`,
      strobe: `${formatSeconds(own.cpuSeconds)} (${Math.round(real.cpuSeconds / own.cpuSeconds)} × less)`,
      peer: `mpirun: ${formatSeconds(real.cpuSeconds)}`,
      goal,
      met: LEAST_SAVING * own.cpuSeconds <= real.cpuSeconds,
    },
    {
      what: 'Peak memory of the same',
      strobe: `${megabytes(own.peakBytes)} (${Math.round(real.peakBytes / own.peakBytes)} × less)`,
      peer: `mpirun: ${megabytes(real.peakBytes)}`,
      goal: '–',
    },
  ];
}

function atScale(): Result[] {
  const { cpuSeconds, peakBytes } = inScratch((folder) => {
    const options = ['--ranks', '4096', '-o', join(folder, 'halo3d.strobe')];
    return usageOf(strobeCommand('predict', samplePath('halo3d.c'), ...options, '--', '4000', '40'));
  });
  return [
    {
      what: '`halo3d 4000 40` on 4,096 ranks, to a `.strobe` file',
      strobe: `${megabytes(peakBytes)}, CPU ${formatSeconds(cpuSeconds)}`,
      goal: `≤ ${megabytes(MOST_BYTES)}`,
      met: peakBytes <= MOST_BYTES,
    },
  ];
}

function inPage(): Promise<Result[]> {
  return withPage(async (page) => {
    const peakSoFar = await watchMemory(page);
    const startMs = performance.now();
    await page.goto(`${page.url()}?trace=samples/halo3d.c#v=1&ranks=4096&args=4000%2040`);
    await page.waitForSelector('[data-state=ready]', { timeout: PATIENCE_MS });
    const seconds = (performance.now() - startMs) / 1000;
    const isDone = () => !document.querySelector('[aria-busy=true]') && document.querySelector('.finding');
    await page.waitForFunction(isDone, undefined, { timeout: PATIENCE_MS });
    const peakBytes = await peakSoFar();
    return [
      {
        what: '`halo3d 4000 40` on 4,096 ranks, in the page, with its loops and findings',
        strobe: `${megabytes(peakBytes)} for all of Chromium, drawn in ${formatSeconds(seconds)}`,
        goal: `≤ ${megabytes(MOST_BYTES)}`,
        met: peakBytes > 0 && peakBytes <= MOST_BYTES,
      },
    ];
  });
}

export const slicing: Measurement[] = [
  { name: 'slicing/halo3d', run: () => againstRealRun('halo3d') },
  { name: 'slicing/wavefront', run: () => againstRealRun('wavefront') },
  { name: 'slicing/4096', run: atScale },
  { name: 'slicing/page', run: inPage },
];
