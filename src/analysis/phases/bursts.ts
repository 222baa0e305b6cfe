/** The one pass over the spans that all signals of activity come from. */

import { laneActivity, rowsSurface, Sweep, traceCategories } from '../../model/activity';
import { type Category, COMPUTE } from '../../model/category';
import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { rowsOfRole } from '../../model/system';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type SpanRow, type Trace } from '../../model/trace';
import { holeWalk } from './holeWalk';
import { BATCH, LeafWalk, StretchWalk, type Walk } from './walks';

/** Takes intervals in batches, each interval as its start and its end. The array is reused. */
export type IntervalSink = (edgesNs: Float64Array) => void;

/** Start-up, shutdown and a flush or two: a lane with no more spans outside computation than this only computes. */
const FEW_INTERRUPTIONS = 16;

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
    .filter((track) => trace.tracks[track].role !== 'range')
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
  const edgesNs = new Float64Array(2 * BATCH);
  let batches = 0;
  for (const [done, lane] of lanes.entries()) {
    if (trace.batches[lane].rows.length === 0 && trace.lanes[lane].restName === NONE) continue;
    const walkOf = walksOf(lane);
    for (const range of ranges) {
      for (const walk = walkOf(range); !walk.hasEnded; batches++) {
        if (batches % (SPANS_PER_SLICE / BATCH) === 0) yield done / lanes.length;
        sink(edgesNs.subarray(0, walk.fill(edgesNs)));
      }
    }
  }
}

function stretchWalks(trace: Trace, categories: Category[]): (lane: number) => (range: TimeRange) => Walk {
  const isWanted = Uint8Array.from(trace.names, ({ category }) => (categories.includes(category) ? 1 : 0));
  return (lane) => {
    const surface = laneActivity(trace, lane);
    const isComputation = categories.length === 1 && categories[0] === 'compute';
    return (range) =>
      (isComputation ? holeWalk(surface, range) : undefined) ??
      new StretchWalk(new Sweep(surface, range.startNs, range.endNs), isWanted);
  };
}

/** Gives `sink` each stretch that a lane spends in some categories, cut to the scope. */
export function eachStretch(trace: Trace, scope: Scope, categories: Category[], sink: IntervalSink): Task<void> {
  return walkScope(trace, scope, sink, stretchWalks(trace, categories));
}

/** Gives `sink` each burst, cut to the scope: a stretch of computation or, where that is flat, an innermost span. */
export function eachBurst(trace: Trace, scope: Scope, sink: IntervalSink): Task<void> {
  const computing = stretchWalks(trace, ['compute']);
  const isAwake = Uint8Array.from(trace.names, ({ category }) =>
    Number(category === 'compute' || category === 'runnable'),
  );
  return walkScope(trace, scope, sink, (lane) => {
    // A burst on a system lasts from one sleep to the next. Interrupts and time slices would add the tick's rhythm.
    const batch = trace.batches[lane];
    const states = [...rowsOfRole(trace, batch, 'threadState'), ...rowsOfRole(trace, batch, 'occupant')];
    if (states.length > 0) {
      const surface = rowsSurface(batch.spans, states, traceCategories(trace));
      return (range) => new StretchWalk(new Sweep(surface, range.startNs, range.endNs), isAwake);
    }
    const rows = rowsInPlaceOfBursts(trace, lane);
    if (!rows) return computing(lane);
    const { spans } = trace.batches[lane];
    const surface = rowsSurface(spans, rows, traceCategories(trace));
    return (range) => new LeafWalk(new Sweep(surface, range.startNs, range.endNs), spans, range);
  });
}
