import { transfer } from 'comlink';
import { buffersOf } from '../model/columns';

const ownBuffers = (value: unknown): ArrayBuffer[] =>
  [...buffersOf(value)].filter(
    (buffer): buffer is ArrayBuffer => buffer instanceof ArrayBuffer && buffer.byteLength > 0,
  );

/** Marks `value` to be posted with the buffers under `owned` moved, not copied. The sender loses them. */
export const moving = <T>(value: T, owned: unknown = value): T => transfer(value, ownBuffers(owned));

/**
 * Frees the buffers under `value` now, by posting them to nobody. A thread would keep up to a gigabyte of them as garbage,
 * and Chromium keeps a buffer that came in a message even after `ArrayBuffer.transfer`. Under Node the collector does
 * better by itself: posting them raises the peak by about half.
 */
export function release(value: unknown): void {
  if (import.meta.env?.SSR) return;
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, ownBuffers(value));
  port1.close();
  port2.close();
}
