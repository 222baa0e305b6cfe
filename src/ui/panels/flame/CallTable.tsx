import { ChevronDown, ChevronRight, LocateFixed } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import { type CallTree, linksOf, ROOT, type TreeLinks, widthsOf } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { Table } from '../../controls/Table';
import { orderAfterClick, useSortOrder } from '../../state/sorting';
import { useTrace } from '../../state/store';
import { NameLabel } from '../NameLabel';
import { ROW_HEIGHT, useVirtualRows } from '../useVirtualRows';
import { isSampled, shareOf, sheetOfTree, showLongest, textOf, zoomTo } from './nodes';

const INDENT = 12;
const DEEPEST_INDENTED = 30;
const HOT_DEPTH = 12;

/** At first: the way to the focus, and on from there for as long as one child has most of the time. */
function firstOpen(tree: CallTree, { firstChild, depth }: TreeLinks, focus: number): Set<number> {
  const [open, widths] = [new Set<number>(), widthsOf(tree)];
  for (let node = focus; node !== NONE; node = tree.parent[node]) open.add(node);
  for (let node = firstChild[focus]; !tree.bottomUp && node !== NONE; node = firstChild[node]) {
    if (2 * widths[node] < widths[tree.parent[node]] || depth[node] > depth[focus] + HOT_DEPTH) break;
    open.add(node);
  }
  return open;
}

function listRows(links: TreeLinks, open: Set<number>, compare: (a: number, b: number) => number): number[] {
  const [rows, waiting]: number[][] = [[], [ROOT]];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    if (node !== ROOT) rows.push(node);
    if (!open.has(node)) continue;
    const children = [];
    for (let child = links.firstChild[node]; child !== NONE; child = links.nextSibling[child]) children.push(child);
    for (const child of children.sort(compare).reverse()) waiting.push(child);
  }
  return rows;
}

/** The chosen row is the node that the graph zooms into. */
export function CallTable({ tree, focus }: { tree: CallTree; focus: number }): ReactNode {
  const [{ info }, id] = [useTrace(), useId()];
  const links = useMemo(() => linksOf(tree.parent), [tree]);
  const [opened, setOpened] = useState(() => ({ tree, open: firstOpen(tree, links, focus) }));
  if (opened.tree !== tree) setOpened({ tree, open: firstOpen(tree, links, focus) });
  const { open } = opened;
  const columns = isSampled(info, tree) ? ['Total', 'Self'] : ['Total', 'Self', 'Calls'];
  const usual = { by: tree.bottomUp ? 'Self' : 'Total', sign: -1 } as const;
  const [order, setOrder] = useSortOrder('Call tree', ['Name', ...columns], usual);
  const { by, sign } = order;
  const rows = useMemo(() => {
    const amounts = by === 'Total' ? tree.totalNs : by === 'Self' ? tree.selfNs : tree.count;
    const compare = (a: number, b: number) =>
      by === 'Name' ? textOf(tree, a).localeCompare(textOf(tree, b)) : amounts[a] - amounts[b];
    return listRows(links, open, (a, b) => sign * compare(a, b));
  }, [tree, links, open, by, sign]);
  const table = useVirtualRows(rows.length);
  const place = rows.indexOf(focus);
  useEffect(() => {
    const box = table.box.current;
    if (!box || place < 0) return;
    box.scrollTop = Math.min(
      place * ROW_HEIGHT,
      Math.max(box.scrollTop, (place + 2.2) * ROW_HEIGHT - box.clientHeight),
    );
  }, [place, table.box]);

  const toggle = (node: number) => {
    const next = new Set(open);
    if (!next.delete(node)) next.add(node);
    setOpened({ tree, open: next });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget) return;
    const isParent = place >= 0 && links.firstChild[focus] !== NONE;
    const goTo = (row: number) => zoomTo(tree, rows[Math.max(0, Math.min(rows.length - 1, row))]);
    const actions: Record<string, () => void> = {
      ArrowDown: () => goTo(place + 1),
      ArrowUp: () => goTo(place - 1),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => (isParent && !open.has(focus) ? toggle(focus) : goTo(place + 1)),
      ArrowLeft: () => (isParent && open.has(focus) ? toggle(focus) : goTo(rows.indexOf(tree.parent[focus]))),
      Enter: () => focus !== ROOT && showLongest(info, tree, focus),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  const heading = (title: string, width?: number) => (
    <th key={title} style={{ width }} aria-sort={by === title ? (sign > 0 ? 'ascending' : 'descending') : undefined}>
      <button type="button" onClick={() => setOrder(orderAfterClick(order, title, title === 'Name'))}>
        {title}
        {by === title && (sign > 0 ? ' ↑' : ' ↓')}
      </button>
    </th>
  );
  const time = (ns: number) => {
    const bar = `linear-gradient(to left, var(--accent-soft) ${(100 * ns) / (tree.totalNs[ROOT] || 1)}%, transparent 0)`;
    return (
      <td style={{ backgroundImage: bar }}>
        {formatDuration(ns)} <span className="call-share muted">{shareOf(tree, ns)}</span>
      </td>
    );
  };
  return (
    <div ref={table.box} className="table-scroller">
      <Table
        className="table names call-tree"
        label="Call tree"
        sheet={() => sheetOfTree(info, tree)}
        role="treegrid"
        tabIndex={0}
        aria-activedescendant={place >= 0 ? `${id}${focus}` : undefined}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr>
            {heading('Name')}
            {columns.map((title) => heading(title, title === 'Calls' ? 90 : 130))}
            <th style={{ width: 64 }}>Longest</th>
          </tr>
        </thead>
        {table.rows((index) => {
          const node = rows[index];
          const isParent = links.firstChild[node] !== NONE;
          const Chevron = open.has(node) ? ChevronDown : ChevronRight;
          return (
            <tr
              key={node}
              id={`${id}${node}`}
              className={node === focus ? 'chosen' : undefined}
              aria-level={links.depth[node]}
              aria-selected={node === focus}
              aria-expanded={isParent ? open.has(node) : undefined}
              onClick={() => {
                zoomTo(tree, node);
                if (isParent) toggle(node);
              }}
            >
              <th scope="row">
                <span
                  className="call-name"
                  style={{ paddingLeft: INDENT * Math.min(links.depth[node] - 1, DEEPEST_INDENTED) }}
                >
                  <Chevron size={13} aria-hidden visibility={isParent ? undefined : 'hidden'} />
                  {links.depth[node] > DEEPEST_INDENTED && <span className="muted">{links.depth[node]}</span>}
                  <NameLabel name={tree.nameOfText[tree.text[node]]} shownAs={textOf(tree, node)} />
                </span>
              </th>
              {time(tree.totalNs[node])}
              {time(tree.selfNs[node])}
              {columns.includes('Calls') && <td>{formatCount(tree.count[node])}</td>}
              <td>
                <button
                  type="button"
                  className="icon-button"
                  tabIndex={-1}
                  aria-label="Show the longest"
                  title="Show the longest on the timeline (Enter)"
                  onClick={(event) => {
                    event.stopPropagation();
                    zoomTo(tree, node);
                    showLongest(info, tree, node);
                  }}
                >
                  <LocateFixed size={13} />
                </button>
              </td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}
