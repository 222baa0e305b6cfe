import { ChevronDown, ChevronRight, Ellipsis, Pin } from 'lucide-react';
import { type CSSProperties, type DragEvent, memo, type ReactNode, useState } from 'react';
import { fullLaneName } from '../../model/lanes';
import { NONE } from '../../model/trace';
import { Menu } from '../controls/Menu';
import { Numbered } from '../controls/Numbered';
import { useIsPhone } from '../phone/isPhone';
import { useTrace, useView } from '../state/store';
import { NODE_COLUMN } from './geometry';
import { canChangePlaces, laneMenu, moveLane, toggleOpen } from './laneActions';
import { rowAt, rowHeight, rowTop, type Scrolled } from './layout';

const LOWEST_LABEL = 12;
/** Where rows are too thin for a label each, one is given about this often. */
const THIN_LABEL_SPACING = 26;

let draggedLane = NONE;

interface LabelProps {
  lane: number;
  text: string;
  /** Absent if there is nothing to open. */
  isOpen?: boolean;
  isPinned?: boolean;
  className: string;
  style: CSSProperties;
}

function LaneLabel({ lane, text, isOpen, isPinned, className, style }: LabelProps): ReactNode {
  const { info } = useTrace();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const name = fullLaneName(info.lanes, lane);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const allowDrop = (event: DragEvent) => {
    if (draggedLane !== NONE && canChangePlaces(info, draggedLane, lane)) event.preventDefault();
  };
  return (
    <li
      className={`lane-label ${className}`}
      data-lane={lane}
      style={style}
      draggable
      onDragStart={({ dataTransfer }) => {
        draggedLane = lane;
        dataTransfer.setData('text/plain', name);
      }}
      onDragEnd={() => {
        draggedLane = NONE;
      }}
      onDragOver={allowDrop}
      onDrop={() => draggedLane !== NONE && moveLane(info, draggedLane, lane)}
      onContextMenu={(event) => {
        event.preventDefault();
        setMenuOpen(true);
      }}
    >
      <button
        type="button"
        className="lane-name"
        title={name}
        aria-label={isPinned ? `${text} pinned` : text}
        aria-expanded={isOpen}
        disabled={isOpen === undefined}
        onClick={() => toggleOpen(info, lane)}
      >
        <Chevron size={11} aria-hidden style={{ visibility: isOpen === undefined ? 'hidden' : undefined }} />
        <Numbered text={text} />
        {isPinned && <Pin size={10} aria-hidden />}
      </button>
      <Menu
        align="start"
        open={isMenuOpen}
        onOpenChange={setMenuOpen}
        sections={isMenuOpen ? laneMenu(info, lane) : []}
        trigger={
          <button type="button" className="lane-more" aria-label={`Actions for ${name}`}>
            <Ellipsis size={13} />
          </button>
        }
      />
    </li>
  );
}

function RowLabel({ scrolled, index, left }: { scrolled: Scrolled; index: number; left: number }): ReactNode {
  const { info } = useTrace();
  const { kind, lane, lanes, label, indent, isOpen, isPinned, subLane } = scrolled.layout.rows[index];
  const own = rowHeight(scrolled.layout, index);
  const height = subLane ? own : Math.max(own, LOWEST_LABEL + 2);
  const start = kind === 'heading' || isPinned ? 6 : left;
  const style = { top: rowTop(scrolled, index), height, left: start + 9 * Math.min(indent, 2) };
  if (kind === 'heading' || (kind === 'lane' && lanes[0] === lane)) {
    const text = isPinned && indent === 0 ? fullLaneName(info.lanes, lane) : label;
    return <LaneLabel {...{ lane, text, isOpen, isPinned: isPinned && indent === 0, style }} className={kind} />;
  }
  return (
    <li className={subLane ? 'lane-label part sub-lane' : 'lane-label part'} style={style} title={label}>
      <span className="clip">{label}</span>
    </li>
  );
}

