import { concat } from '../../../io/bytes';
import { checkWholeSize } from '../../../io/limits';
import { narrow, readAtSlices, type Slices } from '../../../io/ranges';
import type { Chunk, Piece, Source } from '../../../io/source';

/** A file's bytes, from a point that only moves forward. */
export interface FileWindow {
  /** Known beforehand only if slices can be read. */
  readonly size?: number;
  /** Starting a read takes about as long as reading so many bytes. */
  readonly readCostBytes: number;
  /** Bytes from `offset` on: `least` or more, unless the file ends first. `wanted` is how many would be of use. */
  look(offset: number, least: number, wanted: number): Promise<Uint8Array>;
  /** `end`, or the file's end if that is earlier. */
  reach(end: number): Promise<number>;
  piece(start: number, end: number): Promise<Piece>;
  /** Nothing before `offset` is needed again. */
  release(offset: number): void;
}

class SlicedWindow implements FileWindow {
  readonly size: number;
  readonly readCostBytes: number;

  constructor(
    private readonly source: Source,
    private readonly slices: Slices,
  ) {
    this.size = slices.extent.size;
    this.readCostBytes = typeof slices.extent.file === 'string' ? 1 << 16 : 1 << 19;
  }

  async look(offset: number, least: number, wanted: number): Promise<Uint8Array> {
    return readAtSlices(this.slices)(offset, Math.max(least, wanted));
  }

  async reach(end: number): Promise<number> {
    return Math.min(end, this.size);
  }

  async piece(start: number, end: number): Promise<Piece> {
    checkWholeSize(this.source.path, end - start);
    return { offset: start, content: narrow(this.slices, start, end - start).extent, storedBytes: end - start };
  }

  release(): void {}
}

class SequentialWindow implements FileWindow {
  readonly readCostBytes = 0;
  private readonly chunks: AsyncIterator<Chunk>;
  private held: (Chunk & { offset: number })[] = [];
  private end = 0;
  /** Read, and not yet given to a piece. */
  private storedBytes = 0;

  constructor(private readonly source: Source) {
    this.chunks = source.stream()[Symbol.asyncIterator]();
  }

  async look(offset: number, least: number): Promise<Uint8Array> {
    const parts = this.parts(offset, await this.reach(offset + least));
    const chunk = parts.length === 1 && this.held.findLast((held) => held.offset <= offset);
    return chunk ? chunk.bytes.subarray(offset - chunk.offset) : concat(parts);
  }

  async reach(end: number): Promise<number> {
    while (this.end < end) {
      const { done, value } = await this.chunks.next();
      if (done) break;
      this.held.push({ ...value, offset: this.end });
      this.end += value.bytes.length;
      this.storedBytes += value.storedBytes;
      checkWholeSize(this.source.path, this.end - this.held[0].offset);
    }
    return Math.min(end, this.end);
  }

  async piece(start: number, end: number): Promise<Piece> {
    const storedBytes = Math.round((this.storedBytes * (end - start)) / (this.end - start));
    this.storedBytes -= storedBytes;
    return { offset: start, content: concat(this.parts(start, end)), storedBytes };
  }

  release(offset: number): void {
    this.held = this.held.filter((chunk) => chunk.offset + chunk.bytes.length > offset);
  }

  private parts(start: number, end: number): Uint8Array[] {
    return this.held
      .filter(({ offset, bytes }) => offset < end && offset + bytes.length > start)
      .map(({ offset, bytes }) => bytes.subarray(Math.max(0, start - offset), end - offset));
  }
}

export const windowOn = (source: Source): FileWindow =>
  source.slices ? new SlicedWindow(source, source.slices) : new SequentialWindow(source);

export const viewOf = (bytes: Uint8Array, at = 0): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset + at, bytes.length - at);
