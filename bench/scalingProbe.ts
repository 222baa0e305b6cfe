/** A process that reports on a kernel trace with one worker, cut as for many, and prints a `ScalingReport` as JSON. */
import { performance } from 'node:perf_hooks';
import { pathToFileURL } from 'node:url';
import { findFiles, nodeEngine } from '../src/engine/host/node/index';
import { PROJECTED_WORKERS, type ScalingReport } from './projection';

const [workerScript, path] = process.argv.slice(2);
const engine = nodeEngine(pathToFileURL(workerScript));
const files = findFiles([path]);
const before = performance.eventLoopUtilization();
const options = { workers: 1, cutFor: PROJECTED_WORKERS, eventDetail: 'none', afterStartUp: true } as const;
const { handle, work } = await engine.open(files, options);
const analysesMs: number[] = [];
for (const analyse of [
  () => engine.analyse(handle, 'cpuUse', { scope: {} }),
  () => engine.analyse(handle, 'ioUse', { scope: {} }),
  () => engine.analyse(handle, 'latencies', { scope: {}, of: 'syscalls' }),
]) {
  const startMs = performance.now();
  await analyse();
  analysesMs.push(performance.now() - startMs);
}
const report: ScalingReport = { work, storeMs: performance.eventLoopUtilization(before).active, analysesMs };
process.stdout.write(JSON.stringify(report), () => process.exit());
