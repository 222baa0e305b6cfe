import { transfer } from 'comlink';
import { buffersOf } from '../model/columns';

/** Marks `value` to be posted with the buffers under `owned` moved, not copied. The sender loses them. */
export function moving<T>(value: T, owned: unknown = value): T {
  const buffers = [...buffersOf(owned)].filter((buffer) => buffer instanceof ArrayBuffer && buffer.byteLength > 0);
  return transfer(value, buffers as ArrayBuffer[]);
}
