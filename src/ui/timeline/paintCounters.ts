import { type CounterCells, MATCHING_EVENT } from '../../engine/api';
import { formatQuantity } from '../../model/quantities';
import { NONE } from '../../model/trace';
import { textWidth } from '../charts/text';
import { counterChoices } from '../state/lookups';
import type { Fetched } from './fetched';
import { type Band, inset } from './layout';
import { cellPlaces, type Scene } from './scene';

export type CounterScales = Map<number, { low: number; high: number }>;

/** One scale for each counter over all its lanes, so that ranks can be compared. */
export function counterScales(fetched: Fetched, bands: Band[]): CounterScales {
  const scales: CounterScales = new Map();
  for (const { id, row } of bands) {
    const mean = row.counter === NONE ? undefined : fetched.counters.get(id)?.mean;
    if (!mean) continue;
    const scale = scales.get(row.counter) ?? { low: 0, high: 0 };
    for (let cell = 0; cell < mean.length; cell++) {
      if (mean[cell] > scale.high) scale.high = mean[cell];
      if (mean[cell] < scale.low) scale.low = mean[cell];
    }
    scales.set(row.counter, scale);
  }
  return scales;
}

/** Fills between two step curves, one rectangle for each stretch in which both stay on the same pixels. */
function fillBetween(
  context: CanvasRenderingContext2D,
  placeOf: (cell: number) => number,
  width: number,
  cells: number,
  upper: (cell: number) => number,
  lower: (cell: number) => number,
): void {
  for (let first = 0, end = 1; first < cells; first = end++) {
    const [top, bottom] = [upper(first), lower(first)];
    if (Number.isNaN(top)) continue;
    while (end < cells && upper(end) === top && lower(end) === bottom) end++;
    const [left, right] = [Math.max(0, Math.round(placeOf(first))), Math.min(width, Math.round(placeOf(end)))];
    if (right > left) context.fillRect(left, top, right - left, bottom - top);
  }
}

/** The mean in each pixel is solid, over a faint band up to the highest value in it. */
export function paintCounter(
  context: CanvasRenderingContext2D,
  scene: Scene,
  fetched: Fetched,
  band: Band,
  cells: CounterCells,
  scales: CounterScales,
): void {
  const { palette, width, info } = scene;
  const [top, height] = inset(band.top, band.height);
  const { low, high } = scales.get(band.row.counter) ?? { low: 0, high: 0 };
  const y = (value: number) =>
    top + Math.round(height * (1 - Math.max(0, Math.min(1, (value - low) / (high - low || 1)))));
  const placeOf = cellPlaces(scene, fetched);
  const { mean, max } = cells;
  context.fillStyle = palette.accent;
  context.globalAlpha = 0.14;
  fillBetween(
    context,
    placeOf,
    width,
    mean.length,
    (cell) => y(max[cell]),
    (cell) => y(mean[cell]),
  );
  context.globalAlpha = 0.5;
  fillBetween(
    context,
    placeOf,
    width,
    mean.length,
    (cell) => Math.min(y(mean[cell]), top + height - 1),
    () => y(0),
  );
  context.globalAlpha = 1;
  if (height < 14) return;
  const { name, unit } = counterChoices(info).find(({ counter }) => counter === band.row.counter) ?? {};
  const text =
    `${band.row.kind === 'lane' ? `${name}, up to ` : ''}${formatQuantity(high)}${unit?.startsWith('/') ? '' : ' '}${unit}`.trim();
  context.fillStyle = palette.surface;
  context.globalAlpha = 0.8;
  context.fillRect(0, top, textWidth(context, text) + 8, 13);
  context.globalAlpha = 1;
  context.fillStyle = palette.muted;
  context.fillText(text, 4, top + 7);
}

export function paintEvents(
  context: CanvasRenderingContext2D,
  scene: Scene,
  fetched: Fetched,
  band: Band,
  cells: Uint8Array,
): void {
  const placeOf = cellPlaces(scene, fetched);
  const paint = (kind: number, colour: string) => {
    context.fillStyle = colour;
    for (let cell = cells.indexOf(kind); cell >= 0; cell = cells.indexOf(kind, cell + 1)) {
      const x = Math.round(placeOf(cell));
      if (x >= -1 && x <= scene.width + 1)
        context.fillRect(Math.max(0, Math.min(scene.width - 2, x - 1)), band.top + 3, 2, band.height - 5);
    }
  };
  paint(1, fetched.lens.found ? scene.palette.rule : scene.palette.muted);
  paint(MATCHING_EVENT, scene.palette.text);
}
