/** Two call trees as one, joined by the texts on their paths. */
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { type CallTree, linksOf, ROOT } from '../callTree/results';
import { OUTSIDE_CALLS, type TreeChange } from './results';

export interface TreeSide {
  tree: Pick<CallTree, 'texts' | 'text' | 'parent' | 'totalNs' | 'selfNs' | 'count'>;
  /** Workers times iterations: what its amounts are divided by. */
  shares: number;
  /** Of one iteration. What the calls leave of it becomes a node, or a program that only records MPI would show nothing else. */
  durationNs: number;
}

interface Joined {
  text: string;
  /** By side, its node or `NONE`. */
  nodes: number[];
  totalNs: number[];
}

const widthOf = ({ totalNs }: Joined): number => totalNs[0] + totalNs[1];

export function* treeChange(_: Trace, { sides }: { sides: TreeSide[] }): Task<TreeChange> {
  const links = sides.map(({ tree }) => linksOf(tree.parent));
  const inCallsNs = sides.map(({ tree, shares }) => tree.totalNs[ROOT] / shares);
  const wholeNs = sides.map(({ durationNs }, side) => Math.max(durationNs, inCallsNs[side]));
  const outside = {
    text: OUTSIDE_CALLS,
    nodes: [NONE, NONE],
    totalNs: wholeNs.map((ns, side) => ns - inCallsNs[side]),
  };
  const joined: Joined[] = [{ text: '', nodes: [ROOT, ROOT], totalNs: wholeNs }];
  const parents = [NONE];
  for (let at = 0; at < joined.length; at++) {
    if (at % 4096 === 0) yield at / joined.length;
    const children = new Map<string, Joined>();
    if (at === ROOT && widthOf(outside) > 1e-6 * widthOf(joined[ROOT])) children.set(OUTSIDE_CALLS, outside);
    for (const [side, { tree, shares }] of sides.entries()) {
      const { firstChild, nextSibling } = links[side];
      for (let node = firstChild[joined[at].nodes[side]] ?? NONE; node !== NONE; node = nextSibling[node]) {
        const text = tree.texts[tree.text[node]];
        const child = children.get(text) ?? { text, nodes: [NONE, NONE], totalNs: [0, 0] };
        child.nodes[side] = node;
        child.totalNs[side] += tree.totalNs[node] / shares;
        children.set(text, child);
      }
    }
    for (const child of [...children.values()].sort((a, b) => widthOf(b) - widthOf(a))) {
      joined.push(child);
      parents.push(at);
    }
  }
  const rows = new Map([...new Set(joined.slice(1).map(({ text }) => text))].map((text, row) => [text, row]));
  const column = (key: 'selfNs' | 'count') =>
    sides.map(({ tree, shares }, side) =>
      Float64Array.from(joined, (node) =>
        node === outside && key === 'selfNs' ? node.totalNs[side] : (tree[key][node.nodes[side]] ?? 0) / shares,
      ),
    );
  return {
    texts: [...rows.keys()],
    text: Int32Array.from(joined, ({ text }, node) => (node === ROOT ? NONE : (rows.get(text) as number))),
    parent: Int32Array.from(parents),
    totalNs: sides.map((_, side) => Float64Array.from(joined, ({ totalNs }) => totalNs[side])),
    selfNs: column('selfNs'),
    count: column('count'),
  };
}
