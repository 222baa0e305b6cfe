import type { ReadExtent } from './source';

export const readBlobExtent: ReadExtent = async ({ file, offset, size }) => {
  if (typeof file === 'string') throw new Error(`${file} is a path, and only a Blob can be read here.`);
  return new Uint8Array(await file.slice(offset, offset + size).arrayBuffer());
};
