/** A process that opens one trace and aligns its clocks, and prints a `ClocksReport` as JSON. */
import { pathToFileURL } from 'node:url';
import type { ClockModel } from '../src/engine/api';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';

export interface Cost {
  seconds: number;
  /** Of all threads. */
  cpuSeconds: number;
}

export interface ClocksReport {
  read: Cost;
  align: Cost;
  model?: ClockModel;
  violationsLeft: number;
}

async function measured<T>(work: () => Promise<T>): Promise<[T, Cost]> {
  const [startMs, before] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, { seconds: (performance.now() - startMs) / 1000, cpuSeconds: (user + system) / 1e6 }];
}

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const [recorded, read] = await measured(() => engine.open(findFiles([path])));
const [aligned, align] = await measured(() => engine.align(recorded));
const { repair } = await engine.analyse(recorded.handle, 'clocks', { repair: true });
const { violations } = await engine.analyse(aligned.handle, 'clocks', { repair: false });
const report: ClocksReport = { read, align, model: repair?.model, violationsLeft: violations };
process.stdout.write(JSON.stringify(report), () => process.exit());
