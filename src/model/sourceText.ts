/**
 * A compiler copies a string's bytes as they were saved, so the size of a message may depend on a file's encoding.
 * Source that is not UTF-8 keeps each byte above 127 as a lone surrogate, which no UTF-8 decodes to.
 */
const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/gu;

export function decodeSource(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    return Array.from(bytes.subarray(start), (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte)).join(
      '',
    );
  }
}

/** The bytes that a stretch of source was saved as. */
export function savedBytes(text: string): Uint8Array {
  const encoder = new TextEncoder();
  const parts = text.split(ESCAPED);
  if (parts.length === 1) return encoder.encode(text);
  return Uint8Array.from(parts.flatMap((part, i) => (i % 2 ? part.charCodeAt(0) - ESCAPE : [...encoder.encode(part)])));
}

/** For showing: kept bytes are taken for Latin-1. */
export const legible = (text: string): string =>
  text.replace(ESCAPED, (escaped) => String.fromCharCode(escaped.charCodeAt(0) - ESCAPE));
