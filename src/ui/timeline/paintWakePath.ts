/** The wake path over the lanes: a line under each of its pieces, a step at each change of thread, and a veil on the rest. */
import type { StepTotal, WakePath } from '../../engine/api';
import { firstAbove } from '../../model/search';
import { NONE } from '../../model/trace';
import { isAsleep, stepLabel } from '../panels/wakePath/wording';
import { inset, rowHeight, rowTop } from './layout';
import type { Scene } from './scene';

/** No category has this hue, and it reads on both themes. */
export const WAKE_PATH_COLOUR = '#ee1f5c';

const VEIL = 0.62;
/** A step is drawn boldly, with an arrow, if the pieces on each side of it are this wide together. */
const ROOM_FOR_ARROW = 14;
const LEAST_LABELLED_ROW = 12;
const LABEL_HEIGHT = 15;

/** A piece on screen, or the one that stands for all in its pixel. */
interface Mark {
  step: StepTotal;
  left: number;
  right: number;
  /** Of the painted part of its row; NaN if its lane is hidden. */
  top: number;
  height: number;
  /** Of its line. */
  y: number;
}

function placeOf(scene: Scene, lane: number): Pick<Mark, 'top' | 'height' | 'y'> {
  const { layout } = scene;
  const row = layout.rowOfLane[lane];
  let [top, height] = row === NONE ? [Number.NaN, 0] : inset(rowTop(scene, row), rowHeight(layout, row));
  if (row >= layout.pinnedCount && layout.pinnedCount > 0 && top < layout.pinnedHeight) {
    [top, height] = [layout.pinnedHeight, Math.max(0, top + height - layout.pinnedHeight)];
  }
  // Along the bottom of a tall row the line leaves the spans' labels free.
  return { top, height, y: Math.round(height >= LEAST_LABELLED_ROW ? top + height - 1 : top + height / 2) };
}

function marksOf(scene: Scene, { pieces: { edgesNs, step }, steps }: WakePath): Mark[] {
  const { window, width, x } = scene;
  const nsPerPixel = (window.endNs - window.startNs) / width;
  const within = (ns: number) => Math.round(Math.max(-4, Math.min(width + 4, x(ns))));
  const marks: Mark[] = [];
  let piece = Math.max(0, firstAbove(edgesNs, window.startNs) - 1);
  while (piece < step.length && edgesNs[piece] < window.endNs) {
    const next = Math.max(piece + 1, firstAbove(edgesNs, edgesNs[piece] + nsPerPixel, piece) - 1);
    const own = steps[step[firstAbove(edgesNs, (edgesNs[piece] + edgesNs[next]) / 2, piece + 1, next) - 1]];
    marks.push({ step: own, left: within(edgesNs[piece]), right: within(edgesNs[next]), ...placeOf(scene, own.lane) });
    piece = next;
  }
  return marks;
}

/** Marks follow each other across the canvas, so what lies above and below each covers all the rest. */
function veil(context: CanvasRenderingContext2D, { palette, height: bottom }: Scene, marks: Mark[]): void {
  context.fillStyle = palette.surface;
  context.globalAlpha = VEIL;
  for (const { left, right, top, height } of marks) {
    const from = Number.isNaN(top) ? 0 : Math.max(0, Math.min(bottom, top));
    const to = Number.isNaN(top) ? 0 : Math.max(0, Math.min(bottom, top + height));
    context.fillRect(left, 0, right - left, from);
    context.fillRect(left, to, right - left, bottom - to);
  }
  context.globalAlpha = 1;
}

