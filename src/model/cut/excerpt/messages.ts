import type { Arena } from '../../columns';
import { type LaneBatch, MESSAGE_SCHEMA, type Messages, NONE, P2P, type Trace } from '../../trace';
import { takeRows } from '../takeRows';
import type { CutWindow } from '../window';
import type { ExcerptSpans } from './spans';

/** The messages of an excerpt: those under way in its range, and those that a call which touches it may wait for. */
export class ExcerptMessages {
  /** Rows, by lane. */
  private readonly sent: number[][];
  private readonly unmatched: number[][];
  /** By receiver: the lanes and rows of messages whose sender is left out. They become receives without a send. */
  private readonly orphans: [lane: number, row: number][][];

  constructor(
    private readonly trace: Trace,
    private readonly range: CutWindow,
    private readonly spans: ExcerptSpans[],
  ) {
    this.sent = spans.map(() => []);
    this.unmatched = spans.map(() => []);
    this.orphans = spans.map(() => []);
  }

  /** Every lane must be surveyed before any spans are settled. */
  survey(lane: number): void {
    const { sent, unmatched } = this.trace.batches[lane];
    const own = this.spans[lane];
    for (let row = 0; row < sent.peer.length; row++) {
      const theirs = this.spans[sent.peer[row]];
      if (!(own.isWanted || theirs.isWanted) || !this.matters(sent, row, own, theirs)) continue;
      if (own.isWanted) this.sent[lane].push(row);
      else if (!Number.isNaN(sent.receiveNs[row])) this.orphans[sent.peer[row]].push([lane, row]);
      own.keep(sent.sendSpan[row]);
      theirs.keep(sent.postSpan[row]);
      theirs.keep(sent.receiveSpan[row]);
    }
    for (let row = 0; own.isWanted && row < unmatched.peer.length; row++) {
      if (!this.matters(unmatched, row, own, own)) continue;
      this.unmatched[lane].push(row);
      own.keep(unmatched.postSpan[row]);
      own.keep(unmatched.receiveSpan[row]);
    }
  }

  take(lane: number, arena: Arena): Pick<LaneBatch, 'sent' | 'unmatched'> {
    const { batches } = this.trace;
    const sent = takeRows(MESSAGE_SCHEMA, batches[lane].sent, this.sent[lane], arena);
    const receives = [
      ...this.unmatched[lane].map((row) => ({ table: batches[lane].unmatched, row, from: NONE })),
      ...this.orphans[lane].map(([from, row]) => ({ table: batches[from].sent, row, from })),
    ].sort((a, b) => a.table.receiveNs[a.row] - b.table.receiveNs[b.row]);
    const unmatched = arena.batch(MESSAGE_SCHEMA, receives.length);
    for (const [at, { table, row, from }] of receives.entries()) {
      for (const key of Object.keys(MESSAGE_SCHEMA) as (keyof Messages)[]) unmatched[key][at] = table[key][row];
      if (from !== NONE) unmatched.peer[at] = from;
    }
    unmatched.sendNs.fill(Number.NaN);
    unmatched.sendSpan.fill(NONE);
    for (const table of [sent, unmatched]) {
      for (let row = 0; row < table.peer.length; row++) {
        const receiver = this.spans[table === sent ? table.peer[row] : lane];
        table.sendSpan[row] = this.spans[lane].renumber(table.sendSpan[row]);
        table.postSpan[row] = receiver.renumber(table.postSpan[row]);
        table.receiveSpan[row] = receiver.renumber(table.receiveSpan[row]);
      }
    }
    return { sent, unmatched };
  }

  private matters(table: Messages, row: number, sender: ExcerptSpans, receiver: ExcerptSpans): boolean {
    const sendNs = Number.isNaN(table.sendNs[row]) ? table.receiveNs[row] : table.sendNs[row];
    const receiveNs = Number.isNaN(table.receiveNs[row]) ? sendNs : table.receiveNs[row];
    // Skewed clocks can put the receive first.
    if (Math.min(sendNs, receiveNs) <= this.range.endNs && Math.max(sendNs, receiveNs) >= this.range.startNs)
      return true;
    if (receiver.touches(table.receiveSpan[row])) return true;
    return table.kind[row] === P2P && sender.touches(table.sendSpan[row]);
  }
}
