import type { Arrows, MessageRef } from '../../engine/api';
import { NONE } from '../../model/trace';
import { rowHeight, rowTop } from './layout';
import type { Scene } from './scene';

export type Segment = [x0: number, y0: number, x1: number, y1: number];

export const arrowAt = (arrows: Arrows, i: number): MessageRef => ({
  sendLane: arrows.sendLane[i],
  receiveLane: arrows.receiveLane[i],
  sendNs: arrows.sendNs[i],
  receiveNs: arrows.receiveNs[i],
});

/** The middle of the row that shows a lane. One that has scrolled under the pinned rows is taken to be at their edge. */
function laneMiddle(scene: Scene, lane: number): number {
  const { layout } = scene;
  const row = layout.rowOfLane[lane];
  if (row === NONE) return Number.NaN;
  const y = rowTop(scene, row) + rowHeight(layout, row) / 2;
  return row >= layout.pinnedCount && layout.pinnedCount > 0 ? Math.max(y, layout.pinnedHeight) : y;
}

/** Cut to just outside the canvas, where a deep zoom would put the ends beyond what it can draw. */
function segmentOf(scene: Scene, { sendLane, receiveLane, sendNs, receiveNs }: MessageRef): Segment | undefined {
  const [x0, y0, x1, y1] = [
    scene.x(sendNs),
    laneMiddle(scene, sendLane),
    scene.x(receiveNs),
    laneMiddle(scene, receiveLane),
  ];
  if (Number.isNaN(x0 + y0 + x1 + y1) || Math.max(x0, x1) < 0 || Math.min(x0, x1) > scene.width) return undefined;
  const cut = (x: number, y: number): [number, number] => {
    const inside = Math.max(-10, Math.min(scene.width + 10, x));
    return inside === x ? [x, y] : [inside, y0 + ((y1 - y0) * (inside - x0)) / (x1 - x0)];
  };
  return [...cut(x0, y0), ...cut(x1, y1)];
}

function paintSegments(context: CanvasRenderingContext2D, segments: Segment[], headLength: number): void {
  for (const [x0, y0, x1, y1] of segments) {
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.stroke();
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (headLength === 0 || length < headLength) continue;
    const [dx, dy] = [(headLength * (x1 - x0)) / length, (headLength * (y1 - y0)) / length];
    context.beginPath();
    context.moveTo(x1, y1);
    context.lineTo(x1 - dx + 0.42 * dy, y1 - dy - 0.42 * dx);
    context.lineTo(x1 - dx - 0.42 * dy, y1 - dy + 0.42 * dx);
    context.fill();
  }
}

/** An arrow as it is drawn: whole, or as its tail and its head. */
interface Drawn {
  /** Its place in the `Arrows`. */
  index: number;
  tail?: Segment;
  head: Segment;
}

const MOST_WHOLE_WORDS = 24;
const MOST_WHOLE_WAKEUPS = 48;
const STUB_LENGTH = 9;

/**
 * Words lie in a mailbox for long, and all pass the PPE, so their arrows would hatch every lane between. Those that
 * only pass through the window are left out and, where there are many, only the two ends of each are drawn. So
 * too for wake-ups, which come in bursts and would pile up into bars across the lanes.
 */
export function drawnArrows(scene: Scene, arrows: Arrows): Drawn[] {
  const { info, window } = scene;
  const drawn: Drawn[] = [];
  for (let index = 0; index < arrows.count; index++) {
    const message = arrowAt(arrows, index);
    if (info.cell && message.sendNs < window.startNs && message.receiveNs > window.endNs) continue;
    const head = segmentOf(scene, message);
    if (head) drawn.push({ index, head });
  }
  const mostWhole = info.cell ? MOST_WHOLE_WORDS : info.hosts ? MOST_WHOLE_WAKEUPS : Number.POSITIVE_INFINITY;
  if (drawn.length * arrows.oneIn <= mostWhole) return drawn;
  return drawn.map(({ index, head: [x0, y0, x1, y1] }) => {
    const part = Math.min(0.5, STUB_LENGTH / Math.hypot(x1 - x0, y1 - y0));
    const [dx, dy] = [part * (x1 - x0), part * (y1 - y0)];
    return { index, tail: [x0, y0, x0 + dx, y0 + dy], head: [x1 - dx, y1 - dy, x1, y1] };
  });
}

/** The denser the messages, the fainter their arrows: they must not hide the spans. */
export function paintArrows(context: CanvasRenderingContext2D, scene: Scene, arrows: Arrows): void {
  const drawn = drawnArrows(scene, arrows);
  const segments = drawn.map(({ head }) => head);
  const inSight = segments.length * arrows.oneIn;
  context.strokeStyle = context.fillStyle = scene.palette.text;
  context.lineWidth = 1;
  context.globalAlpha = Math.max(0.14, Math.min(0.8, 5.5 / Math.sqrt(inSight)));
  paintSegments(
    context,
    drawn.map(({ tail }) => tail).filter((tail) => tail !== undefined),
    0,
  );
  paintSegments(context, segments, arrows.oneIn === 1 && scene.layout.laneRowHeight >= 6 ? 5 : 0);
  context.globalAlpha = 1;
}

export function paintChosenArrows(context: CanvasRenderingContext2D, scene: Scene, messages: MessageRef[]): void {
  const segments = messages.map((message) => segmentOf(scene, message)).filter((segment) => segment !== undefined);
  context.strokeStyle = scene.palette.surface;
  context.lineWidth = 3.5;
  paintSegments(context, segments, 0);
  context.strokeStyle = context.fillStyle = scene.palette.text;
  context.lineWidth = 1.75;
  paintSegments(context, segments, 8);
}
