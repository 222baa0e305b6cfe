import type { Graph } from './graph';
import type { Tree } from './tree';

/**
 * Distances between cores in constant time. A core's path from the root is packed into a word, one field for each depth,
 * so the first bit in which two words differ tells where the paths part. In a tree so ragged that 31 bits do not do,
 * the lowest levels blur; `mapRanks` judges the result by the exact cost.
 */
export class Paths {
  readonly tree: Tree;
  /** By core. */
  readonly word: Int32Array;
  readonly depth: Int32Array;
  /** By the count of leading bits that two words share: the depth of the common ancestor. */
  readonly sharedDepth = new Int32Array(33);

  constructor(tree: Tree) {
    const { parent, depth, leaves } = tree;
    const children = new Int32Array(parent.length);
    const index = new Int32Array(parent.length);
    const widths: number[] = [];
    for (let vertex = 1; vertex < parent.length; vertex++) {
      index[vertex] = children[parent[vertex]]++;
      widths[depth[vertex] - 1] = Math.max(widths[depth[vertex] - 1] ?? 0, 32 - Math.clz32(index[vertex]));
    }
    let used = 1;
    const shifts = widths.map((width, level) => {
      this.sharedDepth.fill(level, used);
      used += width;
      return 32 - used;
    });
    const words = new Int32Array(parent.length);
    for (let vertex = 1; vertex < parent.length; vertex++) {
      const shift = shifts[depth[vertex] - 1];
      words[vertex] = words[parent[vertex]] | (shift < 0 ? 0 : index[vertex] << shift);
    }
    this.tree = tree;
    this.word = leaves.map((leaf) => words[leaf]);
    this.depth = leaves.map((leaf) => depth[leaf]);
  }

  /** The sum over edges of weight times hops. */
  cost({ size, start, neighbour, weight }: Graph, coreOf: Int32Array): number {
    const { word, depth, sharedDepth } = this;
    let cost = 0;
    for (let vertex = 0; vertex < size; vertex++) {
      const core = coreOf[vertex];
      for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++)
        cost += weight[arc] * (depth[core] - sharedDepth[Math.clz32(word[core] ^ word[coreOf[neighbour[arc]]])]);
    }
    return cost;
  }
}

/** A placement that changes by swapping the contents of two cores, either of which may be empty. */
export class Layout {
  readonly coreOf: Int32Array;
  /** By core, or -1. */
  readonly vertexAt: Int32Array;
  private readonly wordOf: Int32Array;
  private readonly paths: Paths;
  private readonly graph: Graph;

  constructor(paths: Paths, graph: Graph, coreOf: Int32Array) {
    this.paths = paths;
    this.graph = graph;
    this.coreOf = coreOf.slice();
    this.wordOf = new Int32Array(graph.size);
    this.vertexAt = new Int32Array(paths.word.length).fill(-1);
    for (let vertex = 0; vertex < graph.size; vertex++) this.put(vertex, coreOf[vertex]);
  }

  /** By how much `swap` would raise the cost. */
  rise(a: number, b: number): number {
    return this.riseOfMove(a, b) + this.riseOfMove(b, a);
  }

  swap(a: number, b: number): void {
    const vertex = this.vertexAt[a];
    this.put(this.vertexAt[b], a);
    this.put(vertex, b);
  }

  private put(vertex: number, core: number): void {
    this.vertexAt[core] = vertex;
    if (vertex < 0) return;
    this.coreOf[vertex] = core;
    this.wordOf[vertex] = this.paths.word[core];
  }

  /** Leaves out the edge between the two cores, whose length a swap keeps. */
  private riseOfMove(from: number, to: number): number {
    const vertex = this.vertexAt[from];
    if (vertex < 0) return 0;
    const { start, neighbour, weight } = this.graph;
    const { word, depth, sharedDepth } = this.paths;
    const { wordOf } = this;
    const partner = this.vertexAt[to];
    const deeper = depth[to] - depth[from];
    const before = word[from];
    const after = word[to];
    let rise = 0;
    for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++) {
      const other = neighbour[arc];
      if (other === partner) continue;
      const lost = sharedDepth[Math.clz32(before ^ wordOf[other])] - sharedDepth[Math.clz32(after ^ wordOf[other])];
      rise += weight[arc] * (deeper + 2 * lost);
    }
    return rise;
  }
}
