import { rowsSurface, Sweep, traceCategories } from '../../model/activity';
import { shownName } from '../../model/naming';
import { innerRows, liesWithin } from '../../model/nesting';
import { type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Site, type SpanRow, type Trace } from '../../model/trace';
import { valueReader } from '../arguments/spanValues';
import { ArgumentSplit } from './argumentSplit';
import { type Caller, CallerFinder, framesOfCaller } from './callers';
import { durationIn, type SpanSlice, spanSlices } from './spanSlices';

/** A row for each value of an argument, or for each name and value. Spans that lack it are left out. */
export interface ByArgument {
  key: string;
  perName: boolean;
}

export interface ProfileRequest {
  scope: Scope;
  by: 'name' | 'site' | ByArgument;
}

/** Spans are cut to the scope before they are measured. */
export interface ProfileRow {
  /** By argument, `NONE` if its spans have several. */
  name: number;
  track: number;
  /** Only by argument. It is `null` for the values past the most that are told apart. */
  value?: string | null;
  /** Only by site. */
  caller?: Caller;
  callers?: Site;
  count: number;
  totalNs: number;
  /** The time in which no span inside it is open. */
  selfNs: number;
  minNs: number;
  maxNs: number;
  /** Spans by `durationBin`, from that of `minNs` to that of `maxNs`. */
  histogram: number[];
}

const BINS = 108;
const bits = new DataView(new ArrayBuffer(4));

/** Two bins to each doubling of the duration, read off the float's bits; bin 0 is for anything under a nanosecond. */
export function durationBin(ns: number): number {
  bits.setFloat32(0, ns, true);
  const bin = (bits.getUint32(0, true) >>> 22) - 253;
  return bin < 0 ? 0 : bin >= BINS ? BINS - 1 : bin;
}

export class Group {
  count = 0;
  totalNs = 0;
  selfNs = 0;
  minNs = Number.POSITIVE_INFINITY;
  maxNs = Number.NEGATIVE_INFINITY;
  readonly bins: number[] = [];
  firstBin = 0;

  constructor(
    public name: number,
    readonly track: number,
    /** Its caller, or the number of its argument's value. */
    readonly part: number,
  ) {}

  add(ns: number): void {
    const bin = durationBin(ns);
    if (ns < this.minNs || ns > this.maxNs) this.widen(ns, bin);
    this.count++;
    this.totalNs += ns;
    this.bins[bin - this.firstBin]++;
  }

  private widen(ns: number, bin: number): void {
    if (this.count === 0) this.firstBin = bin;
    for (; this.firstBin > bin; this.firstBin--) this.bins.unshift(0);
    while (this.firstBin + this.bins.length <= bin) this.bins.push(0);
    this.minNs = Math.min(this.minNs, ns);
    this.maxNs = Math.max(this.maxNs, ns);
  }
}

class Profiler {
  readonly groups: Group[] = [];
  /** By name, its group. */
  private readonly groupOfName: Int32Array;
  /** Where names are split: by name or track, a map from caller or value to group. */
  private readonly groupsByPart = new Map<number, Map<number, number>>();
  /** And the group of each span of the current lane. */
  private groupOfSpan = new Int32Array(0);
  private readonly isSplit: boolean;

  constructor(
    private readonly trace: Trace,
    private readonly by: ProfileRequest['by'],
    private readonly values?: ArgumentSplit,
  ) {
    this.groupOfName = new Int32Array(trace.names.length).fill(NONE);
    this.isSplit = by !== 'name';
  }

  /** With `countsAsSelf`, self time starts as the whole, and what is inside is to be taken off. */
  addSlice(slice: SpanSlice, countsAsSelf: boolean): void {
    const { name } = slice.spans;
    const { isSplit, values } = this;
    const { track } = slice.row;
    const callers = this.by === 'site' ? new CallerFinder(this.trace, slice) : undefined;
    if (isSplit && this.groupOfSpan.length < name.length) this.groupOfSpan = new Int32Array(name.length);
    for (let span = slice.first; span < slice.end; span++) {
      let index = this.groupOfName[name[span]];
      if (index === NONE) {
        const shown = shownName(this.trace, name[span]);
        if (shown === NONE) continue;
        if (isSplit) {
          index = this.groupOfPart(shown, track, callers?.callerOf(span) ?? values?.numberOf(slice.lane, span) ?? NONE);
          this.groupOfSpan[span] = index;
        } else index = this.addName(name[span], shown, track);
      }
      const group = this.groups[index];
      const ns = durationIn(slice, span);
      group.add(ns);
      if (countsAsSelf) group.selfNs += ns;
    }
  }

