import { area, type CurveFactory, curveLinear, line } from 'd3';
import { pixelRatio } from './magnification';
import type { Frame } from './Plot';

type Point = [x: number, y: number];

/** A line through points in the data's coordinates, with a faint fill down to `baseline`. */
export function drawCurve(
  context: CanvasRenderingContext2D,
  { x, y }: Frame,
  points: Point[],
  colour: string,
  baseline: number,
  curve: CurveFactory = curveLinear,
): void {
  const across = ([value]: Point) => x(value);
  const down = ([, value]: Point) => y(value);
  context.save();
  context.beginPath();
  area(across, y(baseline), down).curve(curve).context(context)(points);
  Object.assign(context, {
    fillStyle: colour,
    strokeStyle: colour,
    globalAlpha: 0.13,
    lineWidth: 1.25,
    lineJoin: 'round',
  });
  context.fill();
  context.beginPath();
  line(across, down).curve(curve).context(context)(points);
  context.globalAlpha = 1;
  context.stroke();
  context.restore();
}

/** Draws a picture across `x0` to `x1`, cut to the canvas first. */
export function drawStretched(
  context: CanvasRenderingContext2D,
  picture: OffscreenCanvas,
  [x0, x1]: [number, number],
  { width, height }: { width: number; height: number },
): void {
  // A canvas loses precision far outside itself, and a deep zoom puts the ends there.
  const [left, right] = [Math.max(0, x0), Math.min(width, x1)];
  const columnsPerPixel = picture.width / (x1 - x0);
  if (right <= left) return;
  const columns = Math.max(1e-3, (right - left) * columnsPerPixel);
  context.drawImage(picture, (left - x0) * columnsPerPixel, 0, columns, picture.height, left, 0, right - left, height);
}

/** Fills the canvas with a picture of cells: averaged where they are smaller than a pixel, and sharp where larger. */
export function drawCells(context: CanvasRenderingContext2D, picture: OffscreenCanvas, { width, height }: Frame): void {
  const fitting = (cells: number, length: number) => Math.max(1, Math.min(cells, Math.round(length * pixelRatio())));
  const reduced = new OffscreenCanvas(fitting(picture.width, width), fitting(picture.height, height));
  const reducing = reduced.getContext('2d') as OffscreenCanvasRenderingContext2D;
  reducing.imageSmoothingQuality = 'high';
  reducing.drawImage(picture, 0, 0, reduced.width, reduced.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(reduced, 0, 0, width, height);
}
