import { type Arena, type Batch, FLOAT64, grown, INT32 } from '../columns';
import { stableOrder } from '../search';
import { MESSAGE_SCHEMA, type Messages, NONE } from '../trace';

/** A lane's receives in posting order. One that never completed, or whose sender is not known, has no `peer`. */
export const RECEIVE_SCHEMA = {
  postNs: FLOAT64,
  receiveNs: FLOAT64,
  bytes: FLOAT64,
  peer: INT32,
  tag: INT32,
  communicator: INT32,
  postSpan: INT32,
  receiveSpan: INT32,
};

export type Receives = Batch<typeof RECEIVE_SCHEMA>;

const LINK_START_SCHEMA = { keyHigh: INT32, keyLow: INT32 };
/** `openSpan` is the call that it is in, and `closedSpan` the one that ended at its instant. */
const LINK_END_SCHEMA = { ...LINK_START_SCHEMA, timeNs: FLOAT64, openSpan: INT32, closedSpan: INT32 };

export interface LinkEnds {
  /** By row of `sent`. */
  starts: Batch<typeof LINK_START_SCHEMA>;
  ends: Batch<typeof LINK_END_SCHEMA>;
}

/** What the lane knows of its messages beyond the `sent` table, kept until they are matched. */
export interface LooseEnds {
  receives: Receives;
  receiveCount: number;
  /** Receives that were posted, and neither completed nor cancelled. */
  neverCompleted: number;
  /** Rows of `sent` that were cancelled. */
  cancelledSends: number[];
  /** By row of `sent`, if the tracer matched the lane's messages: when each receive was posted. */
  postNs: Float64Array;
  links: LinkEnds;
}

export interface EndCounts {
  sends: number;
  matched: number;
  /** A guess: a lane that mixes blocking receives with posts that never complete has more. */
  receives: number;
  cancels: number;
  linkStarts: number;
  linkEnds: number;
}

/** Collects one lane's sends and receives. */
export class MessageEnds {
  readonly sent: Messages;
  private readonly ends: LooseEnds;
  private sentCount = 0;
  private linkEndCount = 0;
  /** Request ids are reused, so these hold only the latest use of each. */
  private readonly postedRows = new Map<number, number>();
  private readonly sentRows: Map<number, number> | undefined;

  constructor(counts: EndCounts, arena: Arena, scratch: Arena) {
    this.sent = arena.batch(MESSAGE_SCHEMA, counts.sends + counts.matched + counts.linkStarts);
    this.sent.receiveNs.fill(Number.NaN);
    for (const column of [this.sent.communicator, this.sent.postSpan, this.sent.receiveSpan]) column.fill(NONE);
    this.ends = {
      receives: scratch.batch(RECEIVE_SCHEMA, counts.receives),
      receiveCount: 0,
      neverCompleted: 0,
      cancelledSends: [],
      postNs: scratch.column(FLOAT64, counts.matched > 0 ? this.sent.peer.length : 0).fill(Number.NaN),
      links: {
        starts: scratch.batch(LINK_START_SCHEMA, counts.linkStarts),
        ends: scratch.batch(LINK_END_SCHEMA, counts.linkEnds),
      },
    };
    this.sentRows = counts.cancels > 0 ? new Map() : undefined;
  }

  send(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number, span: number) {
    const row = this.addSent(ns, peer, tag, bytes, span);
    this.sent.communicator[row] = communicator;
    this.sentRows?.set(request, row);
  }

  matched(
    sendNs: number,
    postNs: number,
    receiveNs: number,
    peer: number,
    tag: number,
    bytes: number,
    kind: number,
  ): void {
    const row = this.addSent(sendNs, peer, tag, bytes, NONE);
    this.sent.kind[row] = kind;
    this.sent.receiveNs[row] = receiveNs;
    this.ends.postNs[row] = postNs;
  }

  startLink(ns: number, keyHigh: number, keyLow: number, tag: number, bytes: number, span: number): void {
    const row = this.addSent(ns, NONE, tag, bytes, span);
    const { starts } = this.ends.links;
    starts.keyHigh[row] = keyHigh;
    starts.keyLow[row] = keyLow;
  }

  endLink(ns: number, keyHigh: number, keyLow: number, openSpan: number, closedSpan: number): void {
    const row = this.linkEndCount++;
    const { ends } = this.ends.links;
    ends.timeNs[row] = ns;
    ends.keyHigh[row] = keyHigh;
    ends.keyLow[row] = keyLow;
    ends.openSpan[row] = openSpan;
    ends.closedSpan[row] = closedSpan;
  }

  post(ns: number, request: number, span: number): void {
    this.postedRows.set(request, this.addReceive(ns, span));
    this.ends.neverCompleted++;
  }

  receive(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number, span: number) {
    const row = (Number.isNaN(request) ? undefined : this.takePosted(request)) ?? this.addReceive(ns, span);
    const { receives } = this.ends;
    receives.receiveNs[row] = ns;
    receives.bytes[row] = bytes;
    receives.peer[row] = peer;
    receives.tag[row] = tag;
    receives.communicator[row] = communicator;
    receives.receiveSpan[row] = span;
  }

  cancel(request: number): void {
    if (this.takePosted(request) !== undefined) return;
    const row = this.sentRows?.get(request);
    if (row !== undefined) this.ends.cancelledSends.push(row);
    this.sentRows?.delete(request);
  }

  finish(): LooseEnds {
    if (this.ends.postNs.length > 0) this.sortBySendTime();
    return this.ends;
  }

  private takePosted(request: number): number | undefined {
    const row = this.postedRows.get(request);
    if (row === undefined) return undefined;
    this.postedRows.delete(request);
    this.ends.neverCompleted--;
    return row;
  }

  private addSent(ns: number, peer: number, tag: number, bytes: number, span: number): number {
    const { sent } = this;
    const row = this.sentCount++;
    sent.sendNs[row] = ns;
    sent.bytes[row] = bytes;
    sent.peer[row] = peer;
    sent.tag[row] = tag;
    sent.sendSpan[row] = span;
    return row;
  }

  private addReceive(ns: number, span: number): number {
    const { receives } = this.ends;
    const row = this.ends.receiveCount++;
    if (row === receives.peer.length) {
      Object.assign(
        receives,
        Object.fromEntries(Object.entries(receives).map(([key, column]) => [key, grown(column, 0)])),
      );
    }
    receives.postNs[row] = ns;
    receives.postSpan[row] = span;
    receives.peer[row] = NONE;
    return row;
  }

  private sortBySendTime(): void {
    const { sendNs } = this.sent;
    if (sendNs.every((ns, row) => row === 0 || sendNs[row - 1] <= ns)) return;
    const order = stableOrder(sendNs);
    for (const column of [...Object.values(this.sent), this.ends.postNs]) {
      const before = column.slice();
      for (let row = 0; row < order.length; row++) column[row] = before[order[row]];
    }
  }
}
