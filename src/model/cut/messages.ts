import type { Arena } from '../columns';
import { firstAtLeast } from '../search';
import { type Communicator, MESSAGE_SCHEMA, type Messages, type Trace } from '../trace';
import type { KeptSpans } from './spans';
import { takeRows } from './takeRows';
import type { UsedRows } from './usedRows';
import type { CutWindow } from './window';

/** Keeps the messages that have no end outside the window. A receive at its very end is inside, as its call is. */
export function cutMessages(
  trace: Trace,
  lane: number,
  { startNs, endNs, limitNs }: CutWindow,
  kept: KeptSpans[],
  communicators: UsedRows<Communicator>,
  arena: Arena,
): { sent: Messages; unmatched: Messages } {
  const cut = (table: Messages, first: number, end: number, isSent: boolean): Messages => {
    const rows: number[] = [];
    for (let row = first; row < end; row++) {
      if (!(table.receiveNs[row] < startNs || table.receiveNs[row] > endNs)) rows.push(row);
    }
    const messages = takeRows(MESSAGE_SCHEMA, table, rows, arena);
    for (let row = 0; row < rows.length; row++) {
      const receiver = kept[isSent ? messages.peer[row] : lane];
      messages.sendNs[row] -= startNs;
      messages.receiveNs[row] -= startNs;
      messages.communicator[row] = communicators.use(messages.communicator[row]);
      messages.sendSpan[row] = kept[lane].renumber(messages.sendSpan[row]);
      messages.postSpan[row] = receiver.renumber(messages.postSpan[row]);
      messages.receiveSpan[row] = receiver.renumber(messages.receiveSpan[row]);
    }
    return messages;
  };
  const { sent, unmatched } = trace.batches[lane];
  return {
    sent: cut(sent, firstAtLeast(sent.sendNs, startNs), firstAtLeast(sent.sendNs, limitNs), true),
    unmatched: cut(unmatched, 0, unmatched.peer.length, false),
  };
}
