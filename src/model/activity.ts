/**
 * Flattens a lane's rows into what shows on top at each moment. Nothing is stored: a sweep costs a search per row to
 * start, and then a constant time per span.
 */
import { CATEGORIES, categoryCodes } from './category';
import { firstAbove } from './search';
import { type Lane, type LaneBatch, NONE, type SpanRow, type Spans, type Trace } from './trace';

const NEVER = Number.POSITIVE_INFINITY;
const COMPUTE = CATEGORIES.indexOf('compute');

const LONGEST_BATCH = 256;

/** Follows the deepest open span of some rows, forwards in time. */
class DeepestSpan {
  /** The answer of the last `moveTo`, which holds until `untilNs`. */
  span = NONE;
  untilNs = Number.NEGATIVE_INFINITY;
  /** Answers are worked out ahead in batches, in one loop that keeps its state in registers. */
  private readonly batchSpans: number[] = [];
  private readonly batchUntilNs: number[] = [];
  private batchLength = 0;
  private taken = 0;
  /** By row: its first span that has not ended, and the end of its spans. */
  private readonly next: number[] = [];
  private readonly end: number[] = [];
  /** For rows from `row` down, the next start in any deeper row. */
  private readonly deeperStartNs: number[] = [];
  private row: number;

  constructor(
    private readonly spans: Spans,
    rows: SpanRow[],
    fromNs: number,
    private readonly toNs: number,
  ) {
    for (const { first, end } of rows) {
      this.next.push(firstAbove(spans.endNs, fromNs, first, end));
      this.end.push(end);
      this.deeperStartNs.push(NEVER);
    }
    this.row = rows.length - 1;
    if (rows.length === 0) this.untilNs = NEVER;
  }

  moveTo(ns: number): void {
    do {
      if (this.taken === this.batchLength) this.workAhead(ns);
      this.span = this.batchSpans[this.taken];
      this.untilNs = this.batchUntilNs[this.taken++];
    } while (this.untilNs <= ns);
  }

  private workAhead(fromNs: number): void {
    const { next, end, deeperStartNs, batchSpans, batchUntilNs, toNs } = this;
    const { startNs, endNs } = this.spans;
    let { row } = this;
    let ns = fromNs;
    let length = 0;
    do {
      while (deeperStartNs[row] <= ns) row++;
      for (let deeper = deeperStartNs[row]; ; row--) {
        const last = end[row];
        let span = next[row];
        while (span < last && endNs[span] <= ns) span++;
        next[row] = span;
        const start = span < last ? startNs[span] : NEVER;
        const isOpen = start <= ns;
        const changeNs = isOpen ? endNs[span] : start;
        if (changeNs < deeper) deeper = changeNs;
        if (isOpen || row === 0) {
          batchSpans[length] = isOpen ? span : NONE;
          batchUntilNs[length++] = deeper;
          ns = deeper;
          break;
        }
        deeperStartNs[row - 1] = deeper;
      }
    } while (length < LONGEST_BATCH && ns < toNs);
    this.row = row;
    this.batchLength = length;
    this.taken = 0;
  }
}

/** Some rows of a lane, seen from above. */
export interface Surface {
  spans: Spans;
  /** Shallow to deep: the deepest open span shows. */
  stack: SpanRow[];
  /** A state shows where no span of the stack does, and through one that computes unless it computes too. */
  states: SpanRow[];
  /** What shows where nothing else does. */
  rest: Pick<Lane, 'restName' | 'firstNs' | 'lastNs'>;
  /** By name. */
  categories: Uint8Array;
}

const NO_REST: Surface['rest'] = { restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN };

/** What a lane was doing: its innermost call, or its state. */
export function activitySurface(
  { tracks }: Pick<Trace, 'tracks'>,
  { spans, rows }: LaneBatch,
  rest: Surface['rest'],
  categories: Uint8Array,
): Surface {
  const ofKind = (kind: string) => rows.filter(({ track }) => tracks[track].kind === kind);
  return { spans, stack: ofKind('stack'), states: ofKind('state'), rest, categories };
}

export function rowsSurface(spans: Spans, stack: SpanRow[], categories: Uint8Array): Surface {
  return { spans, stack, states: [], rest: NO_REST, categories };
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
  private readonly categories: Uint8Array;
  private readonly hasStates: boolean;

  constructor(
    private readonly surface: Surface,
    fromNs: number,
    private readonly toNs: number,
  ) {
    this.startNs = fromNs;
    this.endNs = fromNs;
    this.stack = new DeepestSpan(surface.spans, surface.stack, fromNs, toNs);
    this.states = new DeepestSpan(surface.spans, surface.states, fromNs, toNs);
    this.names = surface.spans.name;
    this.categories = surface.categories;
    this.hasStates = surface.states.length > 0;
  }

  next(): boolean {
    const ns = this.endNs;
    if (!(ns < this.toNs)) return false;
    const { stack, states, names } = this;
    const { categories } = this;
    if (stack.untilNs <= ns) stack.moveTo(ns);
    let { span, untilNs } = stack;
    if (this.hasStates && (span === NONE || categories[names[span]] === COMPUTE)) {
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

  private showRest(): void {
    const { restName, firstNs, lastNs } = this.surface.rest;
    this.name = NONE;
    if (restName === NONE || !(this.startNs < lastNs)) return;
    if (this.startNs < firstNs) {
      if (firstNs < this.endNs) this.endNs = firstNs;
    } else {
      if (lastNs < this.endNs) this.endNs = lastNs;
      this.name = restName;
    }
  }
}
