import { transfer } from 'comlink';
import { buffersOf } from '../model/columns';

/** Marks `value` to be posted with the buffers under `owned` moved, not copied. The sender loses them. */
export function moving<T>(value: T, owned: unknown = value): T {
  const buffers = [...buffersOf(owned)].filter((buffer) => buffer instanceof ArrayBuffer && buffer.byteLength > 0);
  return transfer(value, buffers as ArrayBuffer[]);
}

/**
 * Frees the buffers under `value` now. A thread collects its garbage only when it allocates more, and another thread's
 * allocations do not count. Node 20 has no call for it.
 */
export function release(value: unknown): void {
  for (const buffer of buffersOf(value)) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
