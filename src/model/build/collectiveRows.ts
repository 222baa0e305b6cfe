import type { Arena } from '../columns';
import { COLLECTIVE_SCHEMA, type Collectives, NONE } from '../trace';

/** Collects one lane's collectives. Their facts may come in several records of the same instant, in any order. */
export class CollectiveRows {
  readonly table: Collectives;
  private count = 0;
  private latestNs = Number.NaN;
  /** The instant of facts that came ahead of their collective. They wait in the next row. */
  private earlyNs = Number.NaN;

  constructor(rows: number, arena: Arena) {
    this.table = arena.batch(COLLECTIVE_SCHEMA, rows);
  }

  add(ns: number, operation: number, span: number): void {
    const row = this.count++;
    if (this.earlyNs !== ns) this.clear(row);
    this.earlyNs = Number.NaN;
    this.latestNs = ns;
    this.table.operation[row] = operation;
    this.table.span[row] = span;
  }

  describe(ns: number, communicator: number, root: number, sentBytes: number, receivedBytes: number): void {
    const { table } = this;
    const row = this.latestNs === ns ? this.count - 1 : this.count;
    if (row === table.span.length) return;
    if (row === this.count && this.earlyNs !== ns) {
      this.clear(row);
      this.earlyNs = ns;
    }
    if (communicator !== NONE) table.communicator[row] = communicator;
    if (root !== NONE) table.root[row] = root;
    if (sentBytes !== NONE) table.sentBytes[row] = sentBytes;
    if (receivedBytes !== NONE) table.receivedBytes[row] = receivedBytes;
  }

  private clear(row: number): void {
    this.table.communicator[row] = NONE;
    this.table.root[row] = NONE;
    this.table.sentBytes[row] = 0;
    this.table.receivedBytes[row] = 0;
  }
}
