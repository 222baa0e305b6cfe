/** The two ways to read a table of paths as a tree. Each makes a node's children only when they are asked for. */
import { NONE } from '../../model/trace';
import type { Paths } from './pathTable';
import { linksOf, ROOT } from './results';

export interface Branch {
  name: number;
  totalNs: number;
  selfNs: number;
  count: number;
  /** The path that holds its longest call. */
  longest: number;
  /** Its places in the direction's own list of paths. */
  first: number;
  end: number;
}

export interface Direction {
  root: Branch;
  /** At most once for each branch. It costs about `end - first`, and as much again for each child. */
  childrenOf(branch: Branch): Branch[];
}

/** Self time by path; for the root, the time in all calls. */
function selfTimes({ size, parent, totalNs, lostNs }: Paths): Float64Array {
  const selfNs = new Float64Array(size);
  for (let path = 1; path < size; path++) {
    selfNs[path] += totalNs[path] - lostNs[path];
    selfNs[parent[path]] -= totalNs[path];
  }
  selfNs[ROOT] = lostNs[ROOT] - selfNs[ROOT];
  // Subtracting fractions of a nanosecond leaves dust.
  return selfNs.map((ns) => Math.max(0, ns));
}

const rootOf = (totalNs: number, selfNs: number, end: number): Branch => {
  return { name: NONE, totalNs, selfNs, count: 0, longest: NONE, first: 0, end };
};

export function topDown(paths: Paths): Direction {
  const { size, name, totalNs, count } = paths;
  const selfNs = selfTimes(paths);
  const { firstChild, nextSibling } = linksOf(paths.parent.subarray(0, size));
  return {
    root: rootOf(selfNs[ROOT], 0, 1),
    childrenOf({ first }) {
      const children: Branch[] = [];
      for (let at = firstChild[first]; at !== NONE; at = nextSibling[at]) {
        children.push({
          name: name[at],
          totalNs: totalNs[at],
          selfNs: selfNs[at],
          count: count[at],
          longest: at,
          first: at,
          end: at + 1,
        });
      }
      return children;
    },
  };
}

/** Each path's place in depth-first order, and the size of its subtree. */
function depthFirst({ size, parent }: Paths): { place: Int32Array; extent: Int32Array } {
  const [place, extent, taken] = [0, 1, 1].map((value) => new Int32Array(size).fill(value));
  for (let path = size - 1; path > ROOT; path--) extent[parent[path]] += extent[path];
  for (let path = 1; path < size; path++) {
    place[path] = place[parent[path]] + taken[parent[path]];
    taken[parent[path]] += extent[path];
  }
  return { place, extent };
}

/**
 * A branch is a run of paths whose innermost calls agree as far as it is deep, and its children split that run by the
 * next caller. Runs stay in depth-first order, so a call inside another of the same branch comes right after it.
 */
export function bottomUp(paths: Paths, nameCount: number): Direction {
  const { size, parent, name, totalNs, count, longestNs, longestLane, longestSpan } = paths;
  const selfNs = selfTimes(paths);
  const { place, extent } = depthFirst(paths);
  const origins = new Int32Array(size);
  for (let path = 0; path < size; path++) origins[place[path]] = path;
  /** For each of `origins`, the caller that splits it next. */
  const callers = origins.slice();
  const [oldOrigins, oldCallers] = [new Int32Array(size), new Int32Array(size)];
  const childOfName = new Int32Array(nameCount).fill(NONE);
  const isLonger = (a: number, b: number) =>
    (longestNs[a] - longestNs[b] || longestLane[b] - longestLane[a] || longestSpan[b] - longestSpan[a]) > 0;

  const measure = (child: Branch) => {
    let countedUntil = 0;
    for (let at = child.first; at < child.end; at++) {
      const path = origins[at];
      child.selfNs += selfNs[path];
      child.count += count[path];
      if (child.longest === NONE || isLonger(path, child.longest)) child.longest = path;
      if (place[path] < countedUntil) continue;
      child.totalNs += totalNs[path];
      countedUntil = place[path] + extent[path];
    }
  };
  return {
    root: rootOf(selfNs[ROOT], selfNs[ROOT], size),
    childrenOf({ first, end }) {
      const children: Branch[] = [];
      for (let at = first; at < end; at++) {
        oldOrigins[at] = origins[at];
        oldCallers[at] = callers[at];
        if (callers[at] === ROOT) continue;
        const own = name[callers[at]];
        if (childOfName[own] === NONE) {
          childOfName[own] = children.length;
          children.push({ name: own, totalNs: 0, selfNs: 0, count: 0, longest: NONE, first: 0, end: 0 });
        }
        children[childOfName[own]].end++;
      }
      let free = first;
      for (const child of children) {
        child.first = free;
        free += child.end;
        child.end = child.first;
      }
      for (let at = first; at < end; at++) {
        if (oldCallers[at] === ROOT) continue;
        const to = children[childOfName[name[oldCallers[at]]]].end++;
        origins[to] = oldOrigins[at];
        callers[to] = parent[oldCallers[at]];
      }
      for (const child of children) {
        childOfName[child.name] = NONE;
        measure(child);
      }
      return children;
    },
  };
}
