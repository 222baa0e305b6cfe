/** Decides which lanes, and which of their spans, to read loops from. */
import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { SpanRow, Trace, Track } from '../../model/trace';
import { spellings } from './alphabet';
import { coveredNs, endOf, type Found, inOrder, iterationsOf, startOf } from './found';
import { countSpans, readSequence, spansIn, type View } from './sequence';
import { type Search, sequenceLoops } from './sequenceLoops';

const FEWEST_SPANS = 3;
/** The outer functions of a stack are its rows down to the first that has this many spans. */
const SPANS_OF_A_LOOP = 6;
const MOST_TRACKS = 4;
/** Two lanes agree if their main loops' counts differ by one or by this share. */
const SAME_COUNT = 0.05;
/** A lane's loops stand aside for another's that cover this many times as much. */
const MUCH_MORE = 1.25;
/** Where this many ranks were tried, a loop that only one of them shows must fill this share of the range. */
const RANKS_TO_CONFIRM = 3;
const SELF_EVIDENT = 0.5;
/** The excerpt that confirms a long loop: its share of the iterations, and its bounds. */
const EXCERPT_SHARE = 0.1;
const SHORTEST_EXCERPT = 40;
const LONGEST_EXCERPT = 400;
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

function isSameLoop(a: Found, b: Found): boolean {
  const overlaps = startOf(a) < endOf(b) && startOf(b) < endOf(a);
  return overlaps && Math.abs(iterationsOf(a) - iterationsOf(b)) <= Math.max(1, SAME_COUNT * iterationsOf(a));
}

const agree = (a: Found[], b: Found[]): boolean =>
  isSameLoop(mainLoop(a), mainLoop(b)) && coveredNs(b) < MUCH_MORE * coveredNs(a);

function* laneLoops(search: Search, lane: number, views: Views, range: TimeRange): Task<Found[]> {
  let loops: Found[] = [];
  for (const view of views(search.trace, lane, range)) {
    const found = yield* sequenceLoops(search, yield* readSequence(search.trace, view, range));
    if (coveredNs(found) > MUCH_MORE * coveredNs(loops)) loops = found;
    if (MUCH_MORE * coveredNs(loops) > range.endNs - range.startNs) break;
  }
  return loops;
}

/** Whether a lane has the same iterations in an excerpt of a long loop, which saves reading the whole lane. */
function* confirms(search: Search, lane: number, views: Views, loops: Found[], range: TimeRange): Task<boolean> {
  const loop = mainLoop(loops);
  const count = Math.floor(EXCERPT_SHARE * iterationsOf(loop));
  if (count < SHORTEST_EXCERPT || coveredNs(loops) < SELF_EVIDENT * (range.endNs - range.startNs)) return false;
  const first = iterationsOf(loop) >> 1;
  const excerpt = {
    ...loop,
    boundariesNs: loop.boundariesNs.subarray(first, first + Math.min(LONGEST_EXCERPT, count) + 1),
  };
  const within = { startNs: startOf(excerpt), endNs: endOf(excerpt) };
  const found = yield* laneLoops({ ...search, leastNs: coveredNs([excerpt]) / 2 }, lane, views, within);
  return found.some((other) => isSameLoop(excerpt, other));
}

/** The loops that two lanes agree on; failing that, those that cover most, and a worker's rather than the master's. */
function* vote(search: Search, lanes: number[], views: Views, range: TimeRange): Task<Found[]> {
  const results: Found[][] = [];
  for (const [i, lane] of lanes.entries()) {
    const done = i / lanes.length;
    for (const earlier of results) {
      if (yield* stage(confirms(search, lane, views, earlier, range), done, done)) return earlier;
    }
    const loops = yield* stage(laneLoops(search, lane, views, range), done, done);
    if (loops.length === 0) continue;
    const agreed = results.find((earlier) => agree(earlier, loops));
    if (agreed) return agreed;
    results.push(loops);
  }
  const widest = results.reduce((held, loops) => (MUCH_MORE * coveredNs(loops) > coveredNs(held) ? loops : held), []);
  if (lanes.filter((lane) => search.trace.lanes[lane].kind === 'rank').length < RANKS_TO_CONFIRM) return widest;
  return widest.filter(
    (loop) =>
      coveredNs([loop]) >= SELF_EVIDENT * (range.endNs - range.startNs) ||
      results.flat().some((other) => other !== loop && isSameLoop(loop, other)),
  );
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
