/** A process that opens one trace and finds its wait states and critical path, and prints a `WaitsReport` as JSON. */
import { pathToFileURL } from 'node:url';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';
import { type Cost, measured } from './cost';

export interface WaitsReport {
  read: Cost;
  analyse: Cost;
  waits: number;
}

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const [{ handle }, read] = await measured(() => engine.open(findFiles([path])));
const [[{ total }], analyse] = await measured(() =>
  Promise.all([engine.analyse(handle, 'waits', { scope: {} }), engine.analyse(handle, 'criticalPath', { scope: {} })]),
);
const report: WaitsReport = { read, analyse, waits: total.count };
process.stdout.write(JSON.stringify(report), () => process.exit());
