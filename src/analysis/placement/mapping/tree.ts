import type { Machine } from '../machine';

/** A machine with the indexes that the mappers need. The cores below a vertex are consecutive. */
export class Tree {
  readonly parent: Int32Array;
  readonly leaves: Int32Array;
  readonly depth: Int32Array;
  readonly firstCore: Int32Array;
  /** By vertex: how many cores are below it. */
  readonly capacity: Int32Array;

  constructor({ parent, leaves }: Machine) {
    this.parent = parent;
    this.leaves = leaves;
    this.depth = new Int32Array(parent.length);
    this.firstCore = new Int32Array(parent.length);
    this.capacity = new Int32Array(parent.length);
    for (let vertex = 1; vertex < parent.length; vertex++) this.depth[vertex] = this.depth[parent[vertex]] + 1;
    for (let core = leaves.length - 1; core >= 0; core--)
      for (let vertex = leaves[core]; vertex >= 0; vertex = parent[vertex]) {
        this.firstCore[vertex] = core;
        this.capacity[vertex]++;
      }
  }

  /** Those that have cores, from the left. */
  children(vertex: number): number[] {
    const children: number[] = [];
    const end = this.firstCore[vertex] + this.capacity[vertex];
    for (let core = this.firstCore[vertex]; core < end && this.leaves[core] !== vertex; ) {
      let child = this.leaves[core];
      while (this.parent[child] !== vertex) child = this.parent[child];
      children.push(child);
      core += this.capacity[child];
    }
    return children;
  }

  /** Of two vertices. In depth-first order, the later of two is never above the earlier. */
  commonAncestor(a: number, b: number): number {
    while (a !== b) {
      if (a > b) a = this.parent[a];
      else b = this.parent[b];
    }
    return a;
  }

  /** Edges between two vertices. */
  hops(a: number, b: number): number {
    return this.depth[a] + this.depth[b] - 2 * this.depth[this.commonAncestor(a, b)];
  }
}
