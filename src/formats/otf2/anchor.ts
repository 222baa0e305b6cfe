import { Cursor, isChunkStart } from './cursor';

export interface Anchor {
  eventChunkBytes: number;
  definitionChunkBytes: number;
  creator?: string;
}

const MAGIC = [0x4f, 0x54, 0x46, 0x32, 0];
const FIRST_TEXT = 46;
/** The library allows 256 KiB to 16 MiB. */
const CHUNK_BYTES = { least: 64, most: 1 << 24 };

export const isAnchor = (head: Uint8Array): boolean =>
  isChunkStart(head) && MAGIC.every((byte, i) => head[2 + i] === byte);

export function parseAnchor(head: Uint8Array, file: string): Anchor {
  const cursor = new Cursor(head);
  cursor.takeByteOrder(0);
  cursor.at = 12;
  const [eventChunkBytes, definitionChunkBytes] = [Number(cursor.u64()), Number(cursor.u64())];
  const [substrate, compression] = [cursor.u8(), cursor.u8()];
  if (
    cursor.overrun ||
    [eventChunkBytes, definitionChunkBytes].some((n) => n < CHUNK_BYTES.least || n > CHUNK_BYTES.most)
  ) {
    throw new Error(`The OTF2 anchor ${file} is damaged: its chunk sizes cannot be read.`);
  }
  if (substrate === 2) {
    throw new Error(`${file} keeps its events in SION containers, which Strobe cannot read. Record with plain files.`);
  }
  if (substrate !== 1) throw new Error(`${file} was written with no file substrate, so it has no events.`);
  if (compression === 2) throw new Error(`${file} uses OTF2's own zlib compression, which Strobe cannot read.`);
  cursor.at = Math.min(FIRST_TEXT, head.length);
  const [, creator] = [cursor.text(), cursor.text()];
  return { eventChunkBytes, definitionChunkBytes, creator: creator || undefined };
}
