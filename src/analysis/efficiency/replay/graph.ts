import { grown } from '../../../model/columns';
import { NONE } from '../../../model/trace';

/**
 * What waits for what. The first nodes are calls: as a source, a call stands for its entry, and as a target for its
 * exit. The others are joins, which happen when all their sources have, so that a collective takes edges in proportion
 * to its members. A join's sources are calls, or joins made before it.
 */
export class Graph {
  /** By node, its latest edge; and by edge, the one before it and its source. */
  head: Int32Array;
  next = new Int32Array(1024);
  source = new Int32Array(1024);
  nodeCount: number;
  edgeCount = 0;
  /** By call: whether some record says what it does. */
  readonly isKnown: Uint8Array;
  /** Messages and parts in collectives: all, those that cannot be replayed, and those that end before their cause. */
  readonly records = { all: 0, unmatched: 0, rootless: 0, onThreads: 0, reversed: 0 };

  constructor(readonly callCount: number) {
    this.head = new Int32Array(callCount + 1024).fill(NONE);
    this.isKnown = new Uint8Array(callCount);
    this.nodeCount = callCount;
  }

  addJoin(): number {
    if (this.nodeCount === this.head.length) this.head = grown(this.head, this.nodeCount + 1);
    this.head[this.nodeCount] = NONE;
    return this.nodeCount++;
  }

  /** Either node may be `NONE`, for a call outside the range. */
  wait(target: number, source: number): void {
    if (target === NONE || source === NONE) return;
    const edge = this.edgeCount++;
    if (edge === this.next.length) {
      this.next = grown(this.next, edge + 1);
      this.source = grown(this.source, edge + 1);
    }
    this.next[edge] = this.head[target];
    this.source[edge] = source;
    this.head[target] = edge;
  }
}
