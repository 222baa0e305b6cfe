import { Engine } from '../../engine';
import EngineWorker from './worker?worker';

export function browserEngine(): Engine {
  return new Engine({
    cores: navigator.hardwareConcurrency || 2,
    canShareMemory: crossOriginIsolated,
    start(role, onCrash) {
      const worker = new EngineWorker({ name: `strobe-${role}` });
      const { port1, port2 } = new MessageChannel();
      worker.onerror = ({ message }) => onCrash(message ?? 'its script could not be loaded.');
      worker.postMessage(role, [port2]);
      return { port: port1, end: () => worker.terminate() };
    },
  });
}
