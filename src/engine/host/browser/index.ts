import { Engine, type StartedWorker } from '../../engine';
import SlicerWorker from './slicerWorker?worker';
import SqlWorker from './sqlWorker?worker';
import EngineWorker from './worker?worker';

function connect(Script: typeof EngineWorker, role: string, onCrash: (cause: string) => void): StartedWorker {
  const worker = new Script({ name: `strobe-${role}` });
  const { port1, port2 } = new MessageChannel();
  worker.onerror = ({ message }) => onCrash(message ?? 'its script could not be loaded.');
  worker.postMessage(role, [port2]);
  return { port: port1, end: () => worker.terminate() };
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
