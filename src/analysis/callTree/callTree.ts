import FlatQueue from 'flatqueue';
import { type Named, named, shownName, shownTextOf, unnumbered } from '../../model/naming';
import { instantLimit, scopeLanes, scopeRanges, totalNs } from '../../model/scope';
import { runToEnd, SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import { NONE, rowOfSpan, type Trace } from '../../model/trace';
import type { Sharing } from '../sharing';
import { type Branch, bottomUp, topDown } from './branches';
import { type Paths, PathTable } from './pathTable';
import { type CallTree, type CallTreeRequest, MOST_CALL_NODES } from './results';
import { StackWalk } from './stackWalk';

/** A call that takes this share of the scope's time is long enough for a table that is filling up. */
const LONG_SHARE = 2 ** -12;
/** Turning deep stacks over takes paths × depth steps. The lightest branches are left unopened after this many. */
const MOST_STEPS = 1 << 25;

const newTable = (trace: Trace, { scope }: CallTreeRequest) =>
  new PathTable(totalNs(scopeRanges(trace, scope)) * LONG_SHARE);

function textOf(trace: Trace, name: number): string {
  const shown = shownTextOf(trace, name);
  return shown === trace.names[name].text ? unnumbered(trace.names[name]) : shown;
}

function firstWithSameText(trace: Trace): Int32Array {
  const firsts = new Map<string, number>();
  return Int32Array.from(trace.names, (_, name) => {
    if (shownName(trace, name) === NONE) return NONE;
    const text = textOf(trace, name);
    if (!firsts.has(text)) firsts.set(text, name);
    return firsts.get(text) as number;
  });
}

function* findPaths(trace: Trace, request: CallTreeRequest): Task<Paths> {
  const [table, sameText] = [newTable(trace, request), firstWithSameText(trace)];
  const [lanes, ranges] = [scopeLanes(trace, request.scope), scopeRanges(trace, request.scope)];
  for (const [index, lane] of lanes.entries()) {
    const { spans, rows } = trace.batches[lane];
    const own = rows.filter(({ track }) => track === request.track);
    if (own.length === 0) continue;
    const walk = new StackWalk(table, sameText, lane, spans, own);
    for (const range of ranges) {
      walk.start(range, instantLimit(trace, range) > range.endNs);
      do yield index / lanes.length;
      while (walk.advance());
    }
  }
  return table.plain();
}

interface Kept {
  branches: Branch[];
  parents: number[];
  isPruned: boolean;
}

/** The widest nodes first, so that what a limit leaves out is what could least be seen. */
function* keepWidest(trace: Trace, request: CallTreeRequest, paths: Paths): Task<Kept> {
  const { root, childrenOf } = request.bottomUp ? bottomUp(paths, trace.names.length) : topDown(paths);
  const most = request.mostNodes ?? MOST_CALL_NODES;
  const widthOf = (branch: Branch) => (request.bottomUp ? branch.selfNs : branch.totalNs);
  const byWidth = (a: Branch, b: Branch) =>
    widthOf(b) - widthOf(a) || b.totalNs - a.totalNs || (trace.names[a.name].text < trace.names[b.name].text ? -1 : 1);
  const kept: Kept = { branches: [], parents: [], isPruned: paths.lostNs.some((ns) => ns > 0) };
  // Only the widest of some siblings waits, which keeps them in order.
  const queue = new FlatQueue<{ siblings: Branch[]; at: number; parent: number }>();
  const offer = (siblings: Branch[], at: number, parent: number) => {
    if (at < siblings.length) queue.push({ siblings, at, parent }, -widthOf(siblings[at]));
  };
  offer([root], 0, NONE);
  let [steps, pauseAt] = [0, 0];
  while (kept.branches.length < most) {
    const next = queue.pop();
    if (!next) return kept;
    const branch = next.siblings[next.at];
    kept.parents.push(next.parent);
    const node = kept.branches.push(branch) - 1;
    offer(next.siblings, next.at + 1, next.parent);
    if (steps > MOST_STEPS) {
      kept.isPruned = true;
      continue;
    }
    const children = childrenOf(branch);
    offer(children.sort(byWidth), 0, node);
    steps += branch.end - branch.first + 16 * children.length;
    if (steps < pauseAt) continue;
    pauseAt = steps + SPANS_PER_SLICE;
    yield node / most;
  }
  return { ...kept, isPruned: kept.isPruned || queue.length > 0 };
}

function* treeOf(trace: Trace, request: CallTreeRequest, paths: Paths): Task<CallTree> {
  const { branches, parents, isPruned } = yield* keepWidest(trace, request, paths);
  const size = branches.length;
  const text = new Int32Array(size).fill(NONE);
  const longest = {
    lane: text.slice(),
    depth: text.slice(),
    startNs: new Float64Array(size),
    endNs: new Float64Array(size),
  };
  const textOfName = new Map<number, number>();
  const names: number[] = [];
  for (let node = 1; node < size; node++) {
    const { name, longest: path } = branches[node];
    const [lane, span] = [paths.longestLane[path], paths.longestSpan[path]];
    const batch = trace.batches[lane];
    if (!textOfName.has(name)) textOfName.set(name, names.push(name) - 1);
    text[node] = textOfName.get(name) as number;
    // Another track may have the same text in another colour.
    if (textOf(trace, batch.spans.name[span]) === textOf(trace, name)) names[text[node]] = batch.spans.name[span];
    longest.lane[node] = lane;
    longest.depth[node] = rowOfSpan(batch, span).depth;
    longest.startNs[node] = batch.spans.startNs[span];
    longest.endNs[node] = batch.spans.endNs[span];
  }
  return {
    track: request.track,
    bottomUp: request.bottomUp ?? false,
    texts: names.map((name) => textOf(trace, name)),
    nameOfText: Int32Array.from(names),
    text,
    parent: Int32Array.from(parents),
    totalNs: Float64Array.from(branches, ({ totalNs }) => totalNs),
    selfNs: Float64Array.from(branches, ({ selfNs }) => selfNs),
    count: Float64Array.from(branches, ({ count }) => count),
    longest,
    isPruned,
  };
}

/** The calls of one track in a scope, merged by the texts of their stacks. */
export function* callTree(trace: Trace, request: CallTreeRequest): Task<CallTree> {
  const paths = yield* stage(findPaths(trace, request), 0, 0.9);
  return yield* stage(treeOf(trace, request, paths), 0.9, 1);
}

export const sharedCallTree: Sharing<CallTreeRequest & Named, Paths, CallTree> = {
  lanes: (trace, { scope, track }) =>
    scopeLanes(trace, scope).filter((lane) => trace.batches[lane].rows.some((row) => row.track === track)),
  map: (trace, request) => findPaths(named(trace, request.naming), request),
  merge(trace, request, shares) {
    const table = newTable(trace, request);
    for (const share of shares) table.addAll(share);
    return runToEnd(treeOf(named(trace, request.naming), request, table));
  },
};
