/**
 * Flattens a lane's rows into what shows on top at each moment. Nothing is stored: a sweep costs a search per row to
 * start, and then a constant time per span.
 */
import { COMPUTE, categoryCodes, SYSTEM } from './category';
import { firstAbove } from './search';
import { type Lane, type LaneBatch, NONE, type SpanRow, type Spans, type Trace } from './trace';

const NEVER = Number.POSITIVE_INFINITY;

/** Follows the deepest open span of some rows, forwards in time. */
class DeepestSpan {
  /** The answer of the last `moveTo`, which holds until `untilNs`. */
  span = NONE;
  untilNs = Number.NEGATIVE_INFINITY;
  /** The latest end of the hidden spans that were found open. */
  hiddenUntilNs = Number.NEGATIVE_INFINITY;
  private readonly next: Int32Array;
  private readonly end: Int32Array;
  /** For rows from `row` down, the next start in any deeper row. */
  private readonly deeperStartNs: Float64Array;
  private row: number;

  constructor(
    private readonly spans: Spans,
    rows: SpanRow[],
    fromNs: number,
    private readonly shownAs: Int32Array | undefined,
  ) {
    this.next = new Int32Array(rows.length);
    this.end = new Int32Array(rows.length);
    rows.forEach(({ first, end }, row) => {
      this.next[row] = firstAbove(spans.endNs, fromNs, first, end);
      this.end[row] = end;
    });
    this.deeperStartNs = new Float64Array(rows.length).fill(NEVER);
    this.row = rows.length - 1;
    if (rows.length === 0) this.untilNs = NEVER;
  }

  moveTo(ns: number): void {
    const { next, deeperStartNs, shownAs } = this;
    const { startNs, endNs } = this.spans;
    let row = this.row;
    while (deeperStartNs[row] <= ns) row++;
    for (; ; row--) {
      const end = this.end[row];
      let span = next[row];
      while (span < end && endNs[span] <= ns) span++;
      next[row] = span;
      const start = span < end ? startNs[span] : NEVER;
      const deeper = deeperStartNs[row];
      let open = start <= ns;
      const changeNs = open ? endNs[span] : start;
      if (shownAs !== undefined && open && shownAs[this.spans.name[span]] === NONE) {
        open = false;
        if (changeNs > this.hiddenUntilNs) this.hiddenUntilNs = changeNs;
      }
      const untilNs = changeNs < deeper ? changeNs : deeper;
      if (open || row === 0) {
        this.span = open ? span : NONE;
        this.untilNs = untilNs;
        this.row = row;
        return;
      }
      deeperStartNs[row - 1] = untilNs;
    }
  }
}

/** Some rows of a lane, seen from above. */
export interface Surface {
  spans: Spans;
  /** Shallow to deep: the deepest open span shows. */
  stack: SpanRow[];
  /** A state shows where no span of the stack does, and through one that runs code unless it computes itself. */
  states: SpanRow[];
  /** What shows where nothing else does. */
  rest: Pick<Lane, 'restName' | 'firstNs' | 'lastNs'>;
  /** By name. */
  categories: Uint8Array;
  /** As in a `Naming`. What is around a hidden span shows through it, but for the rest. */
  shownAs?: Int32Array;
}

const NO_REST: Surface['rest'] = { restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN };

/** What a lane was doing: its innermost call, or its state. */
export function activitySurface(
  { tracks, naming }: Pick<Trace, 'tracks' | 'naming'>,
  { spans, rows }: LaneBatch,
  rest: Surface['rest'],
  categories: Uint8Array,
): Surface {
  const ofKind = (kind: string) => rows.filter(({ track }) => tracks[track].kind === kind);
  return { spans, stack: ofKind('stack'), states: ofKind('state'), rest, categories, shownAs: naming?.shownAs };
}

export function rowsSurface(spans: Spans, stack: SpanRow[], categories: Uint8Array, shownAs?: Int32Array): Surface {
  return { spans, stack, states: [], rest: NO_REST, categories, shownAs };
}

const categoriesOfTrace = new WeakMap<Trace, Uint8Array>();

/** `categoryCodes` of a trace's names, computed once. */
export function traceCategories(trace: Trace): Uint8Array {
  const codes = categoriesOfTrace.get(trace) ?? categoryCodes(trace.names);
  categoriesOfTrace.set(trace, codes);
  return codes;
}

export const laneActivity = (trace: Trace, lane: number): Surface =>
  activitySurface(trace, trace.batches[lane], trace.lanes[lane], traceCategories(trace));

/**
 * Walks a surface in segments that join without gaps: `while (sweep.next()) use(sweep.startNs, sweep.endNs, …)`.
 * Neighbouring segments may show the same span.
 */
export class Sweep {
  startNs: number;
  endNs: number;
  /** `NONE` where nothing shows. */
  name = NONE;
  /** `NONE` also where the lane's rest name shows. */
  span = NONE;
  private readonly stack: DeepestSpan;
  private readonly states: DeepestSpan;
  private readonly names: Int32Array;

  constructor(
    private readonly surface: Surface,
    fromNs: number,
    private readonly toNs: number,
  ) {
    this.startNs = fromNs;
    this.endNs = fromNs;
    this.stack = new DeepestSpan(surface.spans, surface.stack, fromNs, surface.shownAs);
    this.states = new DeepestSpan(surface.spans, surface.states, fromNs, surface.shownAs);
    this.names = surface.spans.name;
  }

  next(): boolean {
    const ns = this.endNs;
    if (!(ns < this.toNs)) return false;
    const { stack, states, names } = this;
    const { categories } = this.surface;
    if (stack.untilNs <= ns) stack.moveTo(ns);
    let { span, untilNs } = stack;
    if (span === NONE || categories[names[span]] <= SYSTEM) {
      if (states.untilNs <= ns) states.moveTo(ns);
      if (states.untilNs < untilNs) untilNs = states.untilNs;
      const state = states.span;
      if (state !== NONE && (span === NONE || categories[names[state]] !== COMPUTE)) span = state;
    }
    this.startNs = ns;
    this.endNs = untilNs < this.toNs ? untilNs : this.toNs;
    this.span = span;
    if (span === NONE) this.showRest();
    else this.name = names[span];
    return true;
  }

  private isUnderHidden(): boolean {
    return this.startNs < Math.max(this.stack.hiddenUntilNs, this.states.hiddenUntilNs);
  }

  private showRest(): void {
    const { restName, firstNs, lastNs } = this.surface.rest;
    this.name = NONE;
    if (restName === NONE || !(this.startNs < lastNs)) return;
    const { shownAs } = this.surface;
    if (shownAs && (shownAs[restName] === NONE || this.isUnderHidden())) return;
    if (this.startNs < firstNs) {
      if (firstNs < this.endNs) this.endNs = firstNs;
    } else {
      if (lastNs < this.endNs) this.endNs = lastNs;
      this.name = restName;
    }
  }
}
