/** Where the nodes of a flame graph are. Finding and drawing them costs what is in sight, not the size of the tree. */
import { linksOf, ROOT, type TreeLinks } from '../../engine/api';
import { NONE } from '../../model/trace';

export interface FlameLayout extends TreeLinks {
  parent: Int32Array;
  widths: ArrayLike<number>;
  /** In the unit of `widths`. */
  left: Float64Array;
}

export interface FlameBox {
  node: number;
  x: number;
  width: number;
}

export function layOutFlames(parent: Int32Array, widths: ArrayLike<number>): FlameLayout {
  const [left, taken] = [new Float64Array(parent.length), new Float64Array(parent.length)];
  for (let node = 1; node < parent.length; node++) {
    left[node] = left[parent[node]] + taken[parent[node]];
    taken[parent[node]] += widths[node];
  }
  return { ...linksOf(parent), parent, widths, left };
}

const THINNEST = 0.5;

/** By depth, left to right: `focus` and its ancestors fill `room`. Slivers side by side are one box, of no node. */
export function flameRows(layout: FlameLayout, focus: number, room: number): FlameBox[][] {
  const { parent, widths, left, firstChild, nextSibling } = layout;
  const rows: FlameBox[][] = [];
  for (let node = focus; node !== NONE; node = parent[node]) rows.push([{ node, x: 0, width: room }]);
  rows.reverse();
  const scale = room / widths[focus];
  while (widths[focus] > 0) {
    const row: FlameBox[] = [];
    for (const { node: above } of rows[rows.length - 1]) {
      let slivers: FlameBox | undefined;
      for (let node = above === NONE ? NONE : firstChild[above]; node !== NONE; node = nextSibling[node]) {
        const width = widths[node] * scale;
        if (width < THINNEST && slivers) slivers.width += width;
        else if (width > 0) {
          const box = { node: width < THINNEST ? NONE : node, x: (left[node] - left[focus]) * scale, width };
          slivers = width < THINNEST ? box : undefined;
          row.push(box);
        }
      }
    }
    if (row.length === 0) break;
    rows.push(row);
  }
  return rows;
}

/** The box that an arrow key leads to from a node. */
export function stepInFlames(layout: FlameLayout, rows: FlameBox[][], node: number, key: string): number {
  const { parent, depth } = layout;
  const nodesAt = (level: number) => (rows[level] ?? []).map((box) => box.node).filter((own) => own !== NONE);
  if (key === 'ArrowUp') return node === ROOT ? node : parent[node];
  if (key === 'ArrowDown') return nodesAt(depth[node] + 1).find((own) => parent[own] === node) ?? node;
  const row = nodesAt(depth[node]);
  return row[row.indexOf(node) + (key === 'ArrowRight' ? 1 : -1)] ?? node;
}
