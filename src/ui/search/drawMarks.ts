import type { Found } from '../../engine/api';
import type { Size } from '../charts/useSize';
import type { Palette } from '../theme/colours';

const LOWEST_MARK = 7;
const MARK_WIDTH = 2;

/** Dims the overview, and raises a mark wherever matches start: the more of them, the taller. */
export function drawMarks(
  context: CanvasRenderingContext2D,
  { bins }: Found,
  { width, height }: Size,
  palette: Palette,
): void {
  context.globalAlpha = 0.75;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, width, height);
  context.globalAlpha = 1;
  const columns = new Float64Array(Math.max(1, Math.min(bins.length, Math.floor(width / MARK_WIDTH))));
  const binsIn = new Float64Array(columns.length);
  bins.forEach((count, bin) => {
    const column = Math.floor((bin * columns.length) / bins.length);
    columns[column] += count;
    binsIn[column]++;
  });
  const rates = columns.map((count, column) => count / binsIn[column]);
  const most = Math.max(...rates);
  const step = width / columns.length;
  context.fillStyle = palette.accent;
  rates.forEach((rate, column) => {
    const tall = LOWEST_MARK + (0.6 * height - LOWEST_MARK) * (rate / most);
    const left = Math.round(column * step);
    if (rate > 0) context.fillRect(left, height - tall, Math.round((column + 1) * step) - left, tall);
  });
}
