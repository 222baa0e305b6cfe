/**
 * Hatches the stretches in which a lane's records are missing. They may have been of any thread of its host, so the
 * threads' lanes are hatched there too, faintly.
 */
import { pushTo } from '../../model/lists';
import { firstAbove, firstAtLeast } from '../../model/search';
import { isSystemThread, type Loss } from '../../model/system';
import { NONE } from '../../model/trace';
import { perTrace } from '../state/store';
import { inset, rowHeight, rowTop } from './layout';
import type { Scene } from './scene';

/** Even a loss of no length is this wide and this high. */
const LEAST_SIZE = 3;
const HATCH_SPACING = 6;
const DOUBT_ALPHA = 0.35;

/** Those that overlap are joined, so that both columns ascend. */
interface Stretches {
  startNs: number[];
  endNs: number[];
}

type Band = [top: number, height: number];

function joinBy(losses: Loss[], keyOf: (lane: number) => number): Map<number, Stretches> {
  const joined = new Map<number, Stretches>();
  for (const { lane, startNs, endNs } of losses) {
    const own = joined.get(keyOf(lane)) ?? { startNs: [], endNs: [] };
    joined.set(keyOf(lane), own);
    const last = own.endNs.length - 1;
    if (startNs <= own.endNs[last]) own.endNs[last] = Math.max(own.endNs[last], endNs);
    else {
      own.startNs.push(startNs);
      own.endNs.push(endNs);
    }
  }
  return joined;
}

const joinedLosses = perTrace(({ losses = [], lanes }) => ({
  byLane: joinBy(losses, (lane) => lane),
  byHost: joinBy(losses, (lane) => lanes[lane].clock),
}));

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
  const alpha = context.globalAlpha;
  context.globalAlpha = 0.4 * alpha;
  context.fillRect(...box);
  context.globalAlpha = alpha;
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
function hatchAll(context: CanvasRenderingContext2D, scene: Scene, { startNs, endNs }: Stretches, band: Band): void {
  const { window, width, x } = scene;
  const nsPerPixel = (window.endNs - window.startNs) / width;
  for (let i = firstAtLeast(endNs, window.startNs); startNs[i] <= window.endNs; ) {
    const left = Math.max(-1, Math.min(width - LEAST_SIZE, Math.floor(x(startNs[i]))));
    i = firstAbove(startNs, Math.max(endNs[i], startNs[i] + LEAST_SIZE * nsPerPixel), i);
    const right = Math.max(left + LEAST_SIZE, Math.min(width + 1, Math.ceil(x(endNs[i - 1]))));
    hatch(context, scene, [left, band[0], right - left, Math.max(LEAST_SIZE, band[1])]);
  }
}

/** Undefined for a lane that is out of sight. */
function bandOf(scene: Scene, lane: number): Band | undefined {
  const { layout } = scene;
  const row = layout.rowOfLane[lane];
  if (row === NONE) return undefined;
  const [top, height] = [rowTop(scene, row), rowHeight(layout, row)];
  const isCovered = row >= layout.pinnedCount && layout.pinnedCount > 0 && top < layout.pinnedHeight - 1;
  return isCovered || top > scene.height || top + height < 0 ? undefined : [top, height];
}

/** By host. Rows that touch are one band, so that a thousand thin ones cost no more than one. */
function threadBands(scene: Scene): Map<number, Band[]> {
  const bands = new Map<number, Band[]>();
  scene.info.lanes.forEach((own, lane) => {
    const band = isSystemThread(own) && bandOf(scene, lane);
    if (!band) return;
    const last = bands.get(own.clock)?.at(-1);
    if (last && band[0] >= last[0] && band[0] <= last[0] + last[1] + 1)
      last[1] = Math.max(last[1], band[0] + band[1] - last[0]);
    else pushTo(bands, own.clock, band);
  });
  return bands;
}

export function paintLosses(context: CanvasRenderingContext2D, scene: Scene): void {
  const { byLane, byHost } = joinedLosses(scene.info);
  if (byLane.size === 0) return;
  context.globalAlpha = DOUBT_ALPHA;
  for (const [host, bands] of threadBands(scene)) {
    const stretches = byHost.get(host);
    if (stretches) for (const band of bands) hatchAll(context, scene, stretches, band);
  }
  context.globalAlpha = 1;
  for (const [lane, stretches] of byLane) {
    const band = bandOf(scene, lane);
    if (band) hatchAll(context, scene, stretches, inset(...band));
  }
}
