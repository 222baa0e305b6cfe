import { grown } from '../../model/columns';
import { formatCount } from '../../model/quantities';
import type { Matrix } from '../matrix/matrix';

/** Every pair of 4,096 ranks, in 400 MB. */
export const MOST_PAIRS = 2 ** 24;

/** Builds a sparse matrix a row at a time. */
export class PairSums {
  private count = 0;
  private source = new Int32Array(0);
  private target = new Int32Array(0);
  private messages = new Float64Array(0);
  private bytes = new Float64Array(0);
  private rowCount = 0;
  private readonly rowTargets: Int32Array;
  private readonly isInRow: Uint8Array;
  private readonly rowMessages: Float64Array;
  private readonly rowBytes: Float64Array;

  constructor(private readonly ranks: number) {
    this.rowTargets = new Int32Array(ranks);
    this.isInRow = new Uint8Array(ranks);
    this.rowMessages = new Float64Array(ranks);
    this.rowBytes = new Float64Array(ranks);
  }

  add(target: number, messages: number, bytes: number): void {
    if (this.isInRow[target] === 0) this.rowTargets[this.rowCount++] = target;
    this.isInRow[target] = 1;
    this.rowMessages[target] += messages;
    this.rowBytes[target] += bytes;
  }

  /** All that was added since the last call was sent by `source`. */
  endRow(source: number): void {
    const end = this.count + this.rowCount;
    if (end > MOST_PAIRS) {
      throw new Error(
        `Over ${formatCount(MOST_PAIRS)} pairs of ranks talk, Strobe's limit. Leave collectives out, or model alltoall by Bruck's algorithm.`,
      );
    }
    if (end > this.source.length) {
      this.source = grown(this.source, end);
      this.target = grown(this.target, end);
      this.messages = grown(this.messages, end);
      this.bytes = grown(this.bytes, end);
    }
    const targets = this.rowTargets.subarray(0, this.rowCount).sort();
    this.source.fill(source, this.count, end);
    this.target.set(targets, this.count);
    for (const target of targets) {
      this.messages[this.count] = this.rowMessages[target];
      this.bytes[this.count++] = this.rowBytes[target];
      this.rowMessages[target] = 0;
      this.rowBytes[target] = 0;
      this.isInRow[target] = 0;
    }
    this.rowCount = 0;
  }

  finish(): Matrix {
    const { ranks, count } = this;
    return {
      ranks,
      source: this.source.slice(0, count),
      target: this.target.slice(0, count),
      messages: this.messages.slice(0, count),
      bytes: this.bytes.slice(0, count),
    };
  }
}
