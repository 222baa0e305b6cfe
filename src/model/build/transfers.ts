/** One-sided transfers: completed on their origin's lane, and then filed with the lane that the data leaves. */
import { Arena, type Batch, FLOAT64, INT32 } from '../columns';
import { takeRows } from '../cut/takeRows';
import { fetches } from '../oneSided';
import { stableOrder } from '../search';
import { type LaneBatch, MESSAGE_SCHEMA, type Messages, NONE, ONE_SIDED } from '../trace';

const TRANSFER_SCHEMA = {
  startNs: FLOAT64,
  /** NaN until it is complete. */
  endNs: FLOAT64,
  bytes: FLOAT64,
  target: INT32,
  communicator: INT32,
  operation: INT32,
  startSpan: INT32,
  endSpan: INT32,
  /** The open transfer before it that the same record will complete. */
  previous: INT32,
};

export type Transfers = Batch<typeof TRANSFER_SCHEMA>;

export class TransferRows {
  readonly table: Transfers;
  private count = 0;
  /** By window and then by id: the last open row. Score-P gives one id to all of an epoch's transfers to a target. */
  private readonly open = new Map<number, Map<number, number>>();

  constructor(rows: number, scratch: Arena) {
    this.table = scratch.batch(TRANSFER_SCHEMA, rows);
  }

  /** `numbers` has its bytes, window and id from `first` on. */
  start(
    ns: number,
    target: number,
    communicator: number,
    operation: number,
    numbers: Float64Array,
    first: number,
    span: number,
  ): void {
    const { table } = this;
    const row = this.count++;
    const [window, id] = [numbers[first + 1], numbers[first + 2]];
    const open = this.open.get(window) ?? new Map<number, number>();
    table.startNs[row] = ns;
    table.endNs[row] = Number.NaN;
    table.bytes[row] = numbers[first];
    table.target[row] = target;
    table.communicator[row] = communicator;
    table.operation[row] = operation;
    table.startSpan[row] = span;
    table.previous[row] = open.get(id) ?? NONE;
    this.open.set(window, open.set(id, row));
  }

  complete(ns: number, window: number, id: number, span: number): void {
    const { table } = this;
    const open = this.open.get(window);
    for (let row = open?.get(id) ?? NONE; row !== NONE; row = table.previous[row]) {
      table.endNs[row] = ns;
      table.endSpan[row] = span;
    }
    open?.delete(id);
  }
}

/** One with no record of its completion ends with the call that started it. */
function writeMessage(sent: Messages, at: number, origin: number, { spans }: LaneBatch, from: Transfers, row: number) {
  const isFetch = fetches(from.operation[row]);
  const isOpen = Number.isNaN(from.endNs[row]);
  const startSpan = from.startSpan[row];
  sent.kind[at] = ONE_SIDED;
  sent.tag[at] = from.operation[row];
  sent.bytes[at] = from.bytes[row];
  sent.communicator[at] = from.communicator[row];
  sent.peer[at] = isFetch ? origin : from.target[row];
  sent.sendNs[at] = from.startNs[row];
  sent.receiveNs[at] = !isOpen ? from.endNs[row] : startSpan === NONE ? from.startNs[row] : spans.endNs[startSpan];
  sent.sendSpan[at] = isFetch ? NONE : startSpan;
  sent.postSpan[at] = isFetch ? startSpan : NONE;
  sent.receiveSpan[at] = !isFetch ? NONE : isOpen ? startSpan : from.endSpan[row];
}

/** Both lists are by lane. It must follow the matching of other messages, since it moves their rows. */
export function addTransfers(batches: LaneBatch[], transfers: Transfers[], arena: Arena): void {
  const senderOf = (origin: number, row: number) =>
    fetches(transfers[origin].operation[row]) ? transfers[origin].target[row] : origin;
  const added = new Int32Array(batches.length);
  transfers.forEach(({ target }, origin) => {
    for (let row = 0; row < target.length; row++) added[senderOf(origin, row)]++;
  });
  const scratch = new Arena(false);
  const next = Int32Array.from(batches, ({ sent }) => sent.peer.length);
  const tables = batches.map(({ sent }, lane) => {
    if (added[lane] === 0) return sent;
    const table = scratch.batch(MESSAGE_SCHEMA, next[lane] + added[lane]);
    for (const key of Object.keys(MESSAGE_SCHEMA) as (keyof Messages)[]) table[key].set(sent[key]);
    return table;
  });
  transfers.forEach((own, origin) => {
    for (let row = 0; row < own.target.length; row++) {
      const sender = senderOf(origin, row);
      writeMessage(tables[sender], next[sender]++, origin, batches[origin], own, row);
    }
  });
  tables.forEach((table, lane) => {
    if (added[lane] > 0) batches[lane].sent = takeRows(MESSAGE_SCHEMA, table, stableOrder(table.sendNs), arena);
  });
}
