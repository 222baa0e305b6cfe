import { type KeyboardEvent, type MouseEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { type NamedTree, ROOT } from '../../engine/api';
import { NONE } from '../../model/trace';
import { hideTip, showTip } from '../controls/Tooltip';
import { usePaper } from '../figures/paper';
import { inkOn, usePalette } from '../theme/colours';
import { Canvas, pointIn } from './Canvas';
import { Figure } from './Figure';
import { flameRows, layOutFlames, stepInFlames } from './flameLayout';
import { fitName } from './text';
import { useSize } from './useSize';
import './flameGraph.css';

interface Props {
  label: string;
  title?: string;
  /** Beside the title, such as a legend. */
  note?: ReactNode;
  tree: NamedTree;
  /** By node. Children must not add up to more than their parent. */
  widths: ArrayLike<number>;
  rootText: string;
  /** The node that fills the width. */
  focus: number;
  onFocus(node: number): void;
  /** Not asked for the root. */
  colourOf(node: number): string;
  tip(node: number): ReactNode;
  /** Follows a node's name where there is room, and is read out with it. */
  amountOf?(node: number): string;
  /** On a double click, or Shift Enter. */
  onOpen?(node: number): void;
}

const ROW = 18;
const LEAST_LABELLED = 26;
const ON_PAPER = { leastWidth: 900, mostRows: 200 };

/** The root is on top. A click zooms; the arrows move among the boxes, Enter zooms and Escape goes back. */
export function FlameGraph(props: Props): ReactNode {
  const { label, title, note, tree, widths, rootText, focus, onFocus, colourOf, tip, amountOf, onOpen } = props;
  const [[measure, room], palette, isOnPaper] = [useSize(), usePalette(), usePaper()];
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [pointed, setPointed] = useState<{ tree: NamedTree; node: number; byKey: boolean }>();
  const width = isOnPaper ? Math.max(room.width, ON_PAPER.leastWidth) : room.width;
  const layout = useMemo(() => layOutFlames(tree.parent, widths), [tree, widths]);
  const rows = useMemo(() => flameRows(layout, focus, width), [layout, focus, width]);
  const focusDepth = layout.depth[focus];
  const height = isOnPaper ? Math.min(rows.length, ON_PAPER.mostRows) * ROW : Math.min(room.height, rows.length * ROW);
  const top = Math.min(rows.length * ROW - height, isOnPaper ? Math.max(0, focusDepth - 1) * ROW : scrolled);
  const isInSight =
    pointed?.tree === tree && rows[layout.depth[pointed.node]]?.some((box) => box.node === pointed.node);
  const cursor = isInSight ? pointed.node : undefined;
  const textOf = (node: number) => (node === ROOT ? rootText : tree.texts[tree.text[node]]);

  const scrollTo = (depth: number) => {
    const box = scroller.current;
    if (box) box.scrollTop = Math.min(depth * ROW, Math.max(box.scrollTop, (depth + 1) * ROW - box.clientHeight));
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new focus, or the first layout, moves the view
  useLayoutEffect(() => scrollTo(focusDepth), [focusDepth, width > 0]);

  const draw = (context: CanvasRenderingContext2D) => {
    for (let depth = Math.floor(top / ROW); depth < rows.length && depth * ROW < top + height; depth++) {
      const y = depth * ROW - top;
      for (const { node, x, width: whole } of rows[depth]) {
        const colour = node === NONE || node === ROOT ? palette.rule : colourOf(node);
        const across = whole > 3 ? whole - 1 : whole;
        context.globalAlpha = depth < focusDepth ? 0.4 : 1;
        context.fillStyle = colour;
        context.fillRect(x, y, across, ROW - 1);
        context.globalAlpha = 1;
        if (node === cursor && !isOnPaper) {
          context.strokeStyle = palette.text;
          context.lineWidth = pointed?.byKey ? 2 : 1;
          context.strokeRect(x + 0.5, y + 0.5, Math.max(1, across - 1), ROW - 2);
        }
        if (node === NONE || whole < LEAST_LABELLED) continue;
        const name = fitName(context, textOf(node), across - 8);
        const full = amountOf && name === textOf(node) && `${name}  ·  ${amountOf(node)}`;
        context.fillStyle = depth < focusDepth ? palette.text : inkOn(colour);
        context.fillText(full && context.measureText(full).width <= across - 8 ? full : name, x + 4, y + ROW / 2);
      }
    }
  };
  const nodeAt = (event: MouseEvent): number => {
    const [x, y] = pointIn(event);
    return rows[Math.floor((y + top) / ROW)]?.find((box) => x >= box.x && x < box.x + box.width)?.node ?? NONE;
  };
  const point = (event: MouseEvent) => {
    const node = nodeAt(event);
    if (node !== (cursor ?? NONE)) setPointed(node === NONE ? undefined : { tree, node, byKey: false });
    showTip(event, node !== NONE && tip(node));
  };
  const leave = () => {
    setPointed(undefined);
    hideTip();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const from = cursor ?? focus;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.startsWith('Arrow')) {
      const node = stepInFlames(layout, rows, from, event.key);
      const depth = layout.depth[node];
      setPointed({ tree, node, byKey: true });
      scrollTo(depth);
      const frame = event.currentTarget.getBoundingClientRect();
      const clientX = frame.left + (rows[depth].find((box) => box.node === node)?.x ?? 0);
      showTip({ clientX, clientY: frame.top + (depth + 0.5) * ROW - event.currentTarget.scrollTop }, tip(node));
    } else if (event.key === 'Enter' || (event.key === 'Escape' && focus !== ROOT)) {
      hideTip();
      if (event.key === 'Escape') onFocus(ROOT);
      else if (!event.shiftKey) onFocus(from);
      else if (from !== ROOT) onOpen?.(from);
    } else return;
    event.preventDefault();
  };
  return (
    <Figure label={label} className="flame-graph">
      <figcaption>
        <h3>{title ?? label}</h3>
        <span className="plot-note">{note}</span>
      </figcaption>
      <div
        ref={scroller}
        className="flame-scroller"
        role="application"
        aria-label={`${label}. The arrows move, Enter zooms in and Escape zooms out.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
        tabIndex={0}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
        onBlur={leave}
      >
        <div ref={measure} className="flame-room" />
        <div style={{ height: isOnPaper ? height : rows.length * ROW }}>
          <Canvas
            {...{ width, height, label, draw }}
            onPointerMove={point}
            onPointerLeave={({ pointerType }) => pointerType !== 'touch' && leave()}
            onClick={(event) => {
              // The first click of two has zoomed, and another node may now be under the pointer.
              if (event.detail > 1) return;
              point(event);
              if (nodeAt(event) !== NONE) onFocus(nodeAt(event));
            }}
            onDoubleClick={(event) => nodeAt(event) !== NONE && focus !== ROOT && onOpen?.(focus)}
          />
        </div>
      </div>
      <output className="flame-spoken">
        {cursor !== undefined && pointed?.byKey && `${textOf(cursor)} ${amountOf?.(cursor) ?? ''}`}
      </output>
    </Figure>
  );
}