/** The first and last row on screen of each node that has any there. */
function nodeBlocks({ layout }: Scrolled, first: number, last: number): { node: number; from: number; to: number }[] {
  const blocks: { node: number; from: number; to: number }[] = [];
  for (let row = first; row <= last; row++) {
    const { node } = layout.rows[row];
    const latest = blocks.at(-1);
    if (latest?.node === node) latest.to = row;
    else blocks.push({ node, from: row, to: row });
  }
  return blocks.filter(({ node }) => node !== NONE);
}

const LONGEST_HOST_NAME = 9;

/** Hosts differ in the end of their first word: `graphene-12.nancy.grid5000.fr` is `…hene-12`. */
function shortHostName(name: string): string {
  const host = name.replace(/^node\s+(?=\D)/, '').replace(/(?<=.)\.[a-z].*$/i, '');
  return host.length > LONGEST_HOST_NAME ? `…${host.slice(2 - LONGEST_HOST_NAME)}` : host;
}

/** The tree at the left of the lanes: nodes in one column, their ranks and threads in the next. */
export const LaneLabels = memo(function LaneLabels({ scrolled }: { scrolled: Scrolled }): ReactNode {
  const { info } = useTrace();
  const collapsed = useView('collapsed');
  const { layout, height } = scrolled;
  const isPhone = useIsPhone();
  if (layout.rows.length === 0) return null;
  const [first, last] = [Math.max(layout.pinnedCount, rowAt(scrolled, layout.pinnedHeight)), rowAt(scrolled, height)];
  const left = !isPhone && info.lanes.some(({ kind }) => kind === 'node') ? NODE_COLUMN : 6;
  const every =
    layout.laneRowHeight >= LOWEST_LABEL ? 1 : 2 ** Math.ceil(Math.log2(THIN_LABEL_SPACING / layout.laneRowHeight));

  const labels: ReactNode[] = [];
  let freeFrom = Number.NEGATIVE_INFINITY;
  for (let index = first; index <= last; index++) {
    if (layout.rows[index].subLane) {
      if (every === 1) labels.push(<RowLabel key={layout.rows[index].id} {...{ scrolled, index, left }} />);
      continue;
    }
    const isTall = rowHeight(layout, index) >= LOWEST_LABEL;
    const top = rowTop(scrolled, index);
    if (!isTall && ((index - layout.pinnedCount) % every !== 0 || top < freeFrom || top > height - LOWEST_LABEL))
      continue;
    labels.push(<RowLabel key={layout.rows[index].id} {...{ scrolled, index, left }} />);
    freeFrom = top + LOWEST_LABEL;
  }
  freeFrom = Number.NEGATIVE_INFINITY;
  for (const { node, from, to } of nodeBlocks(scrolled, first, last)) {
    const bottom = rowTop(scrolled, to) + rowHeight(layout, to);
    const top = Math.max(layout.pinnedHeight, rowTop(scrolled, from));
    if (top < freeFrom || top > height - LOWEST_LABEL) continue;
    freeFrom = top + (bottom - top >= LOWEST_LABEL ? LOWEST_LABEL : THIN_LABEL_SPACING);
    const { key, name } = info.lanes[node];
    const style = {
      top,
      height: Math.max(LOWEST_LABEL + 2, Math.min(rowHeight(layout, from), bottom - top)),
      left: 6,
      width: NODE_COLUMN - 6,
    };
    const isRuled = from > first && bottom - top >= 4;
    labels.push(
      <LaneLabel
        key={key}
        lane={node}
        text={shortHostName(name)}
        isOpen={!collapsed.includes(key)}
        style={style}
        className={isRuled ? 'node ruled' : 'node'}
      />,
    );
  }
  return (
    <>
      <ul className="lane-labels" aria-label="Lanes">
        {labels}
      </ul>
      {layout.pinnedCount > 0 && (
        <ul className="lane-labels pinned" aria-label="Pinned lanes" style={{ height: layout.pinnedHeight }}>
          {layout.rows.slice(0, Math.min(layout.pinnedCount, last + 1)).map(({ id }, index) => (
            <RowLabel key={id} {...{ scrolled, index, left }} />
          ))}
        </ul>
      )}
    </>
  );
});
