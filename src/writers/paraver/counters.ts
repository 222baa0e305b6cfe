import type { Task } from '../../model/task';
import type { CounterSeries, Trace } from '../../model/trace';
import { counterType } from './extrae';
import type { Labels } from './labels';
import { type Cursor, type Lines, timeAt } from './lines';

/** How a counter is written: Paraver has whole numbers only, and counts only as increases. */
export interface CounterEncoding {
  type: number;
  factor: number;
  isTotal: boolean;
}

/** What a counter with fractions keeps of its largest value. */
const SIGNIFICANT_DIGITS = 12;
const MOST_DECIMALS = 18;

/** By counter. */
export function* encodeCounters({ counters, batches }: Trace, labels: Labels): Task<CounterEncoding[]> {
  const sizes = counters.map(() => ({ largest: 0, isWhole: true }));
  for (const { counter, value } of batches.flatMap((batch) => batch.counters)) {
    const size = sizes[counter];
    for (let i = 0; i < value.length; i++) {
      if (!Number.isFinite(value[i])) continue;
      if (Math.abs(value[i]) > size.largest) size.largest = Math.abs(value[i]);
      if (!Number.isInteger(value[i])) size.isWhole = false;
    }
    yield 0;
  }
  return counters.map((counter, i) => {
    const { name, description, unit, mode } = counter;
    const note = description ?? unit;
    const declared = labels.allot(`counter ${i}`, counterType(counter), note ? `${name} [${note}]` : name);
    const decimals = SIGNIFICANT_DIGITS - Math.ceil(Math.log10(sizes[i].largest));
    declared.precision = sizes[i].isWhole ? 0 : Math.max(0, Math.min(MOST_DECIMALS, decimals));
    return { type: declared.type, factor: 10 ** declared.precision, isTotal: mode === 'total' };
  });
}

/** Counters that were read together. Their line stays open for the call of the same instant, as in Extrae's traces. */
export class CounterCursor implements Cursor {
  ns: number;
  private row = 0;

  constructor(
    private readonly series: CounterSeries[],
    private readonly encodings: CounterEncoding[],
  ) {
    this.ns = timeAt(series[0].timeNs, 0);
  }

  write(out: Lines): void {
    const row = this.row++;
    for (const { counter, value } of this.series) {
      const { type, factor, isTotal } = this.encodings[counter];
      const written = factor * (isTotal ? value[row] - value[Math.max(0, row - 1)] : value[row]);
      if (Number.isFinite(written)) out.pair(type, written);
    }
    const ns = timeAt(this.series[0].timeNs, this.row);
    if (ns === this.ns) out.end();
    this.ns = ns;
  }
}
