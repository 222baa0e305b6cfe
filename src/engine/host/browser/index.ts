import { Engine } from '../../engine';
import { failOnLostMessage } from '../../mishaps';
import type { StartedWorker } from '../../workers';
import { watchLifeline } from './lifeline';
import SlicerWorker from './slicerWorker?worker';
import SqlWorker from './sqlWorker?worker';
import EngineWorker from './worker?worker';

function connect(Script: typeof EngineWorker, role: string, onCrash: (cause: string) => void): StartedWorker {
  const worker = new Script({ name: `strobe-${role}` });
  const { port1, port2 } = new MessageChannel();
  const running = new AbortController();
  const end = () => {
    running.abort();
    worker.terminate();
  };
  const crash = (cause: string) => {
    if (running.signal.aborted) return;
    end();
    onCrash(cause);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    crash(event.message || 'its script could not be fetched. If the server has a newer Strobe, reload the page.');
  };
  watchLifeline(worker, running.signal, () => crash('the browser ended it, perhaps for want of memory.'));
  failOnLostMessage(port1, crash);
  worker.postMessage(role, [port2]);
  return { port: port1, end };
}

export function browserEngine(): Engine {
  return new Engine({
    cores: navigator.hardwareConcurrency || 2,
    canShareMemory: crossOriginIsolated,
    start: (role, onCrash) => connect(EngineWorker, role, onCrash),
    startSlicer: SlicerWorker && ((onCrash) => connect(SlicerWorker, 'slicer', onCrash)),
    startSql: SqlWorker && ((onCrash) => connect(SqlWorker, 'sql', onCrash)),
  });
}
