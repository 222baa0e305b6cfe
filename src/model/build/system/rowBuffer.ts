import { grown } from '../../columns';

/** A growing row of spans. It is emptied and used again, lane after lane. */
export class RowBuffer {
  startNs = new Float64Array(16);
  endNs = new Float64Array(16);
  name = new Int32Array(16);
  length = 0;

  push(startNs: number, endNs: number, name: number): void {
    const span = this.length++;
    if (span === this.name.length) this.grow();
    this.startNs[span] = startNs;
    this.endNs[span] = endNs;
    this.name[span] = name;
  }

  private grow(): void {
    this.startNs = grown(this.startNs, 0);
    this.endNs = grown(this.endNs, 0);
    this.name = grown(this.name, 0);
  }
}

/** Numbers in time order: bytes moved, lanes woken, stacks sampled. */
export class SeriesBuffer {
  timeNs = new Float64Array(16);
  value = new Float64Array(16);
  length = 0;

  push(ns: number, value: number): void {
    const row = this.length++;
    if (row === this.value.length) [this.timeNs, this.value] = [grown(this.timeNs, 0), grown(this.value, 0)];
    this.timeNs[row] = ns;
    this.value[row] = value;
  }
}

/** The row at a depth, made if it is the first below the others. */
export function rowAt(rows: RowBuffer[], depth: number): RowBuffer {
  if (depth === rows.length) rows.push(new RowBuffer());
  return rows[depth];
}
