import { area, range, rgb } from 'd3';
import type { Fold, TraceInfo } from '../../../engine/api';
import { NONE } from '../../../model/trace';
import { bitmapOf } from '../../charts/Canvas';
import type { Frame } from '../../charts/Plot';
import { fitName } from '../../charts/text';
import { categoryColour, inkOn, type Palette } from '../../theme/colours';
import { inset } from '../../timeline/layout';

/** Below this, a stack of shares is too thin to read, and rows are blended. */
export const LOWEST_STACKED_ROW = 5;
const LOWEST_LABELLED_ROW = 12;
const LEAST_AGREEMENT_LABELLED = 0.6;

export const shareAt = ({ shares, columns, categories }: Fold, row: number, column: number, entry: number): number =>
  shares[(row * columns + column) * categories.length + entry];

/** Each lane is a stack of shares: an edge is upright where all iterations agree, and leans as far as they differ. */
export function paintStacked(
  context: CanvasRenderingContext2D,
  fold: Fold,
  { width, height }: Frame,
  palette: Palette,
): void {
  const { rows, columns, categories } = fold;
  const points = range(-1, columns + 1);
  const columnOf = (point: number) => Math.max(0, Math.min(columns - 1, point));
  rows.forEach((_, row) => {
    const [top, tall] = inset((row * height) / rows.length, height / rows.length);
    const levels = range(columns).map((column) =>
      categories.reduce((sum, _, entry) => sum + shareAt(fold, row, column, entry), 0),
    );
    context.save();
    context.beginPath();
    context.roundRect(0, top, width, tall, Math.min(3, tall / 5));
    context.clip();
    context.fillStyle = palette.trough;
    context.fill();
    // From the top layer down, each filled to the floor, so that no seam shows between two layers.
    for (let entry = categories.length - 1; entry >= 0; entry--) {
      const level = (point: number) =>
        shareAt(fold, row, columnOf(point), entry) > 0 || isBeside(fold, row, columnOf(point), entry)
          ? levels[columnOf(point)]
          : 0;
      context.beginPath();
      area<number>(
        (point) => ((point + 0.5) * width) / columns,
        top + tall + 1,
        (point) => top + tall * (1 - level(point)),
      ).context(context)(points);
      context.fillStyle = palette.categories[categories[entry]];
      context.fill();
      for (let column = 0; column < columns; column++) levels[column] -= shareAt(fold, row, column, entry);
    }
    context.restore();
  });
}

const isBeside = (fold: Fold, row: number, column: number, entry: number): boolean =>
  (column > 0 && shareAt(fold, row, column - 1, entry) > 0) ||
  (column + 1 < fold.columns && shareAt(fold, row, column + 1, entry) > 0);

/** All iterations as one long exposure: sharp where they agree, and blurred where they differ. */
export function paintBlended(
  context: CanvasRenderingContext2D,
  fold: Fold,
  { width, height }: Frame,
  palette: Palette,
): void {
  const { rows, columns, categories } = fold;
  const colours = categories.map((category) => rgb(palette.categories[category]));
  const picture = bitmapOf(columns, rows.length, (pixels) => {
    for (let cell = 0; cell < pixels.length; cell++) {
      let [red, green, blue, all] = [0, 0, 0, 0];
      colours.forEach(({ r, g, b }, entry) => {
        // Squares, since light adds up linearly and screen values are roughly its root.
        const share = fold.shares[cell * categories.length + entry];
        [red, green, blue, all] = [red + share * r * r, green + share * g * g, blue + share * b * b, all + share];
      });
      const channel = (sum: number) => Math.round(Math.sqrt(sum / all));
      if (all > 0)
        pixels[cell] =
          (Math.round(255 * Math.min(1, all)) << 24) | (channel(blue) << 16) | (channel(green) << 8) | channel(red);
    }
  });
  if (height / rows.length < LOWEST_STACKED_ROW) {
    context.drawImage(picture, 0, 0, width, height);
    return;
  }
  rows.forEach((_, row) => {
    const [top, tall] = inset((row * height) / rows.length, height / rows.length);
    context.drawImage(picture, 0, row + 0.5, columns, 0.001, 0, top, width, tall);
  });
}

/** Names the stretches in which most iterations are in the same call. */
export function paintFoldLabels(
  context: CanvasRenderingContext2D,
  fold: Fold,
  { width, height }: Frame,
  palette: Palette,
  info: TraceInfo,
): void {
  const { rows, columns, typicalName, agreement } = fold;
  if (height / rows.length < LOWEST_LABELLED_ROW) return;
  const nameAt = (cell: number) => (agreement[cell] >= LEAST_AGREEMENT_LABELLED ? typicalName[cell] : NONE);
  rows.forEach((_, row) => {
    const [top, tall] = inset((row * height) / rows.length, height / rows.length);
    for (let first = 0, end = 1; first < columns; first = end++) {
      const name = nameAt(row * columns + first);
      while (end < columns && nameAt(row * columns + end) === name) end++;
      const text = name !== NONE && fitName(context, info.names[name].text, ((end - first) * width) / columns - 8);
      if (!text) continue;
      const { category } = info.names[name];
      context.fillStyle = category === 'idle' ? palette.muted : inkOn(categoryColour(palette, category));
      context.textAlign = 'center';
      context.fillText(text, Math.round(((first + end) * width) / columns / 2), Math.round(top + tall / 2) + 0.5);
    }
  });
}
