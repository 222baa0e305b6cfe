/** Decides which lanes, and which of their spans, to read loops from. */
import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { SpanRow, Trace, Track } from '../../model/trace';
import { coveredNs, endOf, type Found, inOrder, iterationsOf, startOf } from './found';
import { countSpans, readSequence, type View } from './sequence';
import { type Search, sequenceLoops } from './sequenceLoops';

const FEWEST_SPANS = 3;
/** The outer functions of a stack are its rows down to the first that has this many spans. */
const SPANS_OF_A_LOOP = 6;
const MOST_TRACKS = 4;
/** Two lanes agree if their main loops' counts differ by one or by this share. */
const SAME_COUNT = 0.05;
/** A lane's loops stand aside for another's that cover this many times as much. */
const MUCH_MORE = 1.25;
/** Time outside loops is searched with other kinds of span if it is this share of the range in one piece. */
const LARGE_GAP = 0.25;

type Views = (trace: Trace, lane: number, range: TimeRange) => View[];

/** The rows of each of a lane's busiest tracks of one kind. */
function tracksOf(trace: Trace, lane: number, kind: Track['kind'], range: TimeRange): SpanRow[][] {
  const batch = trace.batches[lane];
  return [...new Set(batch.rows.map(({ track }) => track))]
    .filter((track) => trace.tracks[track].kind === kind)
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

/** The outer functions come first, since what they call may vary from turn to turn. */
const functionViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'stack', range).flatMap((rows) => {
    const outer = 1 + rows.findIndex((row) => countSpans(trace.batches[lane], [row], range) >= SPANS_OF_A_LOOP);
    const depths = outer > 0 && outer < rows.length ? [outer, rows.length] : [rows.length];
    return depths.map((depth) => ({ lane, rows: rows.slice(0, depth), onlyMpi: false }));
  });

/** Values that never recur count the iterations themselves. */
const valueViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'values', range).map((rows) => {
    const { first, end } = rows[0];
    const names = trace.batches[lane].spans.name.subarray(first, Math.min(end, first + 1024));
    return { lane, rows, onlyMpi: false, anonymous: new Set(names).size === names.length };
  });

const stateViews: Views = (trace, lane, range) =>
  tracksOf(trace, lane, 'state', range).map((rows) => ({ lane, rows, onlyMpi: false }));

/** The first lane, which is often special, and up to three more: the middle one, the busiest and the last. */
function lanesToTry(trace: Trace, lanes: number[], range: TimeRange): number[] {
  const active = lanes
    .map((lane) => ({ lane, spans: countSpans(trace.batches[lane], trace.batches[lane].rows, range) }))
    .filter(({ spans }) => spans >= FEWEST_SPANS);
  if (active.length === 0) return [];
  const mains = active.filter(({ lane }) => trace.lanes[lane].kind !== 'thread');
  const pool = mains.length > 0 ? mains : active;
  const busiest = active.reduce((most, each) => (each.spans > most.spans ? each : most));
  return [...new Set([pool[0], pool[pool.length >> 1], pool[pool.length - 1], busiest].map(({ lane }) => lane))];
}

const mainLoop = (loops: Found[]): Found =>
  loops.reduce((most, loop) => (coveredNs([loop]) > coveredNs([most]) ? loop : most));

function agree(a: Found[], b: Found[]): boolean {
  const [countA, countB] = [a, b].map((loops) => iterationsOf(mainLoop(loops)));
  return Math.abs(countA - countB) <= Math.max(1, SAME_COUNT * countA) && coveredNs(b) < MUCH_MORE * coveredNs(a);
}

/** The loops that two lanes agree on; failing that, those that cover most, and a worker's rather than the master's. */
function* vote(search: Search, lanes: number[], views: Views, range: TimeRange): Task<Found[]> {
  const results: Found[][] = [];
  for (const [i, lane] of lanes.entries()) {
    let loops: Found[] = [];
    for (const view of views(search.trace, lane, range)) {
      const sequence = yield* readSequence(search.trace, view, range);
      const found = yield* stage(sequenceLoops(search, sequence), i / lanes.length, (i + 1) / lanes.length);
      if (coveredNs(found) > MUCH_MORE * coveredNs(loops)) loops = found;
      if (MUCH_MORE * coveredNs(loops) > range.endNs - range.startNs) break;
    }
    if (loops.length === 0) continue;
    const agreed = results.find((earlier) => agree(earlier, loops));
    if (agreed) return agreed;
    results.push(loops);
  }
  return results.reduce((held, loops) => (MUCH_MORE * coveredNs(loops) > coveredNs(held) ? loops : held), []);
}

export function gapsBetween(loops: Found[], range: TimeRange): TimeRange[] {
  const starts = [range.startNs, ...loops.map(endOf)];
  return [...loops.map(startOf), range.endNs]
    .map((endNs, i) => ({ startNs: starts[i], endNs }))
    .filter(({ startNs, endNs }) => startNs < endNs);
}

/** Loops in MPI calls first, as they are what ranks do together; then in functions, an event type's values and states. */
export function* searchLanes(search: Search, lanes: number[], range: TimeRange): Task<Found[]> {
  const kinds = [mpiViews, functionViews, valueViews, stateViews];
  let loops: Found[] = [];
  for (const [i, views] of kinds.entries()) {
    for (const gap of gapsBetween(loops, range)) {
      if (gap.endNs - gap.startNs < LARGE_GAP * (range.endNs - range.startNs)) continue;
      const task = vote(search, lanesToTry(search.trace, lanes, gap), views, gap);
      loops = inOrder([...loops, ...(yield* stage(task, i / kinds.length, (i + 1) / kinds.length))]);
    }
  }
  return loops;
}
