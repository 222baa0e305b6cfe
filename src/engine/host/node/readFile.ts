import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { readBlobExtent } from '../../../io/blob';
import type { ReadExtent } from '../../../io/source';

export const versionOf = ({ size, mtimeMs }: Stats): string => `${size}-${mtimeMs}`;

function open(file: string): number {
  try {
    return openSync(file, 'r');
  } catch (error) {
    const isGone = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw isGone ? new Error(`${file} was moved or removed while it was being read.`) : error;
  }
}

/** It blocks: each thread has a core to itself, and a read through Node's own threads would take turns with them. */
export const readExtent: ReadExtent = async (extent, room) => {
  const { file, offset, size, version } = extent;
  if (typeof file !== 'string') return readBlobExtent(extent);
  const descriptor = open(file);
  try {
    const bytes = room?.subarray(0, size) ?? new Uint8Array(Buffer.allocUnsafeSlow(size).buffer);
    for (let filled = 0; filled < size; ) {
      const count = readSync(descriptor, bytes, filled, size - filled, offset + filled);
      if (count === 0) throw new Error(`${file} became shorter while it was being read.`);
      filled += count;
    }
    if (version !== undefined && version !== versionOf(fstatSync(descriptor)))
      throw new Error(`${file} changed while it was being read. Once it is whole, try again.`);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
};
