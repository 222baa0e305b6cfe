/** Decides which lanes to read loops from, and whom to believe where they differ. */
import { ownerOf } from '../../model/lanes';
import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { busiestLanes, isSystemTrace, pollerTest } from '../phases/programLanes';
import { isBelievable } from './believable';
import { coveredNs, endOf, type Found, inOrder, iterationsOf, startOf } from './found';
import { countSpans, readSequence } from './sequence';
import { type Search, sequenceLoops } from './sequenceLoops';
import { FEWEST_SPANS, VIEW_KINDS, type Views } from './views';

/** Lanes that have exactly as many spans, and more than this, run the same code: one of them is read. */
const LONG_LANE = 1 << 16;
/** Two lanes agree if their main loops' counts differ by one or by this share. */
const SAME_COUNT = 0.05;
/** A lane's loops stand aside for another's that cover this many times as much. */
const MUCH_MORE = 1.25;
/** Where this many ranks were tried, a loop that only one of them shows must fill this share of the range. */
const RANKS_TO_CONFIRM = 3;
const SELF_EVIDENT = 0.5;
/** This many lanes that each repeat at a pace of their own, and none more surely than this, are a pool of workers. */
const POOL = { lanes: 3, confidence: 0.9 };
/** The excerpt that confirms a long loop: its share of the iterations, and its bounds. */
const EXCERPT_SHARE = 0.1;
const SHORTEST_EXCERPT = 40;
const LONGEST_EXCERPT = 400;
/** Time outside loops is searched with other kinds of span if it is this share of the range in one piece. */
const LARGE_GAP = 0.25;
/** On a system, a loop is the program's only if its thread works for this share of what the busiest does. */
const LEAST_WORK = 0.2;
const THREADS_TRIED = 4;
/** A loop with this many times fewer iterations is of another level. */
const MUCH_SLOWER = 1.5;

export interface ActiveLane {
  lane: number;
  spans: number;
}

export const activeLanes = ({ batches }: Trace, lanes: number[], range: TimeRange): ActiveLane[] =>
  lanes
    .map((lane) => ({ lane, spans: countSpans(batches[lane], batches[lane].rows, range) }))
    .filter(({ spans }) => spans >= FEWEST_SPANS);

export function tellingLanes({ lanes }: Trace, active: ActiveLane[]) {
  const mains = active.filter(({ lane }) => lanes[lane].kind !== 'thread');
  const pool = mains.length > 0 ? mains : active;
  const busiest = active.reduce((most, each) => (each.spans > most.spans ? each : most));
  return { first: pool[0], middle: pool[pool.length >> 1], last: pool[pool.length - 1], busiest };
}

/**
 * The first lane, which is often special, and up to three more: the middle one, the busiest and the last. On a system,
 * whose threads have little to do with each other, the busiest few.
 */
function lanesToTry(trace: Trace, lanes: number[], range: TimeRange): number[] {
  const active = activeLanes(trace, lanes, range);
  if (active.length === 0) return [];
  if (isSystemTrace(trace)) {
    const candidates = new Set(active.map(({ lane }) => lane));
    const busy = busiestLanes(trace, lanes, range, LEAST_WORK);
    const tried = (busy.length > 0 ? busy : lanes).filter((lane) => candidates.has(lane)).slice(0, THREADS_TRIED);
    const isPoller = pollerTest(trace, lanes, range);
    return tried.filter((lane) => !isPoller(lane));
  }
  const { first, middle, last, busiest } = tellingLanes(trace, active);
  const chosen = [...new Set([first, middle, last, busiest])];
  const isTwin = (spans: number, i: number) =>
    spans > LONG_LANE && chosen.findIndex((each) => each.spans === spans) < i;
  return chosen.filter(({ spans }, i) => !isTwin(spans, i)).map(({ lane }) => lane);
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
    const all = yield* sequenceLoops(search, yield* readSequence(search.trace, view, range));
    const found = all.filter((loop) => isBelievable(search.trace, loop, range));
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

/** Whether two threads are of one process, or wake each other about `often` times or more. */
function workTogether({ lanes, batches }: Trace, a: number, b: number, often: number): boolean {
  const wakeups = (from: number, to: number) => batches[from].sent.peer.reduce((n, peer) => n + Number(peer === to), 0);
  return ownerOf(lanes, a) === ownerOf(lanes, b) || wakeups(a, b) + wakeups(b, a) >= often / 2;
}

/**
 * The busier thread's loops, unless another's cover much more. Of threads that work together one may show only halves
 * of an iteration, or its inner loop, so there a slower loop that covers as much wins too.
 */
function* amongThreads(search: Search, lanes: number[], views: Views, range: TimeRange): Task<Found[]> {
  let held: { loops: Found[]; lane: number } | undefined;
  for (const [i, lane] of lanes.entries()) {
    const loops = yield* stage(laneLoops(search, lane, views, range), i / lanes.length, i / lanes.length);
    if (loops.length === 0) continue;
    held ??= { loops, lane };
    const [own, other] = [loops, held.loops].map((each) => iterationsOf(mainLoop(each)));
    const isOuter = MUCH_SLOWER * own < other && workTogether(search.trace, lane, held.lane, own);
    if (coveredNs(loops) > (isOuter ? 1 / MUCH_MORE : MUCH_MORE) * coveredNs(held.loops)) held = { loops, lane };
  }
  return held?.loops ?? [];
}

/** Threads that take tasks as they come all repeat their calls at the same time, but each a different number of times. */
function isPool(results: Found[][], range: TimeRange): boolean {
  const mains = results.map(mainLoop);
  const isLoose = (loop: Found) =>
    loop.confidence < POOL.confidence && coveredNs([loop]) >= SELF_EVIDENT * (range.endNs - range.startNs);
  return mains.length >= POOL.lanes && mains.every(isLoose);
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
  const ranks = lanes.filter((lane) => search.trace.lanes[lane].kind === 'rank').length;
  if (ranks === 0 && isPool(results, range)) return [];
  if (ranks < RANKS_TO_CONFIRM) return widest;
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

/** Each kind of view gets the time that the earlier ones left unexplained. */
export function* searchLanes(search: Search, lanes: number[], range: TimeRange): Task<Found[]> {
  const choose = isSystemTrace(search.trace) ? amongThreads : vote;
  let loops: Found[] = [];
  for (const [i, views] of VIEW_KINDS.entries()) {
    for (const gap of gapsBetween(loops, range)) {
      if (gap.endNs - gap.startNs < LARGE_GAP * (range.endNs - range.startNs)) continue;
      const task = choose(search, lanesToTry(search.trace, lanes, gap), views, gap);
      loops = inOrder([...loops, ...(yield* stage(task, i / VIEW_KINDS.length, (i + 1) / VIEW_KINDS.length))]);
    }
  }
  return loops;
}
