import { stage, type Task } from '../../model/task';
import type { Spans, Trace } from '../../model/trace';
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

/** Tallies one sheet at a time. The next reuses its histograms, so memory does not grow with the threads. */
class SheetTally {
  readonly all = new DurationTally();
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

  finishSheet({ owner }: Sheet, rows: LatencyRow[]): void {
    for (const [label, { slot, names }] of this.slots) {
      rows.push({ label, name: names[0], lane: owner, ...this.tallies[slot].durations() });
      this.tallies[slot].moveTo(this.all);
      for (const name of names) this.slotOfName[name] = UNSEEN;
    }
    this.slots.clear();
  }
}

/** System calls and interrupts by name, disk requests by device and direction, or wake-ups by thread. */
export function* latencies(trace: Trace, request: LatencyRequest): Task<Latencies> {
  const focus = focusOf(trace, request.scope);
  const source = yield* LatencySpans.prepare(focus, request);
  const sheets = sheetsOf(focus, request.of);
  const tally = new SheetTally(trace);
  const rows: LatencyRow[] = [];
  for (const [index, sheet] of sheets.entries()) {
    const walk = source.walk(sheet.lanes, (spans, first, end) => tally.add(sheet, spans, first, end));
    yield* stage(walk, index / sheets.length, (index + 1) / sheets.length);
    tally.finishSheet(sheet, rows);
  }
  return {
    all: tally.all.durations(),
    rows: rows.sort((a, b) => b.totalNs - a.totalNs || (a.label < b.label ? -1 : 1)),
    uncertain: uncertaintyOf(focus, request.of === 'interrupts' ? 'chosen CPUs' : 'any CPU'),
  };
}
