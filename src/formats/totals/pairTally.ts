import { grown } from '../../model/columns';
import type { TrafficTotals } from '../../model/traffic';

export type Pairs = Pick<TrafficTotals, 'source' | 'target' | 'messages' | 'bytes'>;

/** Adds up traffic by pair of ranks. Pairs may come in any order, and more than once. */
export class PairTally {
  length = 0;
  private source = new Int32Array(256);
  private target = new Int32Array(256);
  private messages = new Float64Array(256);
  private bytes = new Float64Array(256);

  add(source: number, target: number, messages: number, bytes: number): void {
    const row = this.length++;
    if (row === this.source.length) {
      this.source = grown(this.source, row + 1);
      this.target = grown(this.target, row + 1);
      this.messages = grown(this.messages, row + 1);
      this.bytes = grown(this.bytes, row + 1);
    }
    this.source[row] = source;
    this.target[row] = target;
    this.messages[row] = messages;
    this.bytes[row] = bytes;
  }

  /** Each pair once, by source and then target. `outside` counts the rows left out for a rank of `ranks` or more. */
  sum(ranks: number): { pairs: Pairs; outside: number } {
    const { order, starts } = this.bySource(ranks);
    const [source, target] = [new Int32Array(order.length), new Int32Array(order.length)];
    const [messages, bytes] = [new Float64Array(order.length), new Float64Array(order.length)];
    const [rowMessages, rowBytes, seen] = [new Float64Array(ranks), new Float64Array(ranks), new Uint8Array(ranks)];
    let count = 0;
    for (let from = 0; from < ranks; from++) {
      const first = count;
      for (let i = starts[from]; i < starts[from + 1]; i++) {
        const to = this.target[order[i]];
        if (seen[to] === 0) target[count++] = to;
        seen[to] = 1;
        rowMessages[to] += this.messages[order[i]];
        rowBytes[to] += this.bytes[order[i]];
      }
      if (count - first > 1) target.subarray(first, count).sort();
      for (let pair = first; pair < count; pair++) {
        const to = target[pair];
        source[pair] = from;
        messages[pair] = rowMessages[to];
        bytes[pair] = rowBytes[to];
        seen[to] = rowMessages[to] = rowBytes[to] = 0;
      }
    }
    const fitted = <T extends Int32Array | Float64Array>(column: T): T =>
      count === column.length ? column : (column.slice(0, count) as T);
    const pairs = { source: fitted(source), target: fitted(target), messages: fitted(messages), bytes: fitted(bytes) };
    return { pairs, outside: this.length - order.length };
  }

  /** A counting sort. */
  private bySource(ranks: number): { order: Int32Array; starts: Int32Array } {
    const { source, target, length } = this;
    const starts = new Int32Array(ranks + 1);
    for (let row = 0; row < length; row++) if (source[row] < ranks && target[row] < ranks) starts[source[row] + 1]++;
    for (let rank = 0; rank < ranks; rank++) starts[rank + 1] += starts[rank];
    const [order, next] = [new Int32Array(starts[ranks]), starts.slice()];
    for (let row = 0; row < length; row++)
      if (source[row] < ranks && target[row] < ranks) order[next[source[row]]++] = row;
    return { order, starts };
  }
}
