import { createDuckDB, DEFAULT_RUNTIME, type DuckDBBindings, VoidLogger } from '@duckdb/duckdb-wasm/blocking';
import wasm from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { expose } from 'comlink';
import { Database } from '../../sql/database';
import { holdLifeline } from './lifeline';

function refuse(): never {
  throw new Error('A query cannot reach the network.');
}

async function startDuckDB(): Promise<DuckDBBindings> {
  const bundle = { mainModule: wasm, mainWorker: '' };
  // This runtime, unlike the one for browsers, has no files or URLs.
  const duck = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), DEFAULT_RUNTIME);
  await duck.instantiate(() => {});
  // DuckDB's settings forbid it too, but its loader of extensions is JavaScript of its own.
  Object.assign(self, { fetch: refuse, XMLHttpRequest: refuse, WebSocket: refuse });
  return duck;
}

// DuckDB neither answers nor fails if its WebAssembly cannot be fetched or started.
self.onunhandledrejection = (event) => {
  event.preventDefault();
  const { reason } = event;
  throw new Error(`DuckDB could not be loaded (${reason?.message ?? reason})`);
};

holdLifeline();
self.onmessage = ({ ports }: MessageEvent) => expose(new Database(startDuckDB()), ports[0]);
