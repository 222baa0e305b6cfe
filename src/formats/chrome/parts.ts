/** Cuts a file between records. */
import { concat } from '../../io/bytes';
import { narrow, readAtSlices, type Slices } from '../../io/ranges';
import type { Piece, Source } from '../../io/source';
import { guessRecord, NOT_FOUND, walkToRecord } from './boundaries';
import { padded } from './json';
import { RecordScanner } from './record';

export interface Cut {
  piece: Piece;
  isLast: boolean;
}

export interface Cutting {
  /** Where the records start. */
  from: number;
  pieceBytes: number;
  isBare: boolean;
  /** Read all that comes before each cut, on this one thread, and do not guess. */
  isSure: boolean;
}

const FIRST_PROBE_BYTES = 8192;
/** The search for a record holds several copies of what it has passed. */
export const MOST_GAP_BYTES = 2 ** 28;

export const scannerOf = (text: Uint8Array): RecordScanner => new RecordScanner(padded(text), text.length);

function checkGap(path: string, bytes: number): void {
  if (bytes > MOST_GAP_BYTES)
    throw new Error(`${path} goes on for more than the limit of ${MOST_GAP_BYTES / 2 ** 20} MiB without a record.`);
}

/** `read` gives up to so many bytes from the place where the search starts. */
async function guessCut(path: string, read: (size: number) => Promise<Uint8Array> | Uint8Array): Promise<number> {
  for (let size = FIRST_PROBE_BYTES; ; size *= 4) {
    const probe = await read(Math.min(size, MOST_GAP_BYTES + 1));
    const found = guessRecord(scannerOf(probe), 0);
    if (found !== NOT_FOUND) return found;
    checkGap(path, probe.length);
    if (probe.length < size) return NOT_FOUND;
  }
}

async function* cutSlices(path: string, slices: Slices, { from, pieceBytes }: Cutting): AsyncIterable<Cut> {
  const { size } = slices.extent;
  const readAt = readAtSlices(slices);
  for (let offset = from, isLast = false; !isLast; ) {
    const target = offset + pieceBytes;
    const found = target < size ? await guessCut(path, (wanted) => readAt(target, wanted)) : NOT_FOUND;
    isLast = found === NOT_FOUND;
    const length = (isLast ? size : target + found) - offset;
    yield { piece: { offset, content: narrow(slices, offset, length).extent, storedBytes: length }, isLast };
    offset += length;
  }
}

async function* cutStream(source: Source, { from, pieceBytes, isBare, isSure }: Cutting): AsyncIterable<Cut> {
  const findCut = async (text: Uint8Array): Promise<number> => {
    if (isSure) return walkToRecord(scannerOf(text), pieceBytes, isBare);
    const found = await guessCut(source.path, (size) => text.subarray(pieceBytes, pieceBytes + size));
    return found === NOT_FOUND ? found : pieceBytes + found;
  };
  let held: Uint8Array[] = [];
  let [offset, size, storedBytes, toSkip, wanted] = [from, 0, 0, from, pieceBytes];
  for await (const chunk of source.stream()) {
    const bytes = chunk.bytes.subarray(Math.min(toSkip, chunk.bytes.length));
    toSkip -= chunk.bytes.length - bytes.length;
    held.push(bytes);
    size += bytes.length;
    storedBytes += chunk.storedBytes;
    checkGap(source.path, size - pieceBytes);
    while (size > wanted) {
      const text = held.length > 1 ? concat(held) : held[0];
      const cut = await findCut(text);
      held = [text.subarray(Math.max(0, cut))];
      wanted = cut === NOT_FOUND ? Math.max(size + FIRST_PROBE_BYTES, 2 * size - pieceBytes) : pieceBytes;
      if (cut === NOT_FOUND) break;
      yield { piece: { offset, content: concat([text.subarray(0, cut)]), storedBytes }, isLast: false };
      [offset, size, storedBytes] = [offset + cut, size - cut, 0];
    }
  }
  yield { piece: { offset, content: concat(held), storedBytes }, isLast: true };
}

export const cutRecords = (source: Source, cutting: Cutting): AsyncIterable<Cut> =>
  source.slices && !cutting.isSure ? cutSlices(source.path, source.slices, cutting) : cutStream(source, cutting);
