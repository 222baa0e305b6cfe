/**
 * Decoded records, on their way from the plan to the workers. No SPE time is known until the whole file is read, so the
 * text is scanned once, in order, and what it says waits here as rows of numbers that each stand alone. A row starts
 * with its length and its kind. A moment is two numbers: a run (or `NONE` for the timebase), and ticks on that clock.
 */
import type { Piece } from '../../io/source';

/** Then shape, actor, moment, duration in ticks (NaN for an instant), position, and the shape's values. */
export const RECORD = 0;
export const RECORD_HEAD = 8;
/** Then tag, directions, the moment of the first command, and that of the wait's end. */
export const PENDING = 1;
/** Then mailbox, the writer's actor and moment, the reader's actor and moment, and the read's duration. */
export const WORD = 2;
/** Then a run's number. */
export const STAY = 3;

/** The bits of a `PENDING` row's directions. */
export const GETS = 1;
export const PUTS = 2;

const FIRST_CHUNK = 1 << 10;
const LARGEST_CHUNK = 1 << 16;

export class Tape {
  /** The chunk that `add` last made room in. */
  numbers = new Float64Array(FIRST_CHUNK);
  bytes = 0;
  private used = 0;
  private readonly chunks: Float64Array[] = [];

  /** Starts a row with room for `count` more numbers, and returns where in `numbers` they go. */
  add(kind: number, count: number): number {
    const length = 2 + count;
    if (this.used + length > this.numbers.length) this.startChunk(Math.min(LARGEST_CHUNK, 2 * this.numbers.length));
    const at = this.used;
    this.numbers[at] = length;
    this.numbers[at + 1] = kind;
    this.used += length;
    this.bytes += 8 * length;
    return at + 2;
  }

  /** Whole rows. It lets go of each chunk as it hands it over, so the tape shrinks while the trace grows. */
  *pieces(pieceBytes: number): Generator<Piece> {
    this.startChunk(0);
    let offset = 0;
    this.chunks.reverse();
    for (let chunk = this.chunks.pop(); chunk; chunk = this.chunks.pop()) {
      for (let first = 0, end = 0; first < chunk.length; first = end) {
        do end += chunk[end];
        while (end < chunk.length && 8 * (end - first) < pieceBytes);
        const content = new Uint8Array(chunk.slice(first, end).buffer);
        const storedBytes = content.length;
        yield { offset, content, storedBytes };
        offset += storedBytes;
      }
    }
  }

  private startChunk(length: number): void {
    this.chunks.push(this.numbers.subarray(0, this.used));
    this.numbers = new Float64Array(length);
    this.used = 0;
  }
}
