import { availableParallelism } from 'node:os';
import { type ResourceLimits, type TransferListItem, Worker } from 'node:worker_threads';
import { Engine } from '../../engine';
import { serveHere } from '../../serve';
import type { StartedWorker } from '../../workers';
import { letCallbacksIdle } from './idleCallbacks';
import { readExtent } from './readFile';

export type { SharedExport } from './exportShare';
export type { Seat } from './fileTeam';
export { findFiles } from './findFiles';
export { findSources } from './findSources';
export { OutputFiles } from './outputFiles';
export { OutputFolder } from './outputFolder';

/** These bring the readers, the builder and the writers onto this thread, so they are loaded on first use. */
export const exportShare: typeof import('./exportShare').exportShare = async (...args) =>
  (await import('./exportShare')).exportShare(...args);

export const exportInTurns: typeof import('./exportInTurns').exportInTurns = async (...args) =>
  (await import('./exportInTurns')).exportInTurns(...args);

/** Readers make few objects, and by default each thread would set 48 MB aside for them. */
const READER_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 6 };

export function startThread(
  script: URL,
  onCrash: (cause: string) => void,
  resourceLimits = READER_LIMITS,
): StartedWorker {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(script, {
    workerData: { port: port2 },
    resourceLimits,
    // A thread that inherits this flag from `node -e` refuses to load a file.
    execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
    transferList: [port2 as unknown as TransferListItem],
  });
  let isRunning = true;
  const crash = (cause: string) => {
    if (!isRunning) return;
    isRunning = false;
    onCrash(cause);
  };
  worker.on('error', (error) => crash(error.message));
  // Code 0 is that of a thread whose port was closed.
  worker.on('exit', (code) => code === 0 || crash(`it ended with code ${code}`));
  const end = () => {
    isRunning = false;
    void worker.terminate();
  };
  return { port: port1, end };
}

/**
 * `workerScript` is the built `worker.ts`, beside the slicer's. The store stays on the calling thread: there is no page to keep responsive,
 * and a thread takes 30 ms to start.
 */
export function nodeEngine(workerScript: URL): Engine {
  letCallbacksIdle();
  return new Engine({
    cores: availableParallelism(),
    canShareMemory: true,
    start: (role, onCrash) => (role === 'store' ? serveHere(role, readExtent) : startThread(workerScript, onCrash)),
    startSlicer: (onCrash) => startThread(new URL('slicer.js', workerScript), onCrash, {}),
  });
}
