/** The one pass over the spans that all signals of activity come from. */
import { laneActivity, rowsSurface, Sweep, traceCategories } from '../../model/activity';
import { CATEGORIES, type Category } from '../../model/category';
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type SpanRow, type Spans, type Trace } from '../../model/trace';

export interface IntervalSink {
  add(startNs: number, endNs: number): void;
}

const COMPUTE = CATEGORIES.indexOf('compute');

/** Start-up, shutdown and a flush or two: a lane with no more spans outside computation than this only computes. */
const FEW_INTERRUPTIONS = 16;

interface Walk {
  /** Returns false once it has ended. */
  slice(sink: IntervalSink): boolean;
}

/** Stretches in which a lane shows one of some names, neighbours joined. */
class StretchWalk implements Walk {
  private openNs = Number.NaN;

  constructor(
    private readonly sweep: Sweep,
    private readonly isWanted: Uint8Array,
  ) {}

  slice(sink: IntervalSink): boolean {
    const { sweep, isWanted } = this;
    let { openNs } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) {
        if (openNs < sweep.endNs) sink.add(openNs, sweep.endNs);
        return false;
      }
      if (sweep.name !== NONE && isWanted[sweep.name]) {
        if (Number.isNaN(openNs)) openNs = sweep.startNs;
      } else if (!Number.isNaN(openNs)) {
        sink.add(openNs, sweep.startNs);
        openNs = Number.NaN;
      }
    }
    this.openNs = openNs;
    return true;
  }
}

/** Spans that have no other inside them, each by itself. */
class LeafWalk implements Walk {
  constructor(
    private readonly sweep: Sweep,
    private readonly spans: Spans,
    private readonly range: TimeRange,
  ) {}

  slice(sink: IntervalSink): boolean {
    const { sweep, spans, range } = this;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { span, startNs, endNs } = sweep;
      if (span === NONE) continue;
      const startsHere = startNs === spans.startNs[span] || startNs === range.startNs;
      if (startsHere && (endNs === spans.endNs[span] || endNs === range.endNs)) sink.add(startNs, endNs);
    }
    return true;
  }
}

const spanCount = (rows: SpanRow[]): number => rows.reduce((sum, { first, end }) => sum + end - first, 0);

/**
 * If a lane computes throughout, or never, the rows whose spans stand in for its bursts. A lane that alternates is
 * known as such after its first few calls.
 */
function rowsInPlaceOfBursts(trace: Trace, lane: number): SpanRow[] | undefined {
  const categories = traceCategories(trace);
  const { rows, spans } = trace.batches[lane];
  const { restName } = trace.lanes[lane];
  let computes = restName !== NONE && categories[restName] === COMPUTE;
  let interruptions = 0;
  for (const { track, first, end } of rows) {
    if (trace.tracks[track].kind === 'values') continue;
    for (let span = first; span < end; span++) {
      if (categories[spans.name[span]] === COMPUTE) computes = true;
      else interruptions++;
      if (computes && interruptions > FEW_INTERRUPTIONS) return undefined;
    }
  }
  const enough = computes ? 2 * interruptions + 1 : 0;
  const tracks = [...new Set(rows.map(({ track }) => track))]
    .map((track) => rows.filter((row) => row.track === track))
    .filter((trackRows) => spanCount(trackRows) > enough)
    .sort((a, b) => spanCount(b) - spanCount(a));
  // Calls say most about a program's structure, unless there are next to none.
  const calls = tracks.find((own) => trace.tracks[own[0].track].kind === 'stack' && spanCount(own) > FEW_INTERRUPTIONS);
  return calls ?? tracks[0];
}

function* walkScope(
  trace: Trace,
  scope: Scope,
  sink: IntervalSink,
  walksOf: (lane: number) => (range: TimeRange) => Walk,
): Task<void> {
  const lanes = scopeLanes(trace, scope);
  const ranges = scopeRanges(trace, scope);
  for (const [done, lane] of lanes.entries()) {
    const walkOf = walksOf(lane);
    for (const range of ranges) {
      const walk = walkOf(range);
      do yield done / lanes.length;
      while (walk.slice(sink));
    }
  }
}

function stretchWalks(trace: Trace, categories: Category[]): (lane: number) => (range: TimeRange) => Walk {
  const isWanted = Uint8Array.from(trace.names, ({ category }) => (categories.includes(category) ? 1 : 0));
  return (lane) => (range) =>
    new StretchWalk(new Sweep(laneActivity(trace, lane), range.startNs, range.endNs), isWanted);
}

/** Gives `sink` each stretch that a lane spends in some categories, cut to the scope. */
export function eachStretch(trace: Trace, scope: Scope, categories: Category[], sink: IntervalSink): Task<void> {
  return walkScope(trace, scope, sink, stretchWalks(trace, categories));
}

/** Gives `sink` each burst, cut to the scope: a stretch of computation or, where that is flat, an innermost span. */
export function eachBurst(trace: Trace, scope: Scope, sink: IntervalSink): Task<void> {
  const computing = stretchWalks(trace, ['compute']);
  return walkScope(trace, scope, sink, (lane) => {
    const rows = rowsInPlaceOfBursts(trace, lane);
    if (!rows) return computing(lane);
    const { spans } = trace.batches[lane];
    const surface = rowsSurface(spans, rows, traceCategories(trace));
    return (range) => new LeafWalk(new Sweep(surface, range.startNs, range.endNs), spans, range);
  });
}
