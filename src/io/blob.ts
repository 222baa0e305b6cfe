import type { ReadExtent } from './source';

function unreadable(file: Blob): Error {
  return new Error(
    'name' in file
      ? `${file.name} has changed, or been moved or removed, since it was chosen. Once it is whole, choose it again.`
      : 'The browser has lost what it fetched. Its storage may be full.',
  );
}

export const readBlobExtent: ReadExtent = async ({ file, offset, size }) => {
  if (typeof file === 'string') throw new Error(`${file} is a path, and only a Blob can be read here.`);
  // Even a slice costs a round trip to the browser's own process.
  const part = offset === 0 && size === file.size ? file : file.slice(offset, offset + size);
  const buffer = await part.arrayBuffer().catch((error: unknown) => {
    throw error instanceof DOMException ? unreadable(file) : error;
  });
  if (buffer.byteLength < size)
    throw new Error(`${'name' in file ? file.name : 'The file'} has become shorter since it was chosen.`);
  return new Uint8Array(buffer);
};
