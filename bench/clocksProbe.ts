/** A process that opens one trace and aligns its clocks, and prints a `ClocksReport` as JSON. */
import { pathToFileURL } from 'node:url';
import type { ClockModel } from '../src/engine/api';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';
import { type Cost, measured } from './cost';

export interface ClocksReport {
  read: Cost;
  align: Cost;
  model?: ClockModel;
  violationsLeft: number;
}

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const [recorded, read] = await measured(() => engine.open(findFiles([path])));
const [aligned, align] = await measured(() => engine.align(recorded));
const { repair } = await engine.analyse(recorded.handle, 'clocks', { repair: true });
const { violations } = await engine.analyse(aligned.handle, 'clocks', { repair: false });
const report: ClocksReport = { read, align, model: repair?.model, violationsLeft: violations };
process.stdout.write(JSON.stringify(report), () => process.exit());
