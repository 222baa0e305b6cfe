import { CELL_CALLS, type CellCall, DURATION_FIELD } from '../../model/cell';
import { concatenate } from '../../model/columns';
import { firstAbove, stableOrder } from '../../model/search';
import type { EventSeries, Trace } from '../../model/trace';

const OTHER: CellCall = { kind: 'other' };

interface Series extends EventSeries {
  name: string;
  call: CellCall;
  durationNs?: Float64Array;
  /** By field name. */
  columns: Map<string, { values: Float64Array; isText: boolean }>;
}

/** Walks a lane's records in the order of recording, which their times alone do not give: `while (records.next())`. */
export class Records {
  name = '';
  call = OTHER;
  startNs = 0;
  endNs = 0;
  private readonly all: Series[];
  /** By series: where it starts among all records. */
  private readonly firsts: number[] = [0];
  private readonly order: Int32Array;
  private done = 0;
  private series: Series;
  private row = 0;

  constructor(
    private readonly trace: Trace,
    readonly lane: number,
  ) {
    const positions: Float64Array[] = [];
    this.all = trace.batches[lane].events.map((events, i) => {
      const { name, fields } = trace.eventClasses[events.eventClass];
      const columns: Series['columns'] = new Map();
      for (const [field, { name, type }] of fields.entries()) {
        if (!columns.has(name)) columns.set(name, { values: events.fields[field], isText: type === 'text' });
      }
      positions.push(events.fields[fields.findIndex(({ role }) => role === 'position')] ?? events.timeNs);
      this.firsts.push(this.firsts[i] + events.timeNs.length);
      const call = CELL_CALLS.get(name) ?? OTHER;
      const isComplete = (call.needs ?? []).every((key) => columns.has(key));
      return {
        ...events,
        name,
        call: isComplete ? call : OTHER,
        columns,
        durationNs: columns.get(DURATION_FIELD)?.values,
      };
    });
    this.order = stableOrder(concatenate(positions));
    this.series = this.all[0];
  }

  next(): boolean {
    if (this.done === this.order.length) return false;
    const record = this.order[this.done++];
    const index = firstAbove(this.firsts, record) - 1;
    const series = this.all[index];
    this.series = series;
    this.row = record - this.firsts[index];
    this.name = series.name;
    this.call = series.call;
    this.endNs = series.timeNs[this.row];
    // In a cut, an interval may have begun before the trace.
    this.startNs = series.durationNs ? Math.max(0, this.endNs - series.durationNs[this.row]) : this.endNs;
    return true;
  }

  /** A field's value, as text if a float64 cannot hold it; NaN if the record has none. */
  value(field: string): number | string {
    const column = this.series.columns.get(field);
    if (!column) return Number.NaN;
    return column.isText ? (this.trace.texts[column.values[this.row]] ?? Number.NaN) : column.values[this.row];
  }

  /** NaN also if a float64 cannot hold it. */
  number(field: string): number {
    const value = this.value(field);
    return typeof value === 'number' ? value : Number.NaN;
  }

  /** A field's lowest byte, however long its value; NaN if the record has none. */
  lowByte(field: string): number {
    const value = this.value(field);
    if (typeof value === 'number') return Number.isNaN(value) ? value : value & 0xff;
    return /^(0x[0-9a-f]+|-?\d+)$/.test(value) ? Number(BigInt(value) & 0xffn) : Number.NaN;
  }
}
