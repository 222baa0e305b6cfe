import { SPANS_PER_SLICE, type Task } from '../../../model/task';
import { NONE } from '../../../model/trace';
import type { Calls } from './calls';
import type { Graph } from './graph';

const NEW = 0;
const OPEN = 1;
const DONE = 2;

export interface Order {
  /** Every node comes after what it waits for, and a call after the one before it on its rank. */
  nodes: Int32Array;
  /** Edges that closed a cycle, which only wrong records can make. Their source is now `NONE`. */
  broken: number;
}

/**
 * A depth-first search, with its own stack. A call's node is its exit, so the entry of a call has happened once the
 * call before it is done. Each step opens a node, closes one or passes an edge, so the time is linear.
 */
export function* causalOrder({ first, memberOf }: Calls, graph: Graph): Task<Order> {
  const { callCount, nodeCount, next, source } = graph;
  const state = new Uint8Array(nodeCount);
  const pending = graph.head.slice(0, nodeCount);
  // The order grows from the front and the stack from the back: no node is in both.
  const nodes = new Int32Array(nodeCount);
  let count = 0;
  let top = nodeCount;
  let broken = 0;
  let steps = 0;
  /** By member: its first call that is not done. */
  const reached = first.slice();
  for (let start = 0; start < nodeCount; start++) {
    if (state[start] === DONE) continue;
    nodes[--top] = start;
    state[start] = OPEN;
    while (top < nodeCount) {
      if (++steps % SPANS_PER_SLICE === 0) yield count / nodeCount;
      const node = nodes[top];
      const edge = pending[node];
      if (edge === NONE) {
        top++;
        nodes[count++] = node;
        state[node] = DONE;
        if (node < callCount) reached[memberOf[node]] = node + 1;
        continue;
      }
      const from = source[edge];
      // What has to be done next for the source to happen: the join itself, or the call that its rank has come to.
      const needed = from >= callCount ? from : reached[memberOf[from]];
      if (from >= callCount ? state[from] === DONE : needed >= from) pending[node] = next[edge];
      else if (state[needed] === NEW) {
        nodes[--top] = needed;
        state[needed] = OPEN;
      } else {
        source[edge] = NONE;
        pending[node] = next[edge];
        broken++;
      }
    }
  }
  return { nodes, broken };
}
