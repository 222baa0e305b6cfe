import { CHUNK_BYTES, concat, firstBytes, storedShare } from './bytes';
import { checkLineLength, checkWholeSize } from './limits';
import { narrow, readAtSlices, type Slices } from './ranges';
import type { Piece, Source } from './source';

const NEWLINE = 0x0a;
const FIRST_PROBE_BYTES = 4096;

/** Pieces that cover the content in order. Each ends at the first line end that makes it `pieceBytes` or longer. */
export function cutLines(source: Source, pieceBytes: number): AsyncIterable<Piece> {
  return cut(source, pieceBytes, true);
}

/** Pieces that cover the content in order. All but the last are exactly `pieceBytes` long. */
export function cutBlocks(source: Source, pieceBytes: number): AsyncIterable<Piece> {
  return cut(source, pieceBytes, false);
}

/** The caller owns the bytes. `check` throws at a size that is too large. */
export async function readWhole(source: Source, check = checkWholeSize): Promise<Uint8Array> {
  if (source.slices) {
    check(source.path, source.slices.extent.size);
    return readAtSlices(source.slices)(0, source.slices.extent.size);
  }
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const { bytes } of source.stream()) {
    size += bytes.length;
    check(source.path, size);
    parts.push(bytes);
  }
  return concat(parts);
}

/** The first `maxBytes`, or all if there are fewer. The caller owns the bytes. */
export async function readStart(source: Source, maxBytes: number): Promise<Uint8Array> {
  if (maxBytes <= source.head.length) return concat([source.head.subarray(0, maxBytes)]);
  return source.slices ? readAtSlices(source.slices)(0, maxBytes) : firstBytes(source.stream(), maxBytes);
}

function cut(source: Source, pieceBytes: number, atLines: boolean): AsyncIterable<Piece> {
  const least = Math.max(1, Math.floor(pieceBytes));
  return source.slices ? cutSlices(source.path, source.slices, least, atLines) : cutStream(source, least, atLines);
}

async function* cutSlices(path: string, slices: Slices, pieceBytes: number, atLines: boolean): AsyncIterable<Piece> {
  const { size } = slices.extent;
  const endOfLine = lineEndFinder(path, slices);
  for (let offset = 0; offset < size; ) {
    let end = Math.min(offset + pieceBytes, size);
    if (atLines && end < size) end = await endOfLine(end - 1);
    yield { offset, content: narrow(slices, offset, end - offset).extent, storedBytes: end - offset };
    offset = end;
  }
}

/** Finds the end of the line that holds an offset, for rising offsets. The last probe is kept, so no byte is read twice. */
function lineEndFinder(path: string, slices: Slices): (offset: number) => Promise<number> {
  const readAt = readAtSlices(slices);
  let probe: Uint8Array = new Uint8Array();
  let probeOffset = 0;
  return async (offset) => {
    for (let at = offset, probeBytes = FIRST_PROBE_BYTES; ; probeBytes = Math.min(2 * probeBytes, CHUNK_BYTES)) {
      if (at >= probeOffset + probe.length) {
        probe = await readAt(at, probeBytes);
        probeOffset = at;
        if (probe.length === 0) return at;
      }
      const newline = probe.indexOf(NEWLINE, at - probeOffset);
      at = probeOffset + (newline < 0 ? probe.length : newline);
      checkLineLength(path, at - offset);
      if (newline >= 0) return at + 1;
    }
  };
}

/** Every byte is searched at most once and copied once, however long its line. */
async function* cutStream(source: Source, pieceBytes: number, atLines: boolean): AsyncIterable<Piece> {
  let parts: Uint8Array[] = [];
  let offset = 0;
  let size = 0;
  let storedBytes = 0;
  for await (const chunk of source.stream()) {
    const { bytes } = chunk;
    for (let from = 0; from < bytes.length; ) {
      let last = from + Math.max(0, pieceBytes - size - 1);
      if (atLines) last = bytes.indexOf(NEWLINE, last);
      const complete = last >= 0 && last < bytes.length;
      const to = complete ? last + 1 : bytes.length;
      parts.push(bytes.subarray(from, to));
      size += to - from;
      storedBytes += storedShare(chunk, from, to);
      from = to;
      if (atLines) checkLineLength(source.path, size - pieceBytes);
      if (!complete) break;
      yield { offset, content: concat(parts), storedBytes };
      parts = [];
      offset += size;
      size = 0;
      storedBytes = 0;
    }
  }
  if (size > 0) yield { offset, content: concat(parts), storedBytes };
}
