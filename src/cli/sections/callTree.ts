import { type CallTree, callTracks, hasNestedCalls, linksOf, ROOT, type TraceInfo, widthsOf } from '../../engine/api';
import { formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { NONE } from '../../model/trace';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const MOST_NODES = 2000;
const NODES_PRINTED = 25;
const LONGEST_NAME = 48;

/** A list, since a deep tree is more than most readers of JSON can nest. */
function toJson(tree: CallTree, { tracks }: TraceInfo): object {
  const { name, role } = tracks[tree.track];
  const nodes = Array.from(tree.parent.subarray(1), (parent, i) => ({
    name: tree.texts[tree.text[i + 1]],
    parent: parent === ROOT ? null : parent - 1,
    totalNs: Math.round(tree.totalNs[i + 1]),
    selfNs: Math.round(tree.selfNs[i + 1]),
    ...(role !== 'sampled' && { count: tree.count[i + 1] }),
  }));
  return { track: name, totalNs: Math.round(tree.totalNs[ROOT]), pruned: tree.isPruned, nodes };
}

/** The widest nodes come first in a tree, so its start is a tree too. */
function toLines(tree: CallTree): string[] {
  const { depth, firstChild, nextSibling } = linksOf(tree.parent.subarray(0, NODES_PRINTED + 1));
  const rowsFrom = (node: number): string[][] => {
    if (node === NONE) return [];
    const text = tree.texts[tree.text[node]];
    const row = [
      '  '.repeat(depth[node] - 1) + (text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text),
      formatShare(widthsOf(tree)[node] / (tree.totalNs[ROOT] || 1)),
      ...[tree.totalNs[node], tree.selfNs[node]].map(formatDuration),
    ];
    return [row, ...rowsFrom(firstChild[node]), ...rowsFrom(nextSibling[node])];
  };
  const more = tree.parent.length - depth.length;
  return [
    ...table([['Name', 'Share', 'Total', 'Self'], ...rowsFrom(firstChild[ROOT])]),
    ...(more > 0 ? [`--json has ${formatCount(more)} more`] : []),
  ];
}

const sectionOf = (heading: string, bottomUp: boolean, applies: Section['applies']): Section => ({
  applies,
  async compute({ engine, trace: { handle, info }, scope }) {
    const trees: CallTree[] = [];
    for (const track of callTracks(info)) {
      const tree = await engine.analyse(handle, 'callTree', { scope, track, bottomUp, mostNodes: MOST_NODES + 1 });
      if (tree.parent.length > 1) trees.push(tree);
    }
    return {
      json: trees.map((tree) => toJson(tree, info)),
      lines: () =>
        trees.length === 0
          ? headed(heading, ['No calls.'])
          : trees
              .flatMap((tree) => [
                '',
                ...headed(`${heading}: ${printable(info.tracks[tree.track].name)}`, toLines(tree)),
              ])
              .slice(1),
    };
  },
});

export const callTreeSection = sectionOf('Call tree', false, hasNestedCalls);
/** It has the same times again, so it is given only when asked for by name. */
export const callersSection = sectionOf('Callers', true, () => false);
