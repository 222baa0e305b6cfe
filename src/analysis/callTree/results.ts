import type { Scope } from '../../model/scope';
import { NONE } from '../../model/trace';
import type { SpanRef } from '../inspect/spanRef';
import type { TraceInfo } from '../summary/traceInfo';

export interface CallTreeRequest {
  scope: Scope;
  /** One of `callTracks`. */
  track: number;
  /** From each function to its callers. */
  bottomUp?: boolean;
  /** The heaviest nodes are kept. */
  mostNodes?: number;
}

export const MOST_CALL_NODES = 1 << 16;
export const ROOT = 0;

/** A tree in columns. A parent comes before its children, and siblings come in the order in which they are shown. */
export interface NamedTree {
  /** No two are equal, nor are those of siblings, so a path of texts names a node in any trace. */
  texts: string[];
  /** A row of `texts`. Both are `NONE` for the root. */
  text: Int32Array;
  parent: Int32Array;
}

/**
 * Top-down, a node is the calls of its function under the callers above it. Bottom-up, it is the calls of the function
 * at the top of its path that came through the callers down to it. Spans are cut to the scope.
 */
export interface CallTree extends NamedTree {
  track: number;
  bottomUp: boolean;
  /** By text: a name of the trace that has it, for its colour. */
  nameOfText: Int32Array;
  /** A moment counts once, however deep a recursion is. */
  totalNs: Float64Array;
  selfNs: Float64Array;
  count: Float64Array;
  /** Each node's longest call. The root has none. */
  longest: { lane: Int32Array; depth: Int32Array; startNs: Float64Array; endNs: Float64Array };
  /** Light nodes were left out. Their time is still in their parents' widths, and is nobody's self time. */
  isPruned: boolean;
}

/** What a flame graph draws. The children of a node never add up to more than it. */
export const widthsOf = (tree: CallTree): Float64Array => (tree.bottomUp ? tree.selfNs : tree.totalNs);

export function longestCall({ track, longest }: CallTree, node: number): SpanRef {
  const { lane, depth, startNs, endNs } = longest;
  return { lane: lane[node], track, depth: depth[node], startNs: startNs[node], endNs: endNs[node] };
}

export function pathOfNode({ texts, text, parent }: NamedTree, node: number): string[] {
  const path = [];
  for (let at = node; at !== ROOT; at = parent[at]) path.push(texts[text[at]]);
  return path.reverse();
}

/** The node at the end of as much of `path` as the tree has. */
export function nodeOfPath({ texts, text, parent }: NamedTree, path: string[]): number {
  let [node, depth] = [ROOT, 0];
  for (let at = 1; at < parent.length && depth < path.length; at++) {
    if (parent[at] === node && texts[text[at]] === path[depth]) [node, depth] = [at, depth + 1];
  }
  return node;
}

export interface TreeLinks {
  depth: Int32Array;
  firstChild: Int32Array;
  nextSibling: Int32Array;
}

export function linksOf(parent: Int32Array): TreeLinks {
  const [depth, firstChild, nextSibling] = [0, NONE, NONE].map((value) => new Int32Array(parent.length).fill(value));
  for (let node = 1; node < parent.length; node++) depth[node] = depth[parent[node]] + 1;
  for (let node = parent.length - 1; node > ROOT; node--) {
    nextSibling[node] = firstChild[parent[node]];
    firstChild[parent[node]] = node;
  }
  return { depth, firstChild, nextSibling };
}

/** The tracks that hold calls, the best for a tree first: a profiler's samples, and then by how deep they nest. */
export function callTracks({ tracks, contents }: Pick<TraceInfo, 'tracks' | 'contents'>): number[] {
  const depths = tracks.map(() => 0);
  for (const { rows } of contents)
    for (const { track, depth } of rows) depths[track] = Math.max(depths[track], depth + 1);
  const isSampled = (track: number) => Number(tracks[track].role === 'sampled');
  const holdsCalls = (track: number) => {
    const { kind, role } = tracks[track];
    return kind === 'stack' && depths[track] > 0 && (!role || role === 'sampled' || role === 'syscall');
  };
  return [...tracks.keys()].filter(holdsCalls).sort((a, b) => isSampled(b) - isSampled(a) || depths[b] - depths[a]);
}

/** Calls that never nest make a tree of one level, which a profile tells better. */
export function hasNestedCalls(info: Pick<TraceInfo, 'tracks' | 'contents'>): boolean {
  const nests = (own: number) =>
    info.contents.some(({ rows }) => rows.some(({ track, depth }) => track === own && depth > 0));
  return callTracks(info).some((track) => info.tracks[track].role === 'sampled' || nests(track));
}
