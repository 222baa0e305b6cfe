import { GainHeap } from './gainHeap';
import { arcCount, type Graph } from './graph';
import type { Search, Steps } from './search';

/** How many ranks side 0 may hold. */
export interface Bounds {
  least: number;
  most: number;
}

const MOST_PASSES = 10;

/**
 * Improves a bisection after Fiduccia and Mattheyses: a pass moves the best vertex, each at most once and uphill if it
 * must, and goes back to the best state that it saw within the bounds. A cut outside the bounds is first brought
 * inside by the cheapest moves, so from a single vertex this is greedy growth.
 */
export class Refiner {
  private readonly search: Search;
  private readonly heaps: GainHeap[];
  /** By vertex: by how much the cut falls if it changes sides. */
  private readonly gain: Int32Array;
  /** The gain of a vertex with no neighbour across the cut. */
  private readonly inland: Int32Array;
  private readonly locked: Int32Array;
  private readonly moves: Int32Array;
  private cut = 0;
  private load = 0;
  private heaviest = 0;

  constructor(search: Search, vertices: number) {
    this.search = search;
    this.heaps = [new GainHeap(vertices), new GainHeap(vertices)];
    this.gain = new Int32Array(vertices);
    this.inland = new Int32Array(vertices);
    this.locked = new Int32Array(vertices);
    this.moves = new Int32Array(vertices);
  }

  /** Changes `side` and gives its cut. Where vertices are merged ranks, the bounds are wider by the largest. */
  *refine(graph: Graph, side: Int32Array, { least, most }: Bounds): Steps<number> {
    this.measure(graph, side);
    const slack = this.heaviest > 1 ? this.heaviest : 0;
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      if (this.search.due()) yield;
      if (!this.pass(graph, side, least - slack, most + slack)) break;
    }
    return this.cut;
  }

  private measure(graph: Graph, side: Int32Array): void {
    const { size, start, neighbour, weight, load } = graph;
    this.cut = this.load = this.heaviest = 0;
    for (let vertex = 0; vertex < size; vertex++) {
      const own = side[vertex];
      let all = 0;
      let across = 0;
      for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++) {
        all += weight[arc];
        across += weight[arc] * (side[neighbour[arc]] ^ own);
      }
      this.gain[vertex] = 2 * across - all;
      this.inland[vertex] = 0 - all;
      this.cut += across * own;
      this.load += load[vertex] * (1 - own);
      if (load[vertex] > this.heaviest) this.heaviest = load[vertex];
    }
    this.search.work += arcCount(graph) + size + 200;
  }

  /** Whether it found a better state. */
  private pass(graph: Graph, side: Int32Array, least: number, most: number): boolean {
    const { heaps, moves, locked } = this;
    const boundary = this.offer(graph.size, side, -1);
    const patience = Math.min(8 + (graph.size >> 3), 8 + boundary, 400);
    const reach = this.heaviest * (1 + this.search.below(2 + (boundary >> 4)));
    let bestExcess = Math.max(0, least - this.load, this.load - most);
    let bestCut = this.cut;
    let best = 0;
    let count = 0;
    while (count - best < patience) {
      const over = this.load - most;
      const under = least - this.load;
      const limit = bestExcess > 0 ? 1 : reach;
      let from = over > under ? 0 : 1;
      if (over >= limit || under >= limit) {
        if (heaps[from].size === 0) this.offer(graph.size, side, from);
      } else if (
        heaps[1 - from].size > 0 &&
        (heaps[from].size === 0 || heaps[1 - from].topGain() > heaps[from].topGain())
      )
        from = 1 - from;
      if (heaps[from].size === 0) break;
      const vertex = heaps[from].pop();
      locked[vertex] = 1;
      moves[count++] = vertex;
      this.move(graph, side, vertex, true);
      const excess = Math.max(0, least - this.load, this.load - most);
      if (excess < bestExcess || (excess === bestExcess && this.cut < bestCut)) {
        bestExcess = excess;
        bestCut = this.cut;
        best = count;
      }
    }
    while (count-- > 0) {
      locked[moves[count]] = 0;
      if (count >= best) this.move(graph, side, moves[count], false);
    }
    heaps[0].clear();
    heaps[1].clear();
    return best > 0;
  }

  /** Puts the free vertices on the cut into the heaps, and all those of the side `whole`. Gives their number. */
  private offer(size: number, side: Int32Array, whole: number): number {
    const { gain, inland, locked, heaps } = this;
    let offered = 0;
    for (let i = 0, vertex = this.search.below(size); i < size; i++, vertex = (vertex + 1) % size) {
      if (locked[vertex] === 1 || (gain[vertex] === inland[vertex] && side[vertex] !== whole)) continue;
      heaps[side[vertex]].set(vertex, gain[vertex]);
      offered++;
    }
    this.search.work += size + 3 * offered;
    return offered;
  }

  private move({ start, neighbour, weight, load }: Graph, side: Int32Array, vertex: number, offer: boolean): void {
    const { gain, locked, heaps } = this;
    const to = 1 - side[vertex];
    side[vertex] = to;
    this.cut -= gain[vertex];
    this.load += (1 - 2 * to) * load[vertex];
    gain[vertex] = 0 - gain[vertex];
    const end = start[vertex + 1];
    for (let arc = start[vertex]; arc < end; arc++) {
      const other = neighbour[arc];
      gain[other] += (side[other] === to ? -2 : 2) * weight[arc];
      if (offer && locked[other] === 0) heaps[side[other]].set(other, gain[other]);
    }
    this.search.work += (end - start[vertex] + 2) * (offer ? 4 : 1);
  }
}
