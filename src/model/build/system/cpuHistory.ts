/** Who had a CPU, and what interrupted them, from its steps in time order. */
import type { TimeRange } from '../../scope';
import { NONE } from '../../trace';
import { RowBuffer } from './rowBuffer';
import type { NamePairs } from './vocabulary';

/** Where the thread that left a CPU was not the one that came, so that switches are missing. */
export interface Gap extends TimeRange {
  mismatches: number;
}

/** Past this many, the last stretch of doubt grows to cover the next. */
const MOST_GAPS = 256;

/** An interrupt that is never left is not drawn: with its exits not recorded, it would seem to fill the CPU. */
export class InterruptRow {
  readonly spans = new RowBuffer();
  private open = NONE;
  private sinceNs = 0;

  enter(ns: number, name: number): void {
    this.open = name;
    this.sinceNs = ns;
  }

  leave(ns: number): void {
    if (this.open !== NONE) this.spans.push(this.sinceNs, ns, this.open);
    this.open = NONE;
  }
}

export class CpuHistory {
  readonly occupants = new RowBuffer();
  readonly soft = new InterruptRow();
  readonly hard = new InterruptRow();
  readonly gaps: Gap[] = [];
  private hasSwitched = false;
  private thread = NONE;
  private sinceNs = 0;

  constructor(private readonly names: NamePairs) {}

  start(ns: number): void {
    this.sinceNs = ns;
  }

  switch(ns: number, previous: number, next: number): void {
    if (this.hasSwitched) {
      this.occupants.push(this.sinceNs, ns, this.names.whole[this.thread + 1]);
      if (previous !== this.thread) this.doubt(ns);
    } else if (ns > this.sinceNs) this.occupants.push(this.sinceNs, ns, this.names.partial[previous + 1]);
    this.hasSwitched = true;
    this.thread = next;
    this.sinceNs = ns;
  }

  /** Closes what is open, and is ready for another CPU. */
  finish(endNs: number): void {
    if (this.hasSwitched) this.occupants.push(this.sinceNs, endNs, this.names.whole[this.thread + 1]);
    this.hasSwitched = false;
    this.soft.enter(0, NONE);
    this.hard.enter(0, NONE);
  }

  private doubt(endNs: number): void {
    const last = this.gaps.at(-1);
    if (last && (last.endNs === this.sinceNs || this.gaps.length === MOST_GAPS)) {
      last.endNs = endNs;
      last.mismatches++;
    } else this.gaps.push({ startNs: this.sinceNs, endNs, mismatches: 1 });
  }
}
