import type { TarHeader } from 'modern-tar';
import { concat } from './bytes';
import type { Cursor } from './cursor';

const BLOCK_BYTES = 512;
const SIZE_FIELD = [124, 136] as const;
const CHECKSUM_FIELD = [148, 156] as const;
const TYPE_OFFSET = 156;
/** Records that describe the entry after them: pax attributes, and GNU's long names. */
const PREFIX_TYPES = 'xgLK';
const MAX_PREFIX_BYTES = 8 * 2 ** 20;
const SPACE = 0x20;

export interface TarRecord {
  header: TarHeader;
  /** Where the content starts in the archive. */
  offset: number;
  /** The content is stored without its holes. */
  sparse: boolean;
}

/**
 * Walks from header to header, and goes on at the next sound one after damage. The caller may move the cursor through
 * an entry's content. modern-tar is given the headers alone, since its stream decoder tells no offsets, and on damage
 * drops the entries that it has read ahead.
 */
export async function* tarHeaders(
  cursor: Cursor,
  report: (offset: number, cause: string) => void,
): AsyncIterable<TarRecord> {
  const { unpackTar } = await import('modern-tar');
  let offset = 0;
  let prefix: Uint8Array[] = [];
  let prefixBytes = 0;
  let zeroBlocks = 0;
  // While a header is sought, zeros may be content, and so do not end the archive.
  let lost = false;

  while (zeroBlocks < 2 || lost) {
    const blockOffset = offset;
    const block = await cursor.copy(offset, BLOCK_BYTES);
    if (block.length < BLOCK_BYTES) {
      if (zeroBlocks < 2) report(cursor.end, 'the archive ends early');
      return;
    }
    offset += BLOCK_BYTES;
    zeroBlocks = block.every((byte) => byte === 0) ? zeroBlocks + 1 : 0;
    if (zeroBlocks > 0) continue;

    let header: TarHeader | undefined;
    const type = String.fromCharCode(block[TYPE_OFFSET]);
    if (matchesChecksum(block)) {
      if (PREFIX_TYPES.includes(type)) {
        const size = padded(octal(block, SIZE_FIELD));
        prefixBytes += BLOCK_BYTES + size;
        if (size >= 0 && prefixBytes <= MAX_PREFIX_BYTES) {
          prefix.push(block, await cursor.copy(offset, size));
          offset += size;
          continue;
        }
      } else {
        const entries = await unpackTar(concat([...prefix, block]), { strict: false }).catch(() => []);
        header = entries.at(0)?.header;
      }
    }
    prefix = [];
    prefixBytes = 0;

    if (header) {
      const sparse = type === 'S' || Object.keys(header.pax ?? {}).some((key) => key.startsWith('GNU.sparse.'));
      yield { header, offset, sparse };
      offset += padded(header.size);
    } else if (!lost) {
      report(blockOffset, 'the header of an entry is corrupt');
    }
    lost = !header;
  }
}

function padded(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

function octal(block: Uint8Array, [from, to]: readonly [number, number]): number {
  return Number.parseInt(String.fromCharCode(...block.subarray(from, to)), 8);
}

/** The sum of the header's bytes, with spaces in place of the checksum itself. */
function matchesChecksum(block: Uint8Array): boolean {
  const [from, to] = CHECKSUM_FIELD;
  let sum = 0;
  for (let i = 0; i < BLOCK_BYTES; i++) sum += i >= from && i < to ? SPACE : block[i];
  return sum === octal(block, CHECKSUM_FIELD);
}
