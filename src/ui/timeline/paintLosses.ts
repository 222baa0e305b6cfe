/** Hatches the stretches in which a lane's records are missing. */
import { firstAbove, firstAtLeast } from '../../model/search';
import { NONE } from '../../model/trace';
import { perTrace } from '../state/store';
import { inset, rowHeight, rowTop } from './layout';
import type { Scene } from './scene';

/** Even a loss of no length is this wide and this high. */
const LEAST_SIZE = 3;
const HATCH_SPACING = 6;

/** By lane, with those that overlap joined, so that both columns ascend. */
const lossesByLane = perTrace(({ losses = [] }) => {
  const byLane = new Map<number, { startNs: number[]; endNs: number[] }>();
  for (const { lane, startNs, endNs } of losses) {
    const own = byLane.get(lane) ?? { startNs: [], endNs: [] };
    byLane.set(lane, own);
    const last = own.endNs.length - 1;
    if (startNs <= own.endNs[last]) own.endNs[last] = Math.max(own.endNs[last], endNs);
    else {
      own.startNs.push(startNs);
      own.endNs.push(endNs);
    }
  }
  return byLane;
});

function hatch(context: CanvasRenderingContext2D, { palette }: Scene, box: [number, number, number, number]): void {
  const [left, top, width, height] = box;
  context.fillStyle = context.strokeStyle = palette.warning;
  if (width <= HATCH_SPACING) {
    context.fillRect(...box);
    return;
  }
  context.fillRect(left, top, 1, height);
  context.fillRect(left + width - 1, top, 1, height);
  context.save();
  context.beginPath();
  context.rect(left + 1, top, width - 2, height);
  context.clip();
  context.fillStyle = palette.surface;
  context.globalAlpha = 0.4;
  context.fillRect(...box);
  context.globalAlpha = 1;
  context.beginPath();
  for (let x = left - height; x < left + width; x += HATCH_SPACING) {
    context.moveTo(x, top + height);
    context.lineTo(x + height, top);
  }
  context.lineWidth = 1.25;
  context.stroke();
  context.restore();
}

/** Costs a search for each mark, however many losses share its pixels. */
export function paintLosses(context: CanvasRenderingContext2D, scene: Scene): void {
  const { info, layout, window, width, x } = scene;
  const nsPerPixel = (window.endNs - window.startNs) / width;
  for (const [lane, { startNs, endNs }] of lossesByLane(info)) {
    const row = layout.rowOfLane[lane];
    if (row === NONE) continue;
    const [top, height] = inset(rowTop(scene, row), rowHeight(layout, row));
    if (top > scene.height || top + height < 0) continue;
    if (row >= layout.pinnedCount && layout.pinnedCount > 0 && top < layout.pinnedHeight - 1) continue;
    for (let i = firstAtLeast(endNs, window.startNs); startNs[i] <= window.endNs; ) {
      const left = Math.max(-1, Math.min(width - LEAST_SIZE, Math.floor(x(startNs[i]))));
      i = firstAbove(startNs, Math.max(endNs[i], startNs[i] + LEAST_SIZE * nsPerPixel), i);
      const right = Math.max(left + LEAST_SIZE, Math.min(width + 1, Math.ceil(x(endNs[i - 1]))));
      hatch(context, scene, [left, top, right - left, Math.max(LEAST_SIZE, height)]);
    }
  }
}
