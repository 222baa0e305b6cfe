import { type Arena, grown, INT32 } from '../columns';
import { checkLimit } from '../limits';
import { NONE, SPAN_SCHEMA, type SpanRow, type Spans } from '../trace';
import type { RegionTable } from './dictionary';

/** The open spans of one track, outermost first. Depths may skip, since a span can outlive the one around it. */
class TrackStack {
  size = 0;
  family = new Int32Array(8);
  depth = new Int32Array(8);
  span = new Int32Array(8);
  /** By depth: the number of spans while counting, and then where the next one goes. */
  nextSpan = new Int32Array(8);
  depthCount = 0;
  lastLeft = NONE;
  /** By depth, for spans given whole. */
  busyUntilNs: number[] = [];

  /** Spans that only overlap take the first free row, or a chain of them would sink ever deeper. There must be a gap. */
  freeFirstGap(): number {
    let gap = 0;
    while (this.depth[gap] === gap) gap++;
    for (const column of [this.family, this.depth, this.span]) column.copyWithin(gap + 1, gap, this.size);
    return gap;
  }

  makeRoom(depth: number): void {
    checkLimit('nesting', depth + 1);
    this.depthCount = depth + 1;
    if (depth < this.family.length) return;
    this.family = grown(this.family, 0);
    this.depth = grown(this.depth, 0);
    this.span = grown(this.span, 0);
    this.nextSpan = grown(this.nextSpan, 0);
  }
}

const NO_TIMES = new Float64Array(0);
const NO_NUMBERS = new Int32Array(0);

/**
 * Gives a lane's spans their depths. It hears the records twice: the first time it counts each row, and the second
 * time it writes every span to its final place, so nothing is sorted or copied afterwards.
 */
export class SpanNester {
  spans: Spans = { startNs: NO_TIMES, endNs: NO_TIMES, name: NO_NUMBERS, site: NO_NUMBERS };
  /** The span last entered, left or placed, which arguments refer to. */
  latest = NONE;
  private filling = false;
  private readonly stacks: (TrackStack | undefined)[] = [];
  /** The stack last entered or left that calls nest on, which messages and call sites refer to. */
  private calls = new TrackStack();

  /** `openOfFamily` must be zeros, and is again once `closeAll` has run. `isStack` is by track. */
  constructor(
    private readonly regions: RegionTable,
    private readonly isStack: Uint8Array,
    private readonly openOfFamily: Int32Array,
  ) {}

  /** The innermost open call. */
  get current(): number {
    return this.calls.size > 0 ? this.calls.span[this.calls.size - 1] : NONE;
  }

  enter(ns: number, region: number): void {
    const { regions } = this;
    if (regions.replaces[region] === 1) this.leave(ns, region);
    const track = regions.track[region];
    const stack = this.stacks[track] ?? this.addStack(track);
    const { size } = stack;
    let at = size;
    let depth = size > 0 ? stack.depth[size - 1] + 1 : 0;
    if (this.isStack[track] === 1) this.calls = stack;
    else if (depth > size) at = depth = stack.freeFirstGap();
    if (depth >= stack.depthCount) stack.makeRoom(depth);
    const span = stack.nextSpan[depth]++;
    const family = regions.family[region];
    stack.family[at] = family;
    stack.depth[at] = depth;
    stack.span[at] = span;
    stack.size++;
    this.openOfFamily[family]++;
    if (!this.filling) return;
    this.latest = span;
    this.spans.startNs[span] = ns;
    this.spans.name[span] = regions.name[region];
  }

  /** Closes the innermost open span of the region's family, if there is one. Spans inside it stay open. */
  leave(ns: number, region: number): boolean {
    const family = this.regions.family[region];
    this.latest = NONE;
    if (this.openOfFamily[family] === 0) return false;
    this.openOfFamily[family]--;
    const stack = this.stacks[this.regions.track[region]] as TrackStack;
    const top = --stack.size;
    let at = top;
    while (stack.family[at] !== family) at--;
    if (this.filling) {
      stack.lastLeft = stack.span[at];
      this.latest = stack.lastLeft;
      this.spans.endNs[stack.lastLeft] = ns;
    }
    if (at < top) for (const column of [stack.family, stack.depth, stack.span]) column.copyWithin(at, at + 1, top + 1);
    return true;
  }

  /** Closes all open spans of the region's track or, with `NONE`, of every track. */
  leaveAll(ns: number, region: number): void {
    if (region !== NONE) this.close(this.stacks[this.regions.track[region]], ns);
    else for (const stack of this.stacks) this.close(stack, ns);
  }

  /** The call that was left last, if that was at `ns`. */
  leftAt(ns: number): number {
    const { lastLeft } = this.calls;
    return lastLeft !== NONE && this.spans.endNs[lastLeft] === ns ? lastLeft : NONE;
  }

  /** Puts a whole span in the first row of its track that is free, and returns whether it overlaps where none should. */
  place(startNs: number, endNs: number, region: number): boolean {
    const track = this.regions.track[region];
    const stack = this.stacks[track] ?? this.addStack(track);
    const { busyUntilNs } = stack;
    let depth = 0;
    while (depth < busyUntilNs.length && busyUntilNs[depth] > startNs) depth++;
    if (depth >= stack.depthCount) stack.makeRoom(depth);
    busyUntilNs[depth] = endNs;
    const span = stack.nextSpan[depth]++;
    if (this.filling) {
      this.latest = span;
      this.spans.startNs[span] = startNs;
      this.spans.endNs[span] = endNs;
      this.spans.name[span] = this.regions.name[region];
    }
    return depth > 0 && this.isStack[track] === 0;
  }

  /** Ends what is still open, and returns those of them that are calls. */
  closeAll(ns: number): number[] {
    const calls: number[] = [];
    this.stacks.forEach((stack, track) => {
      if (!stack) return;
      if (this.isStack[track] === 1) for (let at = stack.size - 1; at >= 0; at--) calls.push(stack.span[at]);
      this.close(stack, ns);
      stack.busyUntilNs = [];
    });
    return calls;
  }

  /** Ends the counting, and allocates the rows. */
  startFilling(arena: Arena, hasSites: boolean): SpanRow[] {
    this.closeAll(0);
    const rows: SpanRow[] = [];
    let first = 0;
    this.stacks.forEach((stack, track) => {
      for (let depth = 0; stack && depth < stack.depthCount; depth++) {
        const end = first + stack.nextSpan[depth];
        rows.push({ track, depth, first, end });
        stack.nextSpan[depth] = first;
        first = end;
      }
    });
    const { startNs, endNs, name } = arena.batch(SPAN_SCHEMA, first);
    this.spans = { startNs, endNs, name, site: arena.column(INT32, hasSites ? first : 0).fill(NONE) };
    this.filling = true;
    return rows;
  }

  private close(stack: TrackStack | undefined, ns: number): void {
    while (stack && stack.size > 0) {
      const span = stack.span[--stack.size];
      this.openOfFamily[stack.family[stack.size]]--;
      if (this.filling) this.spans.endNs[span] = ns;
    }
  }

  private addStack(track: number): TrackStack {
    while (this.stacks.length <= track) this.stacks.push(undefined);
    const stack = new TrackStack();
    this.stacks[track] = stack;
    return stack;
  }
}
