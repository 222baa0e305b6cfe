/** UTF-16 with a byte order mark, which PowerShell's `>` and Notepad's "Unicode" make of any text. */
import { firstBytes } from './bytes';
import { type Chunk, HEAD_BYTES, type Source } from './source';

/** Every format starts in ASCII. A binary stream may begin like a mark, but hardly goes on so. */
const isAscii = (unit: number): boolean => unit >= 9 && unit < 0x7f;

function utf16Of(head: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  const mark = (head[0] << 8) | head[1];
  if (mark !== 0xfffe && mark !== 0xfeff) return undefined;
  const encoding = mark === 0xfffe ? 'utf-16le' : 'utf-16be';
  const start = new TextDecoder(encoding).decode(head.subarray(0, 4));
  return start === '' || isAscii(start.charCodeAt(0)) ? encoding : undefined;
}

/** A whole file's bytes, in UTF-8 if they were UTF-16. */
export function utf8Of(bytes: Uint8Array): Uint8Array {
  const encoding = utf16Of(bytes);
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** A whole file's text, less its byte order mark. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(utf8Of(bytes));

/** Readers scan bytes, so UTF-16 is turned into UTF-8 on its way to them. Any other source is given back. */
export async function asUtf8(source: Source): Promise<Source> {
  const encoding = utf16Of(source.head);
  if (!encoding) return source;
  async function* stream(): AsyncIterable<Chunk> {
    const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
    for await (const chunk of source.stream()) {
      const bytes = encoder.encode(decoder.decode(chunk.bytes, { stream: true }));
      if (bytes.length > 0) yield { bytes, storedBytes: chunk.storedBytes };
    }
  }
  return { ...source, slices: undefined, head: await firstBytes(stream(), HEAD_BYTES), stream };
}
