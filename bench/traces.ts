/** The benchmark's large traces. They are seeded, so every machine writes the same bytes. */
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeChromeSteps } from './generators/chromeSteps';
import { writeExtraeParaver } from './generators/extraeParaver';
import { EVENTS_PER_ITERATION, SPANS_PER_ITERATION, writeHaloOtf2 } from './generators/haloOtf2';
import { writeOperatorsJson } from './generators/operatorsJson';
import { writePerfettoProgram, writePerfettoSystem } from './generators/perfetto';
import { writeServerCtf } from './generators/serverCtf';
import { writeSkewedOtf2 } from './generators/skewedOtf2';
import { writeSmpiPaje } from './generators/smpiPaje';

export const DATA_FOLDER = fileURLToPath(new URL('data', import.meta.url));

export interface Recipe {
  /** The file or folder that stands for the trace. */
  file: string;
  write(folder: string): void;
}

const halo = (ranks: number, total: number, perIteration: number): Recipe => ({
  file: 'traces.otf2',
  write: (folder) => writeHaloOtf2(folder, ranks, Math.round(total / ranks / perIteration)),
});

const server = (events: number): Recipe => ({ file: 'kernel', write: (folder) => writeServerCtf(folder, events) });

const skewed = (driftPpm: number, wobbleNs: number): Recipe => ({
  file: 'traces.otf2',
  write: (folder) => writeSkewedOtf2(folder, driftPpm, wobbleNs),
});

const RECIPES = {
  'paraver-200mb': { file: 'trace.prv', write: (folder) => writeExtraeParaver(folder, 64, 200e6) },
  'paraver-10gb': { file: 'trace.prv', write: (folder) => writeExtraeParaver(folder, 64, 10e9, 30e6) },
  'paje-50mb': { file: 'trace.paje', write: (folder) => writeSmpiPaje(folder, 64, 50e6) },
  'perfetto-3m': { file: 'trace.pftrace', write: (folder) => writePerfettoProgram(folder, 3e6) },
  'perfetto-sched': { file: 'trace.pftrace', write: (folder) => writePerfettoSystem(folder, 8e6) },
  'otf2-6m': halo(64, 6e6, EVENTS_PER_ITERATION),
  'otf2-100m-spans': halo(64, 100e6, SPANS_PER_ITERATION),
  'otf2-10m-spans': halo(64, 10e6, SPANS_PER_ITERATION),
  'otf2-1m-spans': halo(64, 1e6, SPANS_PER_ITERATION),
  'otf2-100k-spans': halo(64, 1e5, SPANS_PER_ITERATION),
  'otf2-4096-ranks': halo(4096, 2e6, SPANS_PER_ITERATION),
  'otf2-16384-ranks': halo(16384, 10e6, SPANS_PER_ITERATION),
  'otf2-offsets': skewed(0, 0),
  'otf2-drift': skewed(100, 0),
  'otf2-wobble': skewed(100, 20_000),
  'chrome-3m': { file: 'trace.json', write: (folder) => writeChromeSteps(folder, 3e6) },
  'chrome-15m': { file: 'trace.json', write: (folder) => writeChromeSteps(folder, 15e6) },
  'chrome-10m-spans': { file: 'trace.json', write: (folder) => writeOperatorsJson(folder, 10e6) },
  'ctf-8m': server(8e6),
  'ctf-50m': server(50e6),
} satisfies Record<string, Recipe>;

export type TraceName = keyof typeof RECIPES;

export const tracePath = (name: TraceName): string => writtenOnce(name, RECIPES[name]);

/** The .prv or .paje, the OTF2 anchor or the CTF folder of a trace, in a folder of its own that is written on first use. */
export function writtenOnce(name: string, recipe: Recipe): string {
  const folder = join(DATA_FOLDER, name);
  if (!existsSync(folder)) {
    process.stderr.write(`Writing ${folder}\n`);
    mkdirSync(DATA_FOLDER, { recursive: true });
    // An interrupted run must not leave half a trace to be reused.
    const draft = mkdtempSync(`${folder}.draft-`);
    try {
      recipe.write(draft);
      if (!existsSync(folder)) renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(folder, recipe.file);
}
