import { type Messages, NONE, ONE_SIDED, type Trace } from '../../model/trace';
import { type Cursor, type Lines, MESSAGE, timeAt } from './lines';
import type { Machine } from './machine';

/**
 * The messages that a lane sends. The trace has the logical send and the physical receive; the other two times come
 * from the calls, as Extrae sets them.
 */
export class MessageCursor implements Cursor {
  ns: number;
  private row = 0;
  private readonly sent: Messages;

  /** `isSendrecv` is by name. */
  constructor(
    private readonly trace: Trace,
    private readonly lane: number,
    private readonly machine: Machine,
    private readonly isSendrecv: boolean[],
  ) {
    this.sent = trace.batches[lane].sent;
    this.ns = timeAt(this.sent.sendNs, 0);
  }

  write(out: Lines): void {
    const { sent } = this;
    const row = this.row++;
    const receiver = this.machine.addresses[sent.peer[row]];
    // Paraver's records have no kind, so a one-sided transfer would be read back as a send.
    if (receiver && sent.kind[row] !== ONE_SIDED) {
      const sentNs = this.physicalSendNs(row);
      // A record must have both ends. Without it the send would be missing from the matrix.
      const receiveNs = Number.isNaN(sent.receiveNs[row]) ? sentNs : sent.receiveNs[row];
      out.begin(MESSAGE);
      out.field(sentNs);
      out.append(receiver);
      out.field(Math.min(this.logicalReceiveNs(row), receiveNs));
      out.field(receiveNs);
      out.field(sent.bytes[row]);
      out.field(sent.tag[row]);
    }
    this.ns = timeAt(sent.sendNs, this.row);
  }

  private physicalSendNs(row: number): number {
    const { endNs, name } = this.trace.batches[this.lane].spans;
    const span = this.sent.sendSpan[row];
    const sendNs = this.sent.sendNs[row];
    return span === NONE || this.isSendrecv[name[span]] ? sendNs : Math.max(sendNs, endNs[span]);
  }

  private logicalReceiveNs(row: number): number {
    const { startNs, endNs } = this.trace.batches[this.sent.peer[row]].spans;
    const post = this.sent.postSpan[row];
    const receive = this.sent.receiveSpan[row];
    if (post !== NONE && post !== receive) return endNs[post];
    return receive === NONE ? Number.POSITIVE_INFINITY : startNs[receive];
  }
}