  /** Takes a slice's spans off the self time of those around them, which must have been added. */
  takeOffParents(slice: SpanSlice, outer: SpanRow): void {
    const { startNs, endNs, name } = slice.spans;
    let parent = firstAtLeast(endNs, endNs[slice.first], outer.first, outer.end);
    for (let span = slice.first; span < slice.end; span++) {
      const ns = durationIn(slice, span);
      if (!(ns > 0)) continue;
      while (endNs[parent] <= startNs[span]) parent++;
      this.groups[this.isSplit ? this.groupOfSpan[parent] : this.groupOfName[name[parent]]].selfNs -= ns;
    }
  }

  /** Returns false once the sweep has ended. */
  addSelfTimes(sweep: Sweep): boolean {
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      if (sweep.span === NONE) continue;
      const index = this.isSplit ? this.groupOfSpan[sweep.span] : this.groupOfName[sweep.name];
      this.groups[index].selfNs += sweep.endNs - sweep.startNs;
    }
    return true;
  }

  private addName(name: number, shown: number, track: number): number {
    if (this.groupOfName[shown] === NONE) this.groupOfName[shown] = this.groups.push(new Group(shown, track, NONE)) - 1;
    this.groupOfName[name] = this.groupOfName[shown];
    return this.groupOfName[name];
  }

  private groupOfPart(name: number, track: number, part: number): number {
    const whole = typeof this.by === 'object' && !this.by.perName ? track : name;
    let parts = this.groupsByPart.get(whole);
    if (!parts) {
      parts = new Map();
      this.groupsByPart.set(whole, parts);
    }
    let index = parts.get(part);
    if (index === undefined) {
      index = this.groups.push(new Group(name, track, part)) - 1;
      parts.set(part, index);
    }
    if (this.groups[index].name !== name) this.groups[index].name = NONE;
    return index;
  }
}

/** Most total time first. */
export function* profile(trace: Trace, { scope, by }: ProfileRequest): Task<ProfileRow[]> {
  const values = typeof by === 'object' ? new ArgumentSplit(yield* valueReader(trace, by.key)) : undefined;
  const profiler = new Profiler(trace, by, values);
  const lanes = scopeLanes(trace, scope);
  for (const [index, lane] of lanes.entries()) {
    const done = index / lanes.length;
    const { spans, rows } = trace.batches[lane];
    const outerOf = innerRows(trace, lane);
    // Where a span outlives the one around it, or may be hidden, subtracting is not enough: the slower sweep is needed.
    const crossed = new Set(
      [...outerOf]
        .filter(([inner, outer]) => trace.naming?.hidesAny || !liesWithin(spans, inner, outer))
        .map(([{ track }]) => track),
    );
    for (const slice of spanSlices(trace, { ...scope, lanes: [lane] })) {
      const nests = !crossed.has(slice.row.track);
      const outer = outerOf.get(slice.row);
      profiler.addSlice(slice, nests);
      if (nests && outer) profiler.takeOffParents(slice, outer);
      yield done;
    }
    for (const track of crossed) {
      const surface = rowsSurface(
        spans,
        rows.filter((row) => row.track === track),
        traceCategories(trace),
        trace.naming?.shownAs,
      );
      for (const { startNs, endNs } of scopeRanges(trace, scope)) {
        for (const sweep = new Sweep(surface, startNs, endNs); profiler.addSelfTimes(sweep); ) yield done;
      }
    }
  }
  return profiler.groups
    .filter(({ part }) => !values || part !== NONE)
    .map(({ name, track, part, count, totalNs, selfNs, minNs, maxNs, bins }) => {
      const site = by === 'site' ? { caller: part, callers: framesOfCaller(trace, part) } : {};
      // Subtracting fractions of a nanosecond leaves dust.
      return {
        name,
        track,
        ...site,
        ...(values && { value: values.texts[part] ?? null }),
        count,
        totalNs,
        selfNs: Math.max(0, Math.round(selfNs)),
        minNs,
        maxNs,
        histogram: bins,
      };
    })
    .sort((a, b) => b.totalNs - a.totalNs);
}
