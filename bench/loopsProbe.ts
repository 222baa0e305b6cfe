/** A process that opens one trace and finds its loops, and prints a `LoopsReport` as JSON. */
import { pathToFileURL } from 'node:url';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';

export interface LoopsReport {
  readSeconds: number;
  detectSeconds: number;
  iterations: number[];
}

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const startMs = performance.now();
const { handle } = await engine.open(findFiles([path]));
const readMs = performance.now();
const { loops } = await engine.analyse(handle, 'structure', { scope: {} });
const report: LoopsReport = {
  readSeconds: (readMs - startMs) / 1000,
  detectSeconds: (performance.now() - readMs) / 1000,
  iterations: loops.map(({ iterations }) => iterations),
};
process.stdout.write(JSON.stringify(report), () => process.exit());
