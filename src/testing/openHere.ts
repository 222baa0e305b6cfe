/** For tests and benchmarks: the engine and the loader with every worker on the calling thread. */
import { expose } from 'comlink';
import { Engine } from '../engine/engine';
import { findFiles } from '../engine/host/node/findFiles';
import { readExtent } from '../engine/host/node/readFile';
import { type LoadOptions, load } from '../engine/load';
import { Pool } from '../engine/pool';
import { serveHere } from '../engine/serve';
import type { StartedWorker } from '../engine/workers';
import type { InputFile } from '../io/source';
import type { Trace } from '../model/trace';

/** File contents by path. */
export type Files = Record<string, string | Uint8Array>;

export function inputsOf(files: Files): InputFile[] {
  return Object.entries(files).map(([path, content]) => {
    const file = new Blob([content as BlobPart]);
    return { path, file, size: file.size };
  });
}

/** The slicer is loaded on first use, so other tests do not wait for it. */
function startSlicer(): StartedWorker {
  const { port1, port2 } = new MessageChannel();
  void import('../engine/predict/slicerWorker').then(({ SlicerWorker }) => expose(new SlicerWorker(readExtent), port2));
  return { port: port1, end: () => port2.close() };
}

export const engineHere = (canShareMemory = false): Engine =>
  new Engine({ cores: 2, canShareMemory, start: (role) => serveHere(role, readExtent), startSlicer });

/** The trace in a path on disk, or in files given by content. */
export async function readTrace(
  input: string | Files,
  options: LoadOptions & { workers?: number } = {},
): Promise<Trace> {
  const pool = new Pool(Array.from({ length: options.workers ?? 1 }, () => serveHere('pool', readExtent).port));
  const context = { pool, shared: false, readExtent, signal: new AbortController().signal, onProgress: () => {} };
  try {
    return (await load(typeof input === 'string' ? findFiles([input]) : inputsOf(input), options, context)).trace;
  } finally {
    pool.close();
  }
}
