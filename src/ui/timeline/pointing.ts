/** Hovering, clicking and dragging out a selection on the lanes. */
import type { OpenTrace } from '../../engine/api';
import { pointIn } from '../charts/Canvas';
import { hideTip, showTip } from '../controls/Tooltip';
import { showRange } from '../state/navigation';
import { select, selectMessage, selectRange, selectSpan } from '../state/selection';
import { engine, ignoreFailure } from '../state/store';
import { type Target, targetAt, timeAt, tipOf } from './hitTest';
import { rowAt } from './layout';
import type { Painter } from './painter';
import { childrenOf } from './rows';
import type { Pointed, Scene } from './scene';
import { isOtherSide } from './sides';

const DRAG_FROM_PIXELS = 4;
/** A finger wobbles. */
const PAN_FROM_PIXELS = 10;
const SNAP_PIXELS = 6;

interface Corner {
  ns: number;
  row: number;
}

function choose({ info }: OpenTrace, target: Target | undefined): void {
  if (target?.kind === 'message') selectMessage(info, target.message);
  else if (target?.kind === 'events') select({ kind: 'events', lane: info.lanes[target.lane].key, ...target.range });
  else if (target?.kind !== 'span') select(undefined);
  else if (target.hit.span) selectSpan(info, target.hit.span);
  else selectRange(info, target.hit, [target.lane]);
}

/** A corner of a drag. It snaps to a span's edge nearby, unless Alt is held. */
async function cornerAt({ handle }: OpenTrace, scene: Scene, x: number, y: number, snaps: boolean): Promise<Corner> {
  const row = rowAt(scene, y);
  const ns = timeAt(scene, Math.max(0, Math.min(scene.width, x)));
  const reachNs = timeAt(scene, SNAP_PIXELS) - timeAt(scene, 0);
  const lane = scene.layout.rows[row].lanes[0];
  const edgeNs =
    snaps && lane !== undefined ? await engine.query(handle, 'nearestEdge', { lane, ns, reachNs }) : undefined;
  return { row, ns: edgeNs ?? (reachNs > 10 ? Math.round(ns) : ns) };
}

function dragOf(a: Corner, b: Corner): NonNullable<Pointed['drag']> {
  return {
    startNs: Math.min(a.ns, b.ns),
    endNs: Math.max(a.ns, b.ns),
    firstRow: Math.min(a.row, b.row),
    lastRow: Math.max(a.row, b.row),
  };
}

/** A row stands for its lanes, and for those of their threads that have no row of their own. None means all. */
function lanesOfRows({ layout, info, view }: Scene, firstRow: number, lastRow: number): number[] {
  if (
    firstRow === 0 &&
    lastRow === layout.rows.length - 1 &&
    !layout.rowOfLane.some(
      (row, lane) => row < 0 && info.contents[lane].rows.length > 0 && !isOtherSide(info, view.spes, lane),
    )
  )
    return [];
  const own = new Set(layout.rows.slice(firstRow, lastRow + 1).flatMap(({ lanes }) => lanes));
  const folded = [...own].flatMap((lane) =>
    childrenOf(info)(lane).filter((child) => layout.rowOfLane[child] === layout.rowOfLane[lane]),
  );
  return [...own, ...folded];
}

/** Returns a function that undoes it. */
export function attachPointing(canvas: HTMLCanvasElement, trace: OpenTrace, painter: Painter): () => void {
  let press: { x: number; y: number; corner: Promise<Corner>; isDrag: boolean } | undefined;
  /** Answers come later than the moves that asked for them, and only the last move's counts. */
  let turn = 0;

  const handlers = {
    pointerdown(event: PointerEvent, scene: Scene, x: number, y: number) {
      // A second finger makes it a pinch.
      if (!event.isPrimary) press = undefined;
      if (event.button !== 0 || event.shiftKey || !event.isPrimary) return;
      press = { x, y, corner: cornerAt(trace, scene, x, y, !event.altKey), isDrag: false };
      if (event.pointerType !== 'touch') canvas.setPointerCapture(event.pointerId);
    },
    async pointermove(event: PointerEvent, scene: Scene, x: number, y: number) {
      const own = ++turn;
      const leastPixels = event.pointerType === 'touch' ? PAN_FROM_PIXELS : DRAG_FROM_PIXELS;
      if (press && (press.isDrag || Math.hypot(x - press.x, y - press.y) >= leastPixels)) {
        if (event.pointerType === 'touch') press = undefined;
        if (!press) return;
        press.isDrag = true;
        hideTip();
        const corners = await Promise.all([press.corner, cornerAt(trace, scene, x, y, !event.altKey)]);
        if (own === turn) painter.point({ drag: dragOf(...corners) });
      } else if (event.buttons === 0) {
        const target = await targetAt(trace, scene, x, y);
        if (own !== turn) return;
        showTip(event, target && tipOf(scene, target));
        painter.point(
          target?.kind === 'span'
            ? { span: { ...target.hit, row: target.row } }
            : target?.kind === 'message'
              ? target
              : {},
        );
      }
    },
    async pointerup(event: PointerEvent, scene: Scene, x: number, y: number) {
      const released = press;
      press = undefined;
      turn++;
      if (!released) return;
      if (!released.isDrag) {
        const target = await targetAt(trace, scene, x, y);
        choose(trace, target);
        if (event.pointerType === 'touch') showTip(event, target && tipOf(scene, target));
        return;
      }
      const drag = dragOf(await released.corner, await cornerAt(trace, scene, x, y, !event.altKey));
      if (drag.endNs > drag.startNs) selectRange(trace.info, drag, lanesOfRows(scene, drag.firstRow, drag.lastRow));
      painter.point({});
    },
    async dblclick(_: PointerEvent, scene: Scene, x: number, y: number) {
      const target = await targetAt(trace, scene, x, y);
      if (target?.kind === 'span') showRange(target.hit);
    },
    pointerleave() {
      turn++;
      hideTip();
      if (!press?.isDrag) painter.point({});
    },
    pointercancel() {
      press = undefined;
      painter.point({});
    },
  };

  const listening = new AbortController();
  for (const [type, handle] of Object.entries(handlers)) {
    const listener = (event: Event) => {
      const { scene } = painter;
      if (!scene || scene.layout.rows.length === 0) return;
      Promise.resolve(handle(event as PointerEvent, scene, ...pointIn(event as PointerEvent))).catch(ignoreFailure);
    };
    canvas.addEventListener(type, listener, { signal: listening.signal });
  }
  return () => {
    listening.abort();
    hideTip();
  };
}
