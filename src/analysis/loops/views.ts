/** The ways to read a lane as a sequence. */
import type { TimeRange } from '../../model/scope';
import type { SpanRow, Trace, Track } from '../../model/trace';
import { spellings } from './alphabet';
import { countSpans, spansIn, type View } from './sequence';

/** A loop has three iterations or more. */
export const FEWEST_SPANS = 3;
/** The outer functions of a stack are its rows down to the first that has this many spans. */
const SPANS_OF_A_LOOP = 6;
/** Each track costs a search, and the busiest are the likeliest to follow the loop. */
const MOST_TRACKS = 4;
/** So many values, all different, show a counter. */
const VALUES_READ = 1024;

export type Views = (trace: Trace, lane: number, range: TimeRange) => View[];

/** The rows of each of a lane's busiest tracks of one kind. `shown` ones only annotate what the others have. */
function tracksOf(trace: Trace, lane: number, kind: Track['kind'], range: TimeRange): SpanRow[][] {
  const batch = trace.batches[lane];
  return [...new Set(batch.rows.map(({ track }) => track))]
    .filter((track) => trace.tracks[track].kind === kind && trace.tracks[track].role !== 'sampled')
    .filter((track) => !trace.tracks[track].shown)
    .map((track) => batch.rows.filter((row) => row.track === track))
    .map((rows) => ({ rows, spans: countSpans(batch, rows, range) }))
    .filter(({ spans }) => spans >= FEWEST_SPANS)
    .sort((a, b) => b.spans - a.spans)
    .slice(0, MOST_TRACKS)
    .map(({ rows }) => rows);
}

const mpiViews: Views = (trace, lane, range) => {
  const rows = tracksOf(trace, lane, 'stack', range).flat();
  return rows.length > 0 ? [{ lane, rows, onlyMpi: true }] : [];
};

/** Whether the rows hold anything that their MPI calls alone do not show. */
function hasFunctions(trace: Trace, lane: number, rows: SpanRow[], range: TimeRange): boolean {
  const batch = trace.batches[lane];
  const { all, mpi } = spellings(trace);
  const { name } = batch.spans;
  let functions = 0;
  for (const row of rows) {
    const { from, to } = spansIn(batch, row, range);
    for (let span = from; span < to; span++) {
      if (all[name[span]] !== mpi[name[span]] && ++functions === FEWEST_SPANS) return true;
    }
  }
  return false;
}

/** The outer functions come first, since what they call may vary from turn to turn. */
const functionViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'stack', range).flatMap((rows) => {
    if (!hasFunctions(trace, lane, rows, range)) return [];
    const outer = 1 + rows.findIndex((row) => countSpans(trace.batches[lane], [row], range) >= SPANS_OF_A_LOOP);
    const depths = outer > 0 && outer < rows.length ? [outer, rows.length] : [rows.length];
    return depths.map((depth) => ({ lane, rows: rows.slice(0, depth), onlyMpi: false }));
  });

/** Values that never recur count the iterations themselves. */
const valueViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'values', range).map((rows) => {
    const { first, end } = rows[0];
    const names = trace.batches[lane].spans.name.subarray(first, Math.min(end, first + VALUES_READ));
    return { lane, rows, onlyMpi: false, anonymous: new Set(names).size === names.length };
  });

const stateViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'state', range).map((rows) => ({ lane, rows, onlyMpi: false }));

/** MPI calls first, as they are what ranks do together. */
export const VIEW_KINDS: Views[] = [mpiViews, functionViews, valueViews, stateViews];
