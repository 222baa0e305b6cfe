/** Cuts text between records, of which each is a line with a head and the lines that follow it. */
import { concat } from '../../io/bytes';
import { checkLineLength } from '../../io/limits';
import { cutLines } from '../../io/pieces';
import { narrow, readAtSlices, type Slices } from '../../io/ranges';
import type { Piece, Source } from '../../io/source';
import { NONE } from '../../model/trace';
import { Head, type HeadReader } from './head';
import { hasAt, NEWLINE } from './scan';

const FIRST_PROBE_BYTES = 1 << 12;
/** Text that goes on this long without a record is cut at any line. */
const MOST_RECORD_BYTES = 1 << 24;

/**
 * The start of a record after `from`, or `NONE`. A line that tells of lost events needs the records on both its sides,
 * so the cut is between two records that have no such line between them.
 */
function findCut(bytes: Uint8Array, from: number, readHead: HeadReader): number {
  const head = new Head();
  let followsRecord = false;
  for (let start = bytes.indexOf(NEWLINE, from) + 1; start > 0; ) {
    const end = bytes.indexOf(NEWLINE, start);
    if (end < 0) break;
    if (start - from > MOST_RECORD_BYTES) return start;
    if (readHead(bytes, start, end, head)) {
      if (followsRecord) return start;
      followsRecord = true;
    } else if (hasAt(bytes, start, 'CPU:') || hasAt(bytes, start, '#####')) followsRecord = false;
    start = end + 1;
  }
  return NONE;
}

/** The pieces of bytes that lie at `offset` in their file. */
export function* cutBytes(bytes: Uint8Array, offset: number, pieceBytes: number, readHead: HeadReader) {
  for (let from = 0; from < bytes.length; ) {
    const cut = findCut(bytes, from + pieceBytes, readHead);
    const to = cut === NONE ? bytes.length : cut;
    yield { offset: offset + from, content: concat([bytes.subarray(from, to)]), storedBytes: to - from };
    from = to;
  }
}

async function* cutSlices(
  path: string,
  slices: Slices,
  pieceBytes: number,
  readHead: HeadReader,
): AsyncIterable<Piece> {
  const { size } = slices.extent;
  const readAt = readAtSlices(slices);
  const cutAfter = async (at: number): Promise<number> => {
    for (let probeBytes = FIRST_PROBE_BYTES; at < size; probeBytes *= 4) {
      const cut = findCut(await readAt(at, probeBytes), 0, readHead);
      if (cut !== NONE) return at + cut;
      if (at + probeBytes >= size) break;
      checkLineLength(path, probeBytes);
    }
    return size;
  };
  for (let offset = 0; offset < size; ) {
    const end = await cutAfter(offset + pieceBytes);
    yield { offset, content: narrow(slices, offset, end - offset).extent, storedBytes: end - offset };
    offset = end;
  }
}

/** Each piece takes the first lines of the next, up to a cut. */
export async function* cutStream(source: Source, pieceBytes: number, readHead: HeadReader) {
  let held: Uint8Array[] = [];
  let offset = 0;
  let storedBytes = 0;
  for await (const piece of cutLines({ ...source, slices: undefined }, pieceBytes)) {
    const bytes = piece.content as Uint8Array;
    const isOverdue = piece.offset - offset > pieceBytes + MOST_RECORD_BYTES;
    const cut = held.length === 0 ? NONE : isOverdue ? 0 : findCut(bytes, 0, readHead);
    if (cut !== NONE) {
      yield { offset, content: concat([...held, bytes.subarray(0, cut)]), storedBytes };
      [held, offset, storedBytes] = [[], piece.offset + cut, 0];
    }
    held.push(bytes.subarray(Math.max(0, cut)));
    storedBytes += piece.storedBytes;
  }
  if (held.length > 0) yield { offset, content: concat(held), storedBytes };
}

export const cutRecords = (source: Source, pieceBytes: number, readHead: HeadReader): AsyncIterable<Piece> =>
  source.slices ? cutSlices(source.path, source.slices, pieceBytes, readHead) : cutStream(source, pieceBytes, readHead);