function paintSteps(context: CanvasRenderingContext2D, { height }: Scene, marks: Mark[]): void {
  context.fillStyle = WAKE_PATH_COLOUR;
  for (let i = 1; i < marks.length; i++) {
    const [from, to] = [marks[i - 1], marks[i]];
    if (!(Math.abs(to.y - from.y) > 0)) continue;
    const hasRoom = to.right - from.left >= ROOM_FOR_ARROW;
    const [top, bottom] = [Math.max(0, Math.min(from.y, to.y)), Math.min(height, Math.max(from.y, to.y))];
    // Steps that crowd together would otherwise be a wall.
    context.globalAlpha = hasRoom ? 1 : 0.3;
    context.fillRect(to.left - (hasRoom ? 0.75 : 0), top, hasRoom ? 1.5 : 1, Math.max(0, bottom - top));
    if (!hasRoom || Math.abs(to.y - from.y) < 12) continue;
    const sign = Math.sign(from.y - to.y);
    context.beginPath();
    context.moveTo(to.left, to.y + sign);
    context.lineTo(to.left - 4, to.y + 9 * sign);
    context.lineTo(to.left + 4, to.y + 9 * sign);
    context.fill();
  }
  context.globalAlpha = 1;
}

/** Solid where the thread runs, and dashed where it waits. */
function paintLines(context: CanvasRenderingContext2D, { palette }: Scene, marks: Mark[]): void {
  context.fillStyle = palette.surface;
  for (const { left, right, y } of marks) context.fillRect(left, y - 3, right - left, 5);
  context.fillStyle = WAKE_PATH_COLOUR;
  for (const { step, left, right, y } of marks) {
    if (step.kind === 'running' || right - left < 12) context.fillRect(left, y - 2, Math.max(2, right - left), 3);
    else for (let x = left; x < right; x += 9) context.fillRect(x, y - 2, Math.min(6, right - x), 3);
  }
}

/** A dot at each end, on the thread that was asked about, even if the path is on another by then. */
function paintEnds(context: CanvasRenderingContext2D, scene: Scene, path: WakePath, marks: Mark[]): void {
  const { y } = placeOf(scene, path.lane);
  context.fillStyle = WAKE_PATH_COLOUR;
  for (const [ns, mark] of [[path.startNs, marks[0]] as const, [path.endNs, marks.at(-1)] as const]) {
    if (!mark || ns < scene.window.startNs || ns > scene.window.endNs) continue;
    const x = Math.round(scene.x(ns));
    context.fillRect(x - 0.75, y, 1.5, mark.y - y);
    context.beginPath();
    context.arc(x, y - 0.5, 4, 0, 2 * Math.PI);
    context.fill();
  }
}

/** Says what ends each sleep, where there is room. Rows too thin for a label of their own are named here. */
function paintLabels(context: CanvasRenderingContext2D, { info, width }: Scene, marks: Mark[]): void {
  for (const { step, left, right, top, height } of marks) {
    const isThin = height < LEAST_LABELLED_ROW;
    if (!(isAsleep(step) || isThin) || right - left < 40 || height === 0) continue;
    const text = isThin ? `${info.lanes[step.lane].name}: ${stepLabel(info, step)}` : stepLabel(info, step);
    const wide = context.measureText(text).width + 14;
    const x = Math.min(width, right) - wide - 8;
    if (x < Math.max(0, left) + 2) continue;
    const middle = top + height / 2 - (isThin ? 0 : 1);
    context.fillStyle = WAKE_PATH_COLOUR;
    context.beginPath();
    context.roundRect(x, middle - LABEL_HEIGHT / 2, wide, LABEL_HEIGHT, LABEL_HEIGHT / 2);
    context.fill();
    context.fillStyle = '#ffffff';
    context.fillText(text, x + 7, middle + 0.5);
  }
}

/** Costs a search for each pixel at most. */
export function paintWakePath(context: CanvasRenderingContext2D, scene: Scene): void {
  const { whole, near } = scene.wakePath;
  if (!whole) return;
  const isNearEnough =
    near !== undefined &&
    near.startNs >= whole.startNs &&
    near.endNs <= whole.endNs &&
    near.startNs <= Math.max(whole.startNs, scene.window.startNs) &&
    near.endNs >= Math.min(whole.endNs, scene.window.endNs);
  const marks = marksOf(scene, isNearEnough ? near : whole);
  veil(context, scene, marks);
  paintLines(context, scene, marks);
  paintSteps(context, scene, marks);
  paintEnds(context, scene, whole, marks);
  paintLabels(context, scene, marks);
}
