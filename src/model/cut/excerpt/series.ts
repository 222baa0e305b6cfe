/** The counters and events of an excerpt. No value is made up. */

import { CELL_CALLS, DURATION_FIELD } from '../../cell';
import { concatenate } from '../../columns';
import { firstAtLeast } from '../../search';
import type { CounterSeries, EventSeries, Trace } from '../../trace';
import type { UsedRows } from '../usedRows';
import type { CutWindow } from '../window';
import { pendingDma } from './pendingDma';

/** With one more sample on each side, which gives the value up to the edge. */
export function excerptCounters(all: CounterSeries[], { startNs, limitNs }: CutWindow): CounterSeries[] {
  const sharedTimes = new Map<Float64Array, Float64Array>();
  return all.map(({ counter, timeNs, value }) => {
    const [first, end] = [Math.max(0, firstAtLeast(timeNs, startNs) - 1), firstAtLeast(timeNs, limitNs) + 1];
    const times = sharedTimes.get(timeNs) ?? timeNs.slice(first, end);
    sharedTimes.set(timeNs, times);
    return { counter, timeNs: times, value: value.slice(first, end) };
  });
}

export function excerptEvents(trace: Trace, lane: number, range: CutWindow, texts: UsedRows<string>): EventSeries[] {
  const pending = trace.cell && pendingDma(trace, lane, range.startNs);
  return trace.batches[lane].events.flatMap(({ eventClass, timeNs, fields }, series) => {
    const { name: call, fields: kinds } = trace.eventClasses[eventClass];
    let first = firstAtLeast(timeNs, range.startNs);
    let end = firstAtLeast(timeNs, range.limitNs);
    // The record of an interval is stamped at its end.
    const durations = trace.cell && fields[kinds.findIndex(({ name }) => name === DURATION_FIELD)];
    while (durations && timeNs[end] - durations[end] < range.limitNs) end++;
    // Whether a read of a mailbox is a stall depends on whether it is a context's first or last.
    const { kind, reads } = (trace.cell && CELL_CALLS.get(call)) ?? {};
    if (reads && kind !== 'dma') [first, end] = [Math.max(0, first - 1), Math.min(timeNs.length, end + 1)];
    const earlier = pending?.[series] ?? [];
    if (first === end && earlier.length === 0) return [];
    const take = (column: Float64Array) =>
      concatenate([Float64Array.from(earlier, (row) => column[row]), column.subarray(first, end)]);
    return {
      eventClass,
      timeNs: take(timeNs),
      fields: kinds.map(({ type }, field) =>
        take(fields[field]).map((value) => (type === 'text' ? texts.use(value) : value)),
      ),
    };
  });
}
