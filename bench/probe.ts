/** Runs a script of the benchmark in a process of its own, on the built workers. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { DATA_FOLDER } from './traces';
import { type Command, runCommand } from './wallTime';

type Probe =
  | 'memoryProbe'
  | 'loopsProbe'
  | 'clocksProbe'
  | 'scalingProbe'
  | 'waitsProbe'
  | 'searchProbe'
  | 'tenfoldProbe'
  | 'callTreeProbe'
  | 'placementProbe';

const besideThis = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Builds a script, and gives the command that runs it on a trace. It prints its report as JSON. */
export async function probeCommand(script: Probe, nodeFlags: string[] = []): Promise<(...paths: string[]) => Command> {
  // Bundled, or the time and memory of a TypeScript loader would be counted as Strobe's.
  const outDir = join(DATA_FOLDER, 'probe', script);
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr: besideThis(`${script}.ts`), outDir, target: 'node20' },
  });
  const command = [process.execPath, ...nodeFlags, join(outDir, `${script}.js`), besideThis('../dist-cli/worker.js')];
  // A child's peak memory starts at the size of the process that forked it, so a small shell does the forking.
  return (...paths) => ['sh', '-c', '"$@"; exit $?', 'sh', ...command, ...paths];
}

export async function prepareProbe<Report>(
  script: Probe,
  nodeFlags?: string[],
): Promise<(...paths: string[]) => Report> {
  const command = await probeCommand(script, nodeFlags);
  return (...paths) => JSON.parse(runCommand(command(...paths)));
}
