import { bitmapOf } from './Canvas';
import type { MatrixCells, Square } from './matrixCells';

/** A block is no smaller than this many CSS pixels, so that a lone pair can be seen and pointed at. */
const LEAST_BLOCK = 1.4;
/** A scale at which the whole matrix has no more blocks a side is painted once, and then only stretched. */
const MOST_KEPT_BLOCKS = 1024;

/** Blocks have 2^shift cells a side. They lie on a fixed grid, so that panning does not make them flicker. */
export const shiftFor = (side: number, pixels: number): number =>
  Math.max(0, Math.ceil(Math.log2((side * LEAST_BLOCK) / pixels)));

/** Draws the cells of a square. `pixelOf` colours a value. */
export function matrixPainter(
  cells: MatrixCells,
  pixelOf: (value: number) => number,
): (context: CanvasRenderingContext2D, square: Square, pixels: number) => void {
  const kept = new Map<number, OffscreenCanvas>();
  const paint = (firstRow: number, firstColumn: number, count: number, shift: number) =>
    bitmapOf(count, count, (picture) => {
      const values = cells.blocks(firstRow, firstColumn, count, shift);
      for (let i = 0; i < values.length; i++) if (values[i] >= 0) picture[i] = pixelOf(values[i]);
    });
  return (context, [row, column, side], pixels) => {
    const shift = shiftFor(side, pixels);
    const block = 1 << shift;
    const all = Math.ceil(cells.size / block);
    if (all <= MOST_KEPT_BLOCKS && !kept.has(shift)) kept.set(shift, paint(0, 0, all, shift));
    const [firstRow, firstColumn] = kept.has(shift) ? [0, 0] : [row >> shift, column >> shift];
    const picture = kept.get(shift) ?? paint(firstRow, firstColumn, Math.ceil(side / block) + 1, shift);
    const scale = pixels / side;
    const length = picture.width * block * scale;
    context.imageSmoothingEnabled = false;
    context.drawImage(
      picture,
      (firstColumn * block - column) * scale,
      (firstRow * block - row) * scale,
      length,
      length,
    );
  };
}

/** Lines across and down at some rows, unless they would be closer than `leastGap` pixels on average. */
export function strokeGrid(
  context: CanvasRenderingContext2D,
  places: ArrayLike<number>,
  [row, column, side]: Square,
  pixels: number,
  leastGap: number,
): void {
  const [down, across] = [row, column].map((first) =>
    Array.from(places, (place) => ((place - first) * pixels) / side).filter((at) => at > 0.5 && at < pixels - 0.5),
  );
  if (Math.max(down.length, across.length) * leastGap > pixels) return;
  context.beginPath();
  for (const at of down) context.rect(0, Math.round(at - 0.5), pixels, 1);
  for (const at of across) context.rect(Math.round(at - 0.5), 0, 1, pixels);
  context.fill();
}
