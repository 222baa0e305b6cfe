/** Covers the lanes outside an excerpt's range, where the few spans of its margin would be taken for all there was. */
import { OVER_ARROWS, type Overlay } from '../timeline/overlays';
import type { Scene } from '../timeline/scene';

export const NOT_INCLUDED = 'Not in this excerpt';

const HATCH_SPACING = 9;
const LABEL_PADDING = 8;

function cover(context: CanvasRenderingContext2D, scene: Scene, left: number, right: number): void {
  const { palette, layout } = scene;
  const [width, height] = [right - left, Math.min(scene.height, layout.height)];
  if (width < 0.5) return;
  context.save();
  context.beginPath();
  context.rect(left, 0, width, height);
  context.clip();
  context.fillStyle = palette.trough;
  context.fill();
  context.beginPath();
  for (let x = 0; x < right + height; x += HATCH_SPACING) {
    context.moveTo(x - height, height);
    context.lineTo(x, 0);
  }
  context.strokeStyle = palette.rule;
  context.lineWidth = 1.25;
  context.stroke();
  const labelWidth = context.measureText(NOT_INCLUDED).width + 2 * LABEL_PADDING;
  if (labelWidth < width) {
    context.fillRect(left + (width - labelWidth) / 2, height / 2 - 11, labelWidth, 22);
    context.fillStyle = palette.muted;
    context.textAlign = 'center';
    context.fillText(NOT_INCLUDED, left + width / 2, height / 2);
  }
  context.restore();
}

export const VEIL: Overlay = {
  level: 10 * OVER_ARROWS,
  paint(context, scene) {
    const { info, x, width } = scene;
    if (!info.excerpt) return;
    cover(context, scene, 0, Math.min(width, x(info.excerpt.startNs)));
    cover(context, scene, Math.max(0, x(info.excerpt.endNs)), width);
  },
};
