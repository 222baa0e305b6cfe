import type { ReadExtent } from './source';

export const readBlobExtent: ReadExtent = async ({ file, offset, size }) => {
  if (typeof file === 'string') throw new Error(`${file} is a path, and only a Blob can be read here.`);
  // Even a slice costs a round trip to the browser's own process.
  return new Uint8Array(
    await (offset === 0 && size === file.size ? file : file.slice(offset, offset + size)).arrayBuffer(),
  );
};
