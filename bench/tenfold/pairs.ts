/** Traces of every format at two sizes, one ten times the other. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulateCell } from '../../src/testing/cell/simulate';
import { simulateTraining } from '../../src/testing/training';
import { writeChromeSteps } from '../generators/chromeSteps';
import { writeExtraeParaver } from '../generators/extraeParaver';
import { writeHaloOtf2 } from '../generators/haloOtf2';
import { writeOperatorsJson } from '../generators/operatorsJson';
import { writePerfettoProgram, writePerfettoSystem } from '../generators/perfetto';
import { writePerfSamples } from '../generators/perfSamples';
import { writeServerCtf, writeServerFtrace } from '../generators/serverCtf';
import { writeSkewedOtf2 } from '../generators/skewedOtf2';
import { writeSmpiPaje } from '../generators/smpiPaje';
import { writeMatrix, writeMonitoring } from '../generators/totals';
import { writtenOnce } from '../traces';
import { runCommand, strobeCommand } from '../wallTime';

export type Size = 1 | 10;

export interface Pair {
  /** What grows, and to what. */
  about: string;
  file: string;
  write(folder: string, size: Size): void;
  /** The steps beside reading. By default all; fewer where another pair has the same kind of run. */
  steps?: string[];
}

/** The generators' ranks form a square, so these are the squares nearest to a factor of ten. */
const SOME_RANKS = { 1: 19 ** 2, 10: 60 ** 2 };
/** Both above the number up to which matrices are dense. */
const MANY_RANKS = { 1: 33 ** 2, 10: 104 ** 2 };

function writeTraining(folder: string, ranks: number, steps: number): void {
  const { files } = simulateTraining({ ranks, steps, slowness: (rank) => (rank === 2 ? 1.25 : 1) });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
}

export const PAIRS: Record<string, Pair> = {
  'paraver-long': {
    about: 'Paraver, 64 ranks, to 120 MB',
    file: 'trace.prv',
    write: (folder, size) => writeExtraeParaver(folder, 64, 12e6 * size),
  },
  'paraver-ranks': {
    about: 'Paraver, to 3,600 ranks',
    file: 'trace.prv',
    write: (folder, size) => writeExtraeParaver(folder, SOME_RANKS[size], 35e3 * SOME_RANKS[size]),
  },
  'otf2-long': {
    about: 'OTF2, 16 ranks, to 5,000 iterations',
    file: 'traces.otf2',
    write: (folder, size) => writeHaloOtf2(folder, 16, 500 * size),
  },
  'otf2-ranks': {
    about: 'OTF2, to 10,816 ranks',
    file: 'traces.otf2',
    write: (folder, size) => writeHaloOtf2(folder, MANY_RANKS[size], 8),
  },
  'clocks-long': {
    about: 'OTF2, 64 wobbling clocks, to 1,500 iterations',
    file: 'traces.otf2',
    write: (folder, size) => writeSkewedOtf2(folder, 100, 20_000, 64, 150 * size),
    steps: ['clocks'],
  },
  'clocks-ranks': {
    about: 'OTF2, to 2,000 wobbling clocks',
    file: 'traces.otf2',
    write: (folder, size) => writeSkewedOtf2(folder, 100, 20_000, 200 * size, 50),
    steps: ['clocks'],
  },
  'paje-long': {
    about: 'Pajé, 64 ranks, to 40 MB',
    file: 'trace.paje',
    write: (folder, size) => writeSmpiPaje(folder, 64, 4e6 * size),
    steps: [],
  },
  'paje-ranks': {
    about: 'Pajé, to 5,000 ranks',
    file: 'trace.paje',
    write: (folder, size) => writeSmpiPaje(folder, 500 * size, 4e6 * size),
    steps: [],
  },
  ctf: { about: 'CTF, to 3 M events', file: 'kernel', write: (folder, size) => writeServerCtf(folder, 3e5 * size) },
  ftrace: {
    about: 'ftrace, to 1 M events',
    file: 'trace.txt',
    write: (folder, size) => writeServerFtrace(folder, 1e5 * size),
    steps: [],
  },
  perf: {
    about: 'perf, to 300,000 samples',
    file: 'perf.txt',
    write: (folder, size) => writePerfSamples(folder, 3e4 * size),
  },
  'chrome-steps': {
    about: 'Chrome JSON, to 1 M nested slices',
    file: 'trace.json',
    write: (folder, size) => writeChromeSteps(folder, 1e5 * size),
  },
  'chrome-arguments': {
    about: 'Chrome JSON, to 500,000 slices with arguments',
    file: 'trace.json',
    write: (folder, size) => writeOperatorsJson(folder, 5e4 * size),
    steps: ['search', 'valueKeys', 'profile'],
  },
  'pytorch-long': {
    about: 'PyTorch, 4 GPUs, to 300 steps',
    file: '.',
    write: (folder, size) => writeTraining(folder, 4, 30 * size),
  },
  'pytorch-ranks': {
    about: 'PyTorch, to 200 GPUs',
    file: '.',
    write: (folder, size) => writeTraining(folder, 20 * size, 6),
  },
  'perfetto-events': {
    about: 'Perfetto, to 600,000 track events',
    file: 'trace.pftrace',
    write: (folder, size) => writePerfettoProgram(folder, 6e4 * size),
  },
  'perfetto-sched': {
    about: 'Perfetto, the scheduling among 3 M events',
    file: 'trace.pftrace',
    write: (folder, size) => writePerfettoSystem(folder, 3e5 * size),
    steps: [],
  },
  cell: {
    about: 'Cell, 8 SPEs, to 100 runs of 16 contexts',
    file: 'run.cell',
    write: (folder, size) =>
      writeFileSync(join(folder, 'run.cell'), simulateCell({ spes: 8, contexts: 16, runs: 10 * size }).listing),
  },
  monitoring: {
    about: 'Monitoring, to 11,000 ranks',
    file: 'run.prof',
    write: (folder, size) => writeMonitoring(folder, 1100 * size),
  },
  matrix: {
    about: 'A matrix, to 20,000 ranks',
    file: 'matrix.txt',
    write: (folder, size) => writeMatrix(folder, 2000 * size),
    steps: [],
  },
  'strobe-long': stored('otf2-long', '.strobe, to 5,000 iterations'),
  'strobe-ranks': stored('otf2-ranks', '.strobe, to 10,816 ranks'),
};

function stored(source: string, about: string): Pair {
  const file = 'trace.strobe';
  const write = (folder: string, size: Size) =>
    void runCommand(strobeCommand('cut', pairPath(source, size), '--from', '0s', '-o', join(folder, file)));
  return { about, file, write, steps: [] };
}

export function pairPath(name: string, size: Size): string {
  const { file, write } = PAIRS[name];
  return writtenOnce(`tenfold-${name}-${size}`, { file, write: (folder) => write(folder, size) });
}
