import { type Arena, concatenate, FLOAT64 } from '../columns';
import { pushTo } from '../lists';
import { stableOrder } from '../search';
import { type CounterSeries, type EventSeries, NONE } from '../trace';
import type { MergedReading } from './dictionary';

interface Columns {
  length: number;
  timeNs: Float64Array;
  values: Float64Array[];
}

/** Turns a lane's readings into columns: counter series and event series. */
export class ReadingColumns {
  private readonly columns: (Columns | undefined)[];

  /** `counts` are the lane's records by reading. */
  constructor(
    private readonly readings: MergedReading[],
    counts: Int32Array,
    private readonly arena: Arena,
  ) {
    this.columns = readings.map(({ width }, reading) => {
      if (counts[reading] === 0) return undefined;
      const column = () => arena.column(FLOAT64, counts[reading]);
      return { length: 0, timeNs: column(), values: Array.from({ length: width }, column) };
    });
  }

  /** The values are in `numbers` from `first` on; `texts` renumbers those that are text. Returns how many there are. */
  add(ns: number, reading: number, numbers: Float64Array, first: number, texts: Int32Array): number {
    const columns = this.columns[reading] as Columns;
    const { values } = columns;
    const row = columns.length++;
    columns.timeNs[row] = ns;
    for (let i = 0; i < values.length; i++) values[i][row] = numbers[first + i];
    const { textFields } = this.readings[reading];
    for (let i = 0; i < textFields.length; i++) {
      const column = values[textFields[i]];
      if (column[row] !== NONE) column[row] = texts[column[row]];
    }
    return values.length;
  }

  /** For a reading of one counter. */
  adjust(ns: number, reading: number, step: number): void {
    const columns = this.columns[reading] as Columns;
    const row = columns.length++;
    const [values] = columns.values;
    columns.timeNs[row] = ns;
    values[row] = (row > 0 ? values[row - 1] : 0) + step;
  }

  events(): EventSeries[] {
    return this.columns.flatMap((columns, reading) => {
      const { eventClass } = this.readings[reading];
      return columns && eventClass !== NONE ? [{ eventClass, timeNs: columns.timeNs, fields: columns.values }] : [];
    });
  }

  /** One series a counter, in the counters' order. */
  counters(): CounterSeries[] {
    const pieces = new Map<number, CounterSeries[]>();
    this.columns.forEach((columns, reading) => {
      if (!columns) return;
      this.readings[reading].counters.forEach((counter, i) => {
        const series = { counter, timeNs: columns.timeNs, value: columns.values[i] };
        pushTo(pieces, counter, series);
      });
    });
    const joins: Join[] = [];
    return [...pieces.values()]
      .map((series) => (series.length === 1 ? series[0] : this.join(series, joins)))
      .sort((a, b) => a.counter - b.counter);
  }

  /** A counter that is in several rotating sets. Counters that are in the same sets still share their times. */
  private join(series: CounterSeries[], joins: Join[]): CounterSeries {
    const times = series.map(({ timeNs }) => timeNs);
    let join = joins.find(({ from }) => from.length === times.length && from.every((column, i) => column === times[i]));
    if (!join) {
      const all = concatenate(times);
      const order = stableOrder(all);
      join = { from: times, order, timeNs: this.gather(all, order) };
      joins.push(join);
    }
    const value = this.gather(concatenate(series.map((piece) => piece.value)), join.order);
    return { counter: series[0].counter, timeNs: join.timeNs, value };
  }

  private gather(values: Float64Array, order: Int32Array): Float64Array {
    const column = this.arena.column(FLOAT64, order.length);
    for (let i = 0; i < order.length; i++) column[i] = values[order[i]];
    return column;
  }
}

interface Join {
  from: Float64Array[];
  order: Int32Array;
  timeNs: Float64Array;
}
