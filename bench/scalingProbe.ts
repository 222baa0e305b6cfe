/** A process that reports on a kernel trace with one worker, cut as for many, and prints a `ScalingReport` as JSON. */
import { performance } from 'node:perf_hooks';
import { pathToFileURL } from 'node:url';
import { shareOut } from '../src/analysis/sharing';
import { traceInfo } from '../src/analysis/summary/traceInfo';
import { sharingOf } from '../src/engine/analyses';
import { findFiles, startThread } from '../src/engine/host/node/index';
import { readExtent } from '../src/engine/host/node/readFile';
import { load } from '../src/engine/load';
import { Pool } from '../src/engine/pool';
import { PROJECTED_WORKERS, type ScalingReport, type Timing } from './projection';

const ANALYSES = [
  ['cpuUse', { scope: {} }],
  ['ioUse', { scope: {} }],
  ['latencies', { scope: {}, of: 'syscalls' }],
] as const;

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, Timing]> {
  const [before, startMs] = [performance.eventLoopUtilization(), performance.now()];
  const result = await work();
  return [result, { wallMs: performance.now() - startMs, storeMs: performance.eventLoopUtilization(before).active }];
}

const [workerScript, smallPath, largePath] = process.argv.slice(2);
const pool = new Pool([startThread(pathToFileURL(workerScript), console.error).port]);
const { signal } = new AbortController();
const context = { pool, shared: true, readExtent, signal, onProgress: () => {} };

async function measure(path: string): Promise<ScalingReport> {
  const files = findFiles([path]);
  const [{ trace, work }, opening] = await timed(async () => {
    const loaded = await load(files, { cutFor: PROJECTED_WORKERS, eventDetail: 'none' }, context);
    traceInfo(loaded.trace, loaded.namesInUse);
    return loaded;
  });
  const report: ScalingReport = { work, opening, analyses: [] };
  for (const [job, [name, request]] of ANALYSES.entries()) {
    // A copy, so that each analysis pays for giving the trace to a worker.
    const [, timing] = await timed(() => pool.analyse({ ...trace }, job, name, request, signal, PROJECTED_WORKERS));
    const lanes = (await sharingOf(name))?.lanes(trace, request);
    report.analyses.push({ ...timing, shares: lanes ? shareOut(trace, lanes, PROJECTED_WORKERS).length : 1 });
  }
  return report;
}

// Start-up is left out: a smaller trace first gets the worker running and the code compiled.
await measure(smallPath);
process.stdout.write(JSON.stringify(await measure(largePath)), () => process.exit());
