import { readBlobExtent } from '../../../io/blob';
import type { ReadExtent } from '../../../io/source';

/** A file named by a string is one that `strobe open` serves, a range at a time. */
export const readExtent: ReadExtent = async (extent) => {
  const { file, offset, size } = extent;
  if (typeof file !== 'string') return readBlobExtent(extent);
  if (size === 0) return new Uint8Array(0);
  const response = await fetch(file, { headers: { Range: `bytes=${offset}-${offset + size - 1}` }, cache: 'no-store' });
  if (response.status !== 206) throw new Error(`${file} could not be read: its server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
};
