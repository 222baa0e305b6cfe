/** Opens a .strobe file: its version, its header, and where its other sections are. */
import { readWhole } from '../../io/pieces';
import { narrow, type ReadAt, readAtMemory, readAtSlices } from '../../io/ranges';
import type { Piece, Source } from '../../io/source';
import { splitPath } from '../../io/text';
import { STROBE_MAGIC, STROBE_VERSION, WORD_BYTES } from '../../model/strobeFile';
import { Assembly } from './assembly';
import { type Inflate, unpackSection, wordAt } from './section';
import { parseHeader } from './shapes';

export interface StrobeFile {
  assembly: Assembly;
  /** Those after the header, up to the first that the file does not hold whole. */
  sections: AsyncIterable<Piece>;
  size: number;
}

const FIRST_SECTION = STROBE_MAGIC.length + WORD_BYTES;

async function* findSections(readAt: ReadAt, size: number): AsyncGenerator<{ offset: number; length: number }, void> {
  for (let offset = FIRST_SECTION + WORD_BYTES; offset < size; ) {
    const length = wordAt(await readAt(offset - WORD_BYTES, WORD_BYTES), 0);
    if (length === 0 || offset + length > size) return;
    yield { offset, length };
    offset += length + WORD_BYTES;
  }
}

function checkVersion(head: Uint8Array, file: string): void {
  if (head.length < FIRST_SECTION) throw new Error(`${file} is cut off within its header.`);
  const version = wordAt(head, STROBE_MAGIC.length);
  if (version === 0) throw new Error(`The header of ${file} is damaged: it has no format version.`);
  if (version > STROBE_VERSION) {
    const versions = `its format is version ${version}, and this one reads up to version ${STROBE_VERSION}`;
    throw new Error(`${file} was written by a newer Strobe: ${versions}. Update Strobe to open it.`);
  }
}

export async function openStrobeFile(source: Source, inflate: Inflate): Promise<StrobeFile> {
  const file = splitPath(source.path).name;
  checkVersion(source.head, file);
  const { slices } = source;
  const whole = slices ? new Uint8Array(0) : await readWhole(source);
  const readAt = slices ? readAtSlices(slices) : readAtMemory(whole);
  const size = slices ? slices.extent.size : whole.length;
  const places = findSections(readAt, size);
  const first = (await places.next()).value;
  if (!first) throw new Error(`${file} is cut off within its header.`);
  const header = await unpackSection(await readAt(first.offset, first.length), inflate)
    .then(({ json }) => parseHeader(json))
    .catch((cause: Error) => {
      throw new Error(`The header of ${file} is damaged: ${cause.message}.`, { cause });
    });
  async function* sections(): AsyncIterable<Piece> {
    for await (const { offset, length } of places) {
      const content = slices ? narrow(slices, offset, length).extent : whole.slice(offset, offset + length);
      yield { offset, content, storedBytes: length };
    }
  }
  return { assembly: new Assembly(header, file), sections: sections(), size };
}
