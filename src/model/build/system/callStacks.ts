/** Rows of nested functions: from their entries and exits, or from a profiler's samples. */
import { checkLimit, LIMITS } from '../../limits';
import { NONE } from '../../trace';
import { type RowBuffer, rowAt, type SeriesBuffer } from './rowBuffer';
import type { NamePairs } from './vocabulary';

export class CallStack {
  readonly rows: RowBuffer[] = [];
  /** Exits of functions that are not open, while others are. */
  strayExits = 0;
  private readonly labels: number[] = [];
  private readonly startsNs: number[] = [];
  private readonly openOfLabel: Int32Array;

  /** Where exits are known to be lost, a stack that grows to the limit is given up, and the trace is not refused. */
  constructor(
    private readonly names: NamePairs,
    private readonly hasLosses: boolean,
  ) {
    this.openOfLabel = new Int32Array(names.whole.length);
  }

  enter(ns: number, label: number): void {
    if (this.hasLosses && this.labels.length === LIMITS.nesting.most) this.finish(ns);
    checkLimit('nesting', this.labels.length + 1);
    rowAt(this.rows, this.labels.length);
    this.labels.push(label);
    this.startsNs.push(ns);
    this.openOfLabel[label]++;
  }

  /** Functions inside the one that is left end with it, as after an exception or lost events. */
  leave(ns: number, label: number): void {
    const { labels, names } = this;
    if (labels.length === 0) return;
    if (label !== NONE && this.openOfLabel[label] === 0) {
      this.strayExits++;
      return;
    }
    while (label !== NONE && labels[labels.length - 1] !== label) this.pop(ns, names.partial);
    this.pop(ns, names.whole);
  }

  finish(ns: number): void {
    const endNs = Math.max(ns, this.startsNs.at(-1) ?? ns, ...this.rows.map((row) => row.endNs[row.length - 1] ?? ns));
    while (this.labels.length > 0) this.pop(endNs, this.names.partial);
  }

  private pop(ns: number, names: Int32Array): void {
    const label = this.labels.pop() as number;
    this.openOfLabel[label]--;
    this.rows[this.labels.length].push(this.startsNs.pop() as number, ns, names[label]);
  }
}

/** Samples further apart than this many periods have a time between them in which the thread did not run. */
const LONGEST_STEP = 1.5;

/** A function that is in successive samples, under the same callers, is one span. */
export function addSampledStacks(
  samples: SeriesBuffer,
  stacks: number[][],
  periodNs: number,
  limitNs: number,
  rows: RowBuffer[],
): void {
  let before: number[] = [];
  for (let i = 0; i < samples.length; i++) {
    const startNs = samples.timeNs[i];
    const continues = i + 1 < samples.length && samples.timeNs[i + 1] - startNs <= LONGEST_STEP * periodNs;
    const endNs = continues ? samples.timeNs[i + 1] : Math.min(startNs + periodNs, limitNs);
    const stack = stacks[samples.value[i]];
    checkLimit('nesting', stack.length);
    let depth = 0;
    for (; depth < stack.length && stack[depth] === before[depth]; depth++)
      rows[depth].endNs[rows[depth].length - 1] = endNs;
    for (; depth < stack.length; depth++) rowAt(rows, depth).push(startNs, endNs, stack[depth]);
    before = continues ? stack : [];
  }
}
