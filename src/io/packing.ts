/** One character stands for one byte. */
const SIGNATURES = {
  gzip: ['\x1f\x8b\x08'],
  // An entry, the directory of an empty archive, or the first part of a split one.
  zip: ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08'],
  xz: ['\xfd7zXZ\0'],
  zstd: ['\x28\xb5\x2f\xfd'],
  '7z': ['7z\xbc\xaf\x27\x1c'],
};
const TAR_SIGNATURES = ['ustar\0', 'ustar  \0'];
const TAR_SIGNATURE_OFFSET = 257;
/** A first block, or the end of an empty stream. `BZh` alone could start a text. */
const BZIP2_BLOCKS = ['1AY&SY', '\x17rE8P\x90'];

function hasAny(head: Uint8Array, signatures: string[], offset = 0): boolean {
  return signatures.some((text) => String.fromCharCode(...head.subarray(offset, offset + text.length)) === text);
}

export function isGzip(head: Uint8Array): boolean {
  return hasAny(head, SIGNATURES.gzip);
}

export function archiveKind(head: Uint8Array): 'zip' | 'tar' | undefined {
  if (hasAny(head, SIGNATURES.zip)) return 'zip';
  return hasAny(head, TAR_SIGNATURES, TAR_SIGNATURE_OFFSET) ? 'tar' : undefined;
}

/** The name of a packing that is recognised but not read, for a message to the user. */
export function unsupportedPacking(head: Uint8Array): string | undefined {
  if (hasAny(head, ['BZh']) && hasAny(head, BZIP2_BLOCKS, 4)) return 'bzip2';
  return (['xz', 'zstd', '7z'] as const).find((name) => hasAny(head, SIGNATURES[name]));
}
