export const METADATA_MAGIC = 0x75d11d57;
export const PACKET_MAGIC = 0xc1fc1fc1;
export const INDEX_MAGIC = 0xc1f1dcc1;

/** The byte order in which `bytes` has that number at `at`, if it does. */
export function magicOrder(bytes: Uint8Array, magic: number, at = 0): 'little' | 'big' | undefined {
  if (at + 4 > bytes.length) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset + at, 4);
  if (view.getUint32(0, true) === magic) return 'little';
  return view.getUint32(0) === magic ? 'big' : undefined;
}

export const hex = (bytes: ArrayLike<number>, separator = ''): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(separator);
