import { grown } from '../../model/columns';
import { NONE } from '../../model/trace';
import { ROOT } from './results';

/** Every distinct stack of calls, as a tree in which a parent comes before its children. */
export interface Paths {
  size: number;
  parent: Int32Array;
  /** The first name that has its text. */
  name: Int32Array;
  totalNs: Float64Array;
  /** In calls inside it that found no room in the table. */
  lostNs: Float64Array;
  count: Float64Array;
  longestNs: Float64Array;
  longestLane: Int32Array;
  longestSpan: Int32Array;
}

export const MOST_PATHS = 1 << 20;
const FIRST_ROOM = 256;

const hash = (parent: number, name: number): number => {
  const mixed = Math.imul(parent, 0x9e3779b1) ^ Math.imul(name, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
};

export class PathTable implements Paths {
  size = 1;
  parent = new Int32Array(FIRST_ROOM).fill(NONE);
  name = new Int32Array(FIRST_ROOM).fill(NONE);
  totalNs = new Float64Array(FIRST_ROOM);
  lostNs = new Float64Array(FIRST_ROOM);
  count = new Float64Array(FIRST_ROOM);
  longestNs = new Float64Array(FIRST_ROOM);
  longestLane = new Int32Array(FIRST_ROOM);
  longestSpan = new Int32Array(FIRST_ROOM);
  /** Open addressing. The root is nobody's child, so it marks a free slot. */
  private slots = new Int32Array(4 * FIRST_ROOM);

  /** The second half of the room is kept for calls of `longNs` or more, so that early dust cannot crowd them out. */
  constructor(
    private readonly longNs: number,
    private readonly most = MOST_PATHS,
  ) {}

  /** Adds calls that take `ns` in all, and returns their path, or `NONE` if it or their parent's found no room. */
  add(parent: number, name: number, ns: number, count: number): number {
    if (parent === NONE) return NONE;
    let path = this.slots[this.slotOf(parent, name)];
    if (path === ROOT) {
      if (this.size >= (ns >= this.longNs ? this.most : this.most / 2)) {
        this.lostNs[parent] += ns;
        return NONE;
      }
      path = this.append(parent, name);
    }
    this.totalNs[path] += ns;
    this.count[path] += count;
    return path;
  }

  /** Of equals the first by lane and time wins, in whatever order they come. */
  offerLongest(path: number, ns: number, lane: number, span: number): void {
    if (ns < this.longestNs[path]) return;
    if (ns === this.longestNs[path] && (lane - this.longestLane[path] || span - this.longestSpan[path]) >= 0) return;
    this.longestNs[path] = ns;
    this.longestLane[path] = lane;
    this.longestSpan[path] = span;
  }

  addAll(other: Paths): void {
    const own = new Int32Array(other.size);
    this.lostNs[ROOT] += other.lostNs[ROOT];
    for (let at = 1; at < other.size; at++) {
      const path = this.add(own[other.parent[at]], other.name[at], other.totalNs[at], other.count[at]);
      own[at] = path;
      if (path === NONE) continue;
      this.lostNs[path] += other.lostNs[at];
      this.offerLongest(path, other.longestNs[at], other.longestLane[at], other.longestSpan[at]);
    }
  }

  /** Without the index, to be sent to another thread. */
  plain(): Paths {
    const { size, parent, name, totalNs, lostNs, count, longestNs, longestLane, longestSpan } = this;
    return { size, parent, name, totalNs, lostNs, count, longestNs, longestLane, longestSpan };
  }

  private slotOf(parent: number, name: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = hash(parent, name) & mask; ; slot = (slot + 1) & mask) {
      const path = slots[slot];
      if (path === ROOT || (this.name[path] === name && this.parent[path] === parent)) return slot;
    }
  }

  private append(parent: number, name: number): number {
    if (this.size === this.parent.length) this.grow();
    const path = this.size++;
    this.parent[path] = parent;
    this.name[path] = name;
    this.longestNs[path] = -1;
    this.slots[this.slotOf(parent, name)] = path;
    return path;
  }

  private grow(): void {
    for (const column of ['parent', 'name', 'longestLane', 'longestSpan'] as const)
      this[column] = grown(this[column], 0);
    for (const column of ['totalNs', 'lostNs', 'count', 'longestNs'] as const) this[column] = grown(this[column], 0);
    this.slots = new Int32Array(2 * this.slots.length);
    for (let path = 1; path < this.size; path++) this.slots[this.slotOf(this.parent[path], this.name[path])] = path;
  }
}
