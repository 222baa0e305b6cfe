import type { MessagePort as NodePort } from 'node:worker_threads';
import { expose, transferHandlers, wrap } from 'comlink';

const unref = (port: MessagePort): void => (port as unknown as NodePort).unref();

/**
 * comlink gives each callback a channel, which stays open until the callback is collected. It must not keep a process
 * alive whose traces are all closed.
 */
export function letCallbacksIdle(): void {
  const standard = transferHandlers.get('proxy');
  if (!standard) return;
  transferHandlers.set('proxy', {
    canHandle: standard.canHandle,
    serialize(callback) {
      const { port1, port2 } = new MessageChannel();
      expose(callback, port1);
      unref(port1);
      return [port2, [port2]];
    },
    deserialize(port: MessagePort) {
      const callback = wrap(port);
      unref(port);
      return callback;
    },
  });
}
