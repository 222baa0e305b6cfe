/** Marks each run on the timeline: its two context switches, and how far its clock may be off. */
import type { TraceInfo } from '../../../engine/api';
import type { CellRun } from '../../../model/cell';
import { firstAbove, firstAtLeast } from '../../../model/search';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { runsByLane } from '../../state/cellRuns';
import { FONT } from '../../theme/colours';
import { inset } from '../../timeline/layout';
import type { Scene } from '../../timeline/scene';

const LOWEST_MARKED_ROW = 6;
/** Marks on narrower runs would hide them. */
const NARROWEST_MARKED = 5;
const NARROWEST_WITH_BAR = 36;
const NARROWEST_WITH_TEXT = 320;
const SHORTEST_BAR = 5;

/** The width of a run's bounds; NaN if one of them is missing. */
export const uncertaintyNs = ({ cell }: TraceInfo, { loTicks = Number.NaN, hiTicks = Number.NaN }: CellRun): number =>
  ((hiTicks - loTicks) * 1e9) / (cell?.timebaseHz ?? Number.NaN);

/** Records are drawn in the middle of their bounds. */
export const plusMinus = (widthNs: number): string => `±${formatDuration(widthNs / 2)}`;

function paintSwitch(context: CanvasRenderingContext2D, x: number, top: number, height: number, inward: 1 | -1): void {
  context.fillRect(inward > 0 ? x : x - 1, top, 1, height);
  context.beginPath();
  context.moveTo(x, top);
  context.lineTo(x + 4 * inward, top);
  context.lineTo(x, top + 4);
  context.fill();
}

/** An error bar to scale, at the end of what is in sight of the run: all its records are off by the same amount. */
function paintUncertainty(
  context: CanvasRenderingContext2D,
  { x, palette }: Scene,
  widthNs: number,
  [left, top, right, height]: number[],
): void {
  const room = right - left;
  const length = Math.round(Math.min(room - 10, Math.max(SHORTEST_BAR, x(widthNs) - x(0))));
  const [end, middle] = [right - 6, Math.round(top + height / 2)];
  if (height >= 11 && room - length >= NARROWEST_WITH_TEXT) {
    const text = plusMinus(widthNs);
    const start = end - length - context.measureText(text).width - 4;
    context.fillStyle = palette.surface;
    context.globalAlpha = 0.88;
    context.beginPath();
    context.roundRect(start - 3, middle - 5.5, end - start + 6, 11, 3);
    context.fill();
    context.globalAlpha = 1;
    context.fillStyle = palette.text;
    context.fillText(text, start, middle + 0.5);
  }
  context.fillRect(end - length, middle - 0.5, length, 1);
  for (const cap of [end - length, end - 1]) context.fillRect(cap, middle - 2.5, 1, 5);
}

/** Costs a search for each mark, however many runs share its pixels. */
export function paintRuns(context: CanvasRenderingContext2D, scene: Scene): void {
  const { info, bands, layout, window, width, palette, x } = scene;
  const nsPerPixel = (window.endNs - window.startNs) / width;
  context.save();
  context.font = `9.5px ${FONT}`;
  context.fillStyle = palette.text;
  for (const band of bands) {
    const own = band.row.kind === 'lane' && band.lanes.length === 1 && runsByLane(info).get(band.lanes[0] ?? NONE);
    const [top, height] = inset(band.top, band.height);
    if (
      !own ||
      height < LOWEST_MARKED_ROW ||
      (!band.row.isPinned && layout.pinnedCount > 0 && top < layout.pinnedHeight)
    )
      continue;
    const { runs, startNs, endNs } = own;
    for (let i = firstAtLeast(endNs, window.startNs); startNs[i] <= window.endNs; ) {
      const [from, to] = [Math.round(x(startNs[i])), Math.round(x(endNs[i]))];
      const [left, right] = [Math.max(0, from), Math.min(width, to)];
      if (to - from >= NARROWEST_MARKED) {
        // The edge of a cut is no switch.
        if (from >= 0 && !(info.cutOf && startNs[i] <= 0)) paintSwitch(context, from, top, height, 1);
        if (to <= width && !(info.cutOf && endNs[i] >= info.durationNs)) paintSwitch(context, to, top, height, -1);
      }
      const widthNs = uncertaintyNs(info, runs[i]);
      if (widthNs >= 0 && right - left >= NARROWEST_WITH_BAR)
        paintUncertainty(context, scene, widthNs, [left, top, right, height]);
      i = Math.max(i + 1, firstAbove(startNs, startNs[i] + nsPerPixel, i) - 1);
    }
  }
  context.restore();
}
