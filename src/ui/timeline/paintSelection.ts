import type { SpanRef } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { NONE } from '../../model/trace';
import { laneOfKey, lanesOfKeys } from '../state/lookups';
import { formatDuration } from '../state/times';
import { inset, type Layout, rowHeight, rowTop } from './layout';
import type { Scene } from './scene';

const within = ({ width, x }: Scene, ns: number): number => Math.max(-4, Math.min(width + 4, x(ns)));

/** The row of a span's own layer if its lane is open, or else the lane's. */
export function rowOfSpan({ rows, rowOfLane }: Layout, { lane, track, depth }: SpanRef): number {
  const own = rowOfLane[lane];
  for (let row = own + 1; own !== NONE && rows[row]?.kind === 'layer' && rows[row].lane === lane; row++) {
    if (rows[row].layer.track === track && rows[row].layer.depth === depth) return row;
  }
  return own;
}

function outline(
  context: CanvasRenderingContext2D,
  scene: Scene,
  range: TimeRange,
  row: number,
  lineWidth: number,
): void {
  if (row === NONE || row >= scene.layout.rows.length) return;
  const [top, height] = inset(rowTop(scene, row), rowHeight(scene.layout, row));
  if (row >= scene.layout.pinnedCount && top < scene.layout.pinnedHeight - 1) return;
  const [left, right] = [Math.round(within(scene, range.startNs)), Math.round(within(scene, range.endNs))];
  context.strokeStyle = scene.palette.text;
  context.lineWidth = lineWidth;
  context.strokeRect(
    left - lineWidth / 2,
    top - lineWidth / 2,
    Math.max(1, right - left) + lineWidth,
    Math.max(1, height) + lineWidth,
  );
}

/** A range's two edges and, between them, its length. */
function ruler(context: CanvasRenderingContext2D, scene: Scene, range: TimeRange, colour: string, y: number): void {
  const { width, height, palette } = scene;
  const [left, right] = [Math.round(within(scene, range.startNs)), Math.round(within(scene, range.endNs))];
  if (right < 0 || left > width) return;
  context.fillStyle = colour;
  context.fillRect(left - 1, 0, 1.5, height);
  context.fillRect(right - 0.5, 0, 1.5, height);
  context.fillRect(left, y - 0.5, right - left, 1.5);
  const text = formatDuration(range.endNs - range.startNs);
  const half = context.measureText(text).width / 2 + 7;
  const wanted =
    right - left > 2 * half + 8
      ? (left + right) / 2
      : right + 2 * half + 4 < width
        ? right + half + 4
        : left - half - 4;
  const middle = Math.max(half, Math.min(width - half, wanted));
  context.beginPath();
  context.roundRect(middle - half, y - 9, 2 * half, 18, 9);
  context.fill();
  context.fillStyle = palette.surface;
  context.fillText(text, middle - half + 7, y + 0.5);
}

/** Veils all but the range on the rows for which `isChosen` holds. */
function paintRange(
  context: CanvasRenderingContext2D,
  scene: Scene,
  range: TimeRange,
  isChosen: (lanes: number[]) => boolean,
): void {
  const { width, height, palette, bands, layout } = scene;
  const [left, right] = [Math.round(within(scene, range.startNs)), Math.round(within(scene, range.endNs))];
  if (right < 0 || left > width) return;
  context.fillStyle = palette.surface;
  context.globalAlpha = 0.48;
  context.fillRect(0, 0, left, height);
  context.fillRect(right, 0, width - right, height);
  let firstTop = height;
  for (const band of bands) {
    const top = Math.round(band.row.isPinned ? band.top : Math.max(band.top, layout.pinnedHeight));
    if (isChosen(band.lanes)) firstTop = Math.min(firstTop, top);
    else context.fillRect(left, top, right - left, Math.max(0, Math.round(band.top + band.height) - top));
  }
  context.globalAlpha = 1;
  ruler(context, scene, range, palette.accent, firstTop >= height ? 10 : Math.max(10, firstTop - 10));
}

const chosenLanes = new WeakMap<object, Set<number>>();

export function paintSelection(context: CanvasRenderingContext2D, scene: Scene): void {
  const { view, pointed, layout, info, selectedSpan } = scene;
  const { selection } = view;
  for (const mark of view.marks)
    ruler(context, scene, mark, scene.palette.warning, Math.min(scene.height, layout.height) - 10);
  if (pointed.drag) {
    const lanes = new Set(
      layout.rows.slice(pointed.drag.firstRow, pointed.drag.lastRow + 1).flatMap((row) => row.lanes),
    );
    paintRange(context, scene, pointed.drag, (own) => lanes.has(own[0]));
  } else if (selection?.kind === 'range') {
    const lanes = chosenLanes.get(selection) ?? new Set(lanesOfKeys(info, selection.lanes));
    chosenLanes.set(selection, lanes);
    paintRange(context, scene, selection, (own) => lanes.size === 0 || own.some((lane) => lanes.has(lane)));
  } else if (selection?.kind === 'events') {
    const lane = laneOfKey(info, selection.lane);
    const own = layout.rows.findIndex((row) => row.showsEvents && row.lane === lane);
    context.fillStyle = scene.palette.accent;
    context.fillRect(
      Math.round(scene.x((selection.startNs + selection.endNs) / 2)),
      0,
      1,
      Math.min(scene.height, layout.height),
    );
    outline(context, scene, selection, own >= 0 ? own : (layout.rowOfLane[lane] ?? NONE), 2);
  } else if (selectedSpan) outline(context, scene, selectedSpan, rowOfSpan(layout, selectedSpan), 2);
  if (pointed.span && !pointed.drag) outline(context, scene, pointed.span, pointed.span.row, 1);
}
