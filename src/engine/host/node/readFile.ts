import { closeSync, openSync, readSync } from 'node:fs';
import { readBlobExtent } from '../../../io/blob';
import type { ReadExtent } from '../../../io/source';

/** It blocks: each thread has a core to itself, and a read through Node's own threads would take turns with them. */
export const readExtent: ReadExtent = async (extent, room) => {
  const { file, offset, size } = extent;
  if (typeof file !== 'string') return readBlobExtent(extent);
  const descriptor = openSync(file, 'r');
  try {
    const bytes = room?.subarray(0, size) ?? new Uint8Array(Buffer.allocUnsafeSlow(size).buffer);
    for (let filled = 0; filled < size; ) {
      const count = readSync(descriptor, bytes, filled, size - filled, offset + filled);
      if (count === 0) throw new Error(`${file} became shorter while it was being read.`);
      filled += count;
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
};
