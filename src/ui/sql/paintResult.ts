import type { TraceInfo } from '../../engine/api';
import { formatQuantity } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { fitName, textWidth } from '../charts/text';
import { perTrace } from '../state/store';
import { inkOn, type Palette } from '../theme/colours';
import type { Mark, MarkRow, ResultLane } from './laneRows';

const ROW_HEIGHT = 17;
const VALUES_HEIGHT = 36;
const NARROWEST_LABELLED = 24;

export const heightOf = ({ rows, values }: ResultLane): number => (values ? VALUES_HEIGHT : rows.length * ROW_HEIGHT);

const nameOfText = perTrace(({ names }) => new Map(names.map(({ text }, name) => [text, name])));

export interface Drawn {
  info: TraceInfo;
  palette: Palette;
  nameColour(name: number): string;
  window: TimeRange;
  width: number;
}

function marksIn({ marks, startNs, reachNs }: MarkRow, range: TimeRange): Mark[] {
  return marks
    .slice(firstAtLeast(reachNs, range.startNs), firstAbove(startNs, range.endNs))
    .filter(({ endNs }) => endNs >= range.startNs);
}

/** Within a pixel or two of the point. */
export function markAt(lane: ResultLane, { window, width }: Drawn, x: number, y: number): Mark | undefined {
  const pixelNs = (window.endNs - window.startNs) / width;
  const row = lane.rows[Math.min(lane.rows.length - 1, Math.max(0, Math.floor(y / ROW_HEIGHT)))];
  const ns = window.startNs + x * pixelNs;
  const near = (slackNs: number) => marksIn(row, { startNs: ns - slackNs, endNs: ns + slackNs }).at(-1);
  return near(0) ?? near(2 * pixelNs);
}

export function paintResult(context: CanvasRenderingContext2D, lane: ResultLane, drawn: Drawn): void {
  const { info, palette, nameColour, window, width } = drawn;
  const { values } = lane;
  const x = (ns: number) =>
    Math.round(Math.max(-1, Math.min(width, ((ns - window.startNs) / (window.endNs - window.startNs)) * width)));
  const y = (value: number) =>
    values ? Math.round((VALUES_HEIGHT - 2) * ((values.high - value) / (values.high - values.low || 1))) : 0;
  context.fillStyle = palette.trough;
  context.fillRect(0, 0, width, heightOf(lane) - 2);
  lane.rows.forEach((row, place) => {
    // What is already painted is not painted again, so the rectangles follow the pixels.
    let [paintedTo, paintedSize] = [-2, 0];
    for (const { startNs, endNs, label, value = 0 } of marksIn(row, window)) {
      const left = x(startNs);
      const right = Math.max(left + 1, x(endNs));
      if (right <= paintedTo && Math.abs(value) <= paintedSize) continue;
      [paintedTo, paintedSize] = [right, Math.abs(value)];
      const name = label === undefined ? undefined : nameOfText(info).get(label);
      const colour = name === undefined ? palette.accent : nameColour(name);
      const length = right - left - (right - left > 4 ? 1 : 0);
      context.fillStyle = colour;
      if (values) {
        context.fillRect(left, Math.min(y(value), y(0) - 1), length, Math.max(1, Math.abs(y(value) - y(0))));
        continue;
      }
      context.fillRect(left, place * ROW_HEIGHT, length, ROW_HEIGHT - 2);
      if (!label || length < NARROWEST_LABELLED) continue;
      context.fillStyle = inkOn(colour);
      context.fillText(fitName(context, label, length - 8), left + 4, place * ROW_HEIGHT + ROW_HEIGHT / 2 - 0.5);
    }
  });
  if (!values) return;
  const scale = `${formatQuantity(values.low)} to ${formatQuantity(values.high)}`;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, textWidth(context, scale) + 8, 13);
  context.fillStyle = palette.muted;
  context.fillText(scale, 4, 7);
}
