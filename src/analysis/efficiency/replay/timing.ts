import { SPANS_PER_SLICE, type Task } from '../../../model/task';
import { type Lane, NONE, type Trace } from '../../../model/trace';
import type { Stretches } from '../stretches';
import type { Calls } from './calls';
import type { Graph } from './graph';

/**
 * Replays each window by itself, all in one pass: every rank starts it where it really was, keeps its time outside
 * MPI, and leaves a call as soon as what the call waits for has happened. What happened before the window has happened.
 */
class Clocks {
  /** By window: when its last rank is done. */
  readonly idealNs: Float64Array;
  /** By node: the window in which a call is entered or a join happens, and the ideal time of that within it. */
  private readonly windowOf: Int32Array;
  private readonly atNs: Float64Array;
  /** By member: the first window that has not ended, and its ideal time in it. */
  private readonly window: Int32Array;
  private readonly nowNs: Float64Array;

  constructor(
    private readonly calls: Calls,
    private readonly graph: Graph,
    private readonly windows: Stretches,
    private readonly lanes: Lane[],
  ) {
    this.idealNs = new Float64Array(windows.startNs.length);
    this.windowOf = new Int32Array(graph.nodeCount);
    this.atNs = new Float64Array(graph.nodeCount);
    this.window = new Int32Array(lanes.length);
    this.nowNs = new Float64Array(lanes.length);
    for (const [member, { firstNs }] of lanes.entries()) this.runTo(member, firstNs, calls.first[member]);
  }

  pass(nodes: Int32Array): void {
    const { windowOf, atNs, nowNs, calls } = this;
    const { head, next, source, callCount } = this.graph;
    const windowEndNs = this.windows.endNs;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      if (node >= callCount) {
        this.join(node);
        continue;
      }
      const member = calls.memberOf[node];
      const exitNs = calls.endNs[node];
      let window = this.window[member];
      let ns = nowNs[member];
      for (; window < windowEndNs.length && windowEndNs[window] < exitNs; window++) ns = 0;
      for (let edge = head[node]; edge !== NONE; edge = next[edge]) {
        const from = source[edge];
        if (from !== NONE && windowOf[from] === window && atNs[from] > ns) ns = atNs[from];
      }
      this.window[member] = window;
      nowNs[member] = ns;
      this.runTo(member, exitNs, node + 1);
    }
  }

  /** Only the sources in its latest window can hold anyone up. */
  private join(node: number): void {
    const { windowOf, atNs } = this;
    const { head, next, source } = this.graph;
    for (let edge = head[node]; edge !== NONE; edge = next[edge]) {
      const from = source[edge];
      if (from === NONE || windowOf[from] < windowOf[node]) continue;
      if (windowOf[from] > windowOf[node] || atNs[from] > atNs[node]) atNs[node] = atNs[from];
      windowOf[node] = windowOf[from];
    }
  }

  /** Takes a rank from `fromNs` to the entry of `call` or, if it has no more calls, to its end. */
  private runTo(member: number, fromNs: number, call: number): void {
    const { idealNs } = this;
    const { startNs, endNs } = this.windows;
    const hasCall = call < this.calls.first[member + 1];
    const toNs = hasCall ? this.calls.startNs[call] : this.lanes[member].lastNs;
    let window = this.window[member];
    let ns = this.nowNs[member];
    for (; window < endNs.length; window++, ns = 0) {
      const keptNs = Math.min(toNs, endNs[window]) - Math.max(fromNs, startNs[window]);
      if (keptNs > 0) ns += keptNs;
      if (ns > idealNs[window]) idealNs[window] = ns;
      if (!(toNs > endNs[window])) break;
    }
    this.window[member] = window;
    this.nowNs[member] = ns;
    if (!hasCall) return;
    this.windowOf[call] = window;
    this.atNs[call] = ns;
  }
}

/** How long each window takes on the ideal network. */
export function* idealTimes(
  trace: Trace,
  calls: Calls,
  graph: Graph,
  order: Int32Array,
  windows: Stretches,
): Task<Float64Array> {
  const lanes = calls.lanes.map((lane) => trace.lanes[lane]);
  const clocks = new Clocks(calls, graph, windows, lanes);
  for (let done = 0; done < order.length; done += SPANS_PER_SLICE) {
    clocks.pass(order.subarray(done, done + SPANS_PER_SLICE));
    yield done / order.length;
  }
  return clocks.idealNs;
}
