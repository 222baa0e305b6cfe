import { expose } from 'comlink';
import type { ReadExtent } from '../io/source';
import { failOnLostMessage } from './mishaps';
import { PoolWorker } from './poolWorker';
import { Store } from './store';
import type { Role, StartedWorker } from './workers';

/** Makes the calling thread answer on `port` as a store or as a worker of a pool. */
export function serve(role: Role, port: MessagePort, readExtent: ReadExtent): void {
  failOnLostMessage(port);
  expose(role === 'store' ? new Store(readExtent) : new PoolWorker(readExtent), port);
}

/** A worker in all but its thread, which is the caller's. */
export function serveHere(role: Role, readExtent: ReadExtent): StartedWorker {
  const { port1, port2 } = new MessageChannel();
  serve(role, port2, readExtent);
  return { port: port1, end: () => port2.close() };
}
