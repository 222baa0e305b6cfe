/** What the graph and the table both say of a node, and do with it. */
import { type CallTree, longestCall, pathOfNode, ROOT, type TraceInfo, widthsOf } from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { MOST_LISTED } from '../../../share/codecs';
import { type Sheet, type SheetColumn, sheetOf } from '../../figures/sheet';
import { showRange } from '../../state/navigation';
import { revealLane, revealSpan } from '../../state/reveal';
import { currentView, setView } from '../../state/store';

/** Spans made of samples say how long a function was seen, and not how often it was called. */
export const isSampled = ({ tracks }: TraceInfo, { track }: CallTree): boolean => tracks[track].role === 'sampled';

export const textOf = ({ texts, text }: CallTree, node: number): string => (node === ROOT ? 'All' : texts[text[node]]);

export const shareOf = (tree: CallTree, ns: number): string => formatShare(ns / (tree.totalNs[ROOT] || 1));

export const amountOf = (tree: CallTree, node: number): string =>
  `${formatDuration(widthsOf(tree)[node])}, ${shareOf(tree, widthsOf(tree)[node])}`;

export function factsOf(info: TraceInfo, tree: CallTree, node: number): string[] {
  const time = (ns: number) => `${formatDuration(ns)} (${shareOf(tree, ns)})`;
  if (node === ROOT) return [`${formatDuration(tree.totalNs[ROOT])}, summed over the scope’s lanes`];
  const calls = isSampled(info, tree) ? [] : [counted(tree.count[node], 'call')];
  return [`Total ${time(tree.totalNs[node])}`, `Self ${time(tree.selfNs[node])}`, ...calls];
}

export const zoomTo = (tree: CallTree, node: number): void =>
  setView({ flamePath: pathOfNode(tree, node).slice(0, MOST_LISTED) });

/** A selection that is the scope stays, or the tree that led there would be gone. */
export function showLongest(info: TraceInfo, tree: CallTree, node: number): void {
  const span = longestCall(tree, node);
  revealLane(info, span.lane);
  if (currentView().scope.kind === 'selection') showRange(span, 1);
  else revealSpan(info, span);
}

/** A row names its parent, since whole paths would grow with the square of the depth. */
export function sheetOfTree(info: TraceInfo, tree: CallTree): Sheet {
  const calls: SheetColumn<number> = ['Calls', (node) => (node === ROOT ? undefined : tree.count[node])];
  return sheetOf(Int32Array.from(tree.parent.keys()), [
    ['Node', (node) => node],
    ['Parent', (node) => (node === ROOT ? undefined : tree.parent[node])],
    ['Name', (node) => textOf(tree, node)],
    ['Total (ns)', (node) => tree.totalNs[node]],
    ['Self (ns)', (node) => tree.selfNs[node]],
    ...(isSampled(info, tree) ? [] : [calls]),
  ]);
}
