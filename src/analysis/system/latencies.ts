import { stage, type Task } from '../../model/task';
import type { Spans, Trace } from '../../model/trace';
import type { Sharing } from '../sharing';
import { DurationTally } from './durationTally';
import { focusOf, uncertaintyOf } from './focus';
import { LatencySpans, type Sheet, sheetsOf } from './latencySpans';
import type { Latencies, LatencyRequest, LatencyRow } from './results';

const [UNSEEN, PARTIAL] = [-1, -2];

/** Returns the first span whose name is unseen, or `end`. */
function addSpans(spans: Spans, first: number, end: number, slotOfName: Int32Array, tallies: DurationTally[]): number {
  const { startNs, endNs, name } = spans;
  for (let span = first; span < end; span++) {
    const slot = slotOfName[name[span]];
    if (slot >= 0) tallies[slot].add(endNs[span] - startNs[span]);
    else if (slot === UNSEEN) return span;
  }
  return end;
}

type RowHead = Pick<LatencyRow, 'label' | 'name' | 'lane'>;

/** It must leave the tally empty. */
type RowTaker = (head: RowHead, tally: DurationTally) => void;

/** Tallies one sheet at a time. The next reuses its histograms, so memory does not grow with the threads. */
class SheetTally {
  private readonly tallies: DurationTally[] = [];
  private readonly slotOfName: Int32Array;
  private readonly slots = new Map<string, { slot: number; names: number[] }>();

  constructor({ names }: Trace) {
    this.slotOfName = Int32Array.from(names, ({ partial }) => (partial ? PARTIAL : UNSEEN));
  }

  add(sheet: Sheet, spans: Spans, first: number, end: number): void {
    for (let span = first; ; ) {
      span = addSpans(spans, span, end, this.slotOfName, this.tallies);
      if (span === end) return;
      const name = spans.name[span];
      const label = sheet.labelOf(name);
      const own = this.slots.get(label) ?? { slot: this.slots.size, names: [] };
      own.names.push(name);
      this.slots.set(label, own);
      this.slotOfName[name] = own.slot;
      this.tallies[own.slot] ??= new DurationTally();
    }
  }

  finishSheet({ owner }: Sheet, take: RowTaker): void {
    for (const [label, { slot, names }] of this.slots) {
      take({ label, name: names[0], lane: owner }, this.tallies[slot]);
      for (const name of names) this.slotOfName[name] = UNSEEN;
    }
    this.slots.clear();
  }
}

function* tallyRows(trace: Trace, request: LatencyRequest, take: RowTaker): Task<void> {
  const focus = focusOf(trace, request.scope);
  const source = yield* LatencySpans.prepare(focus, request);
  const sheets = sheetsOf(focus, request.of);
  const tally = new SheetTally(trace);
  for (const [index, sheet] of sheets.entries()) {
    const walk = source.walk(sheet.lanes, (spans, first, end) => tally.add(sheet, spans, first, end));
    yield* stage(walk, index / sheets.length, (index + 1) / sheets.length);
    tally.finishSheet(sheet, take);
  }
}

class LatencyTable {
  private readonly all = new DurationTally();
  private readonly rows: LatencyRow[] = [];

  readonly add: RowTaker = (head, tally) => {
    this.rows.push({ ...head, ...tally.durations() });
    tally.moveTo(this.all);
  };

  finish(trace: Trace, { scope, of }: LatencyRequest): Latencies {
    return {
      all: this.all.durations(),
      rows: this.rows.sort((a, b) => b.totalNs - a.totalNs || (a.label < b.label ? -1 : 1)),
      uncertain: uncertaintyOf(focusOf(trace, scope), of === 'interrupts' ? 'chosen CPUs' : 'any CPU'),
    };
  }
}

/** System calls and interrupts by name, disk requests by device and direction, or wake-ups by thread. */
export function* latencies(trace: Trace, request: LatencyRequest): Task<Latencies> {
  const table = new LatencyTable();
  yield* tallyRows(trace, request, table.add);
  return table.finish(trace, request);
}

/** By label. A tally that comes from another worker has lost its methods. */
type Tallies = Map<string, { head: RowHead; tally: DurationTally }>;

const addTo =
  (tallies: Tallies): RowTaker =>
  (head, tally) => {
    const row = tallies.get(head.label) ?? { head, tally: new DurationTally() };
    tallies.set(head.label, row);
    DurationTally.prototype.moveTo.call(tally, row.tally);
  };

/** System calls are most of a trace's spans. Narrowed to CPUs they need those lanes too, and are not shared out. */
export const sharedLatencies: Sharing<LatencyRequest, Tallies, Latencies> = {
  lanes: (trace, { of, scope }) =>
    of === 'syscalls' && !scope.lanes ? focusOf(trace, scope).threads.lanes : undefined,
  *map(trace, request) {
    const tallies: Tallies = new Map();
    yield* tallyRows(trace, request, addTo(tallies));
    return tallies;
  },
  merge(trace, request, shares) {
    const [merged, table] = [new Map() as Tallies, new LatencyTable()];
    for (const share of shares) for (const { head, tally } of share.values()) addTo(merged)(head, tally);
    for (const { head, tally } of merged.values()) table.add(head, tally);
    return table.finish(trace, request);
  },
};
