/** The critical path: a line along the lane that it is on, and a step where it moves to another. */
import type { PathPieces } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { firstAbove } from '../../../model/search';
import { NONE } from '../../../model/trace';
import { inset, rowHeight, rowTop } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';

/** A step is drawn boldly if the pieces on each side of it are this wide together. */
const ROOM_FOR_STEP = 12;
const LOWEST_LABELLED = 14;

/** NaN if the lane is hidden. Along the bottom of a tall row the line leaves the spans' labels free. */
function heightOf(scene: Scene, lane: number): number {
  const { layout } = scene;
  const row = layout.rowOfLane[lane];
  if (row === NONE) return Number.NaN;
  const [top, height] = inset(rowTop(scene, row), rowHeight(layout, row));
  const y = Math.round(height >= LOWEST_LABELLED ? top + height - 2 : top + height / 2);
  // A lane that has scrolled under the pinned ones must not seem to be one of them.
  return row >= layout.pinnedCount && layout.pinnedCount > 0 ? Math.max(layout.pinnedHeight, y) : y;
}

export function paintPath(context: CanvasRenderingContext2D, scene: Scene, { lane, startNs, endNs }: PathPieces): void {
  const { window, width, palette } = scene;
  const within = (ns: number) => Math.round(Math.max(-4, Math.min(width + 4, scene.x(ns))));
  const marks: { left: number; right: number; y: number }[] = [];
  for (let piece = firstAbove(endNs, window.startNs); startNs[piece] < window.endNs; piece++) {
    marks.push({ left: within(startNs[piece]), right: within(endNs[piece]), y: heightOf(scene, lane[piece]) });
  }
  context.fillStyle = palette.surface;
  for (const { left, right, y } of marks) context.fillRect(left, y - 2.5, right - left, 5);
  context.fillStyle = palette.text;
  for (const { left, right, y } of marks) context.fillRect(left, y - 1.5, Math.max(1, right - left), 3);
  for (let i = 1; i < marks.length; i++) {
    const [from, to] = [marks[i - 1], marks[i]];
    const hasRoom = to.right - from.left >= ROOM_FOR_STEP;
    // Steps that crowd together would otherwise be a wall.
    context.globalAlpha = hasRoom ? 0.9 : 0.18;
    context.fillRect(to.left - (hasRoom ? 0.75 : 0), from.y, hasRoom ? 1.5 : 1, to.y - from.y);
  }
  context.globalAlpha = 1;
}

export function describePathAt({ lane: lanes, startNs, endNs }: PathPieces, lane: number, pixel: TimeRange) {
  const ns = (pixel.startNs + pixel.endNs) / 2;
  const piece = firstAbove(endNs, ns);
  return lanes[piece] === lane && startNs[piece] <= ns ? 'On the critical path' : undefined;
}
