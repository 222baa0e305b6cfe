import { cellCategory, cellCoverage, cellName, MATCHING_EVENT, SOLID, STARTS } from '../../engine/api';
import { NONE } from '../../model/trace';
import { bitmapOf } from '../charts/Canvas';
import { pixelRatio } from '../charts/magnification';
import { fitName, textWidth } from '../charts/text';
import { shownText } from '../state/lens';
import { colourOfName, FONT, hasOwnColour, inkOn, pixelOf } from '../theme/colours';
import type { Fetched } from './fetched';
import { type Band, inset, LOWEST_APART } from './layout';
import { cellPlaces, type Scene } from './scene';

/** By a cell's coverage. Even the least is plain to see. */
const ALPHAS = [0x70, 0x9c, 0xcc, 0xff];
const DIMMED_ALPHA = 0x30;
const NARROWEST_RUN_CELLS = 9;
const LOWEST_SEPARATED = 5;
const LOWEST_LABELLED = 11;
const NARROWEST_LABELLED = 26;
/** Most of a system is idle or blocked, and need not say so in every gap. */
const NARROWEST_LABELLED_QUIET = 120;
const LABEL_FONT = `11px ${FONT}`;

/** The fetched cells in their colours, a pixel each. A frame only stretches them. */
export class SpanPicture {
  private readonly picture: OffscreenCanvas;
  /** By strip: first cell, end cell and name of each stretch that one span covers. */
  private readonly runs: (number[] | undefined)[] = [];

  constructor(
    readonly fetched: Fetched,
    readonly look: Pick<Scene, 'info' | 'palette' | 'colourBy' | 'highlight' | 'lens'>,
  ) {
    const { cells, marks } = fetched.viewport;
    const { info, palette, colourBy, highlight } = look;
    const categoryPixels = palette.categories.map(pixelOf);
    const namePixels = new Map<number, number>();
    const pixelOfCell = (cell: number): number => {
      if (cell === 0) return 0;
      const name = cellName(cell);
      const isOwn = hasOwnColour(info, colourBy, name);
      if (isOwn && !namePixels.has(name)) namePixels.set(name, pixelOf(colourOfName(info, palette, 'name', name)));
      const colour = isOwn ? (namePixels.get(name) as number) : categoryPixels[cellCategory(cell)];
      const alpha = highlight === NONE || highlight === name ? ALPHAS[cellCoverage(cell)] : DIMMED_ALPHA;
      return (colour & 0xffffff) | (alpha << 24);
    };
    this.picture = bitmapOf(fetched.cellCount, fetched.strips.size, (pixels) => {
      fillPixels(cells, pixels, pixelOfCell);
      if (marks) dimUnmarked(marks, pixels, pixelOf(palette.text));
    });
  }

  /** Paints the scene's band number `at`, and with it the thin ones that follow. Returns how many it painted. */
  paint(context: CanvasRenderingContext2D, scene: Scene, at: number): number {
    const band = scene.bands[at];
    const strip = this.fetched.strips.get(band.id);
    if (strip === undefined) return 1;
    // A saved figure keeps its bands apart, since overlays change them one by one.
    const count =
      band.height < LOWEST_APART && context instanceof CanvasRenderingContext2D
        ? this.countAlike(scene.bands, at, strip)
        : 1;
    const [top] = inset(band.top, band.height);
    const [lastTop, lastHeight] = inset(scene.bands[at + count - 1].top, band.height);
    const height = lastTop + lastHeight - top;
    const placeOf = cellPlaces(scene, this.fetched);
    const cellWidth = (placeOf(this.fetched.cellCount) - placeOf(0)) / this.fetched.cellCount;
    const first = Math.max(0, Math.floor(-placeOf(0) / cellWidth));
    const end = Math.min(this.fetched.cellCount, Math.ceil((scene.width - placeOf(0)) / cellWidth));
    if (end <= first) return count;
    context.drawImage(
      this.picture,
      first,
      strip,
      end - first,
      count,
      placeOf(first),
      top,
      (end - first) * cellWidth,
      height,
    );
    if (count === 1 && height >= LOWEST_SEPARATED) this.paintRuns(context, scene, strip, top, height);
    return count;
  }

  /** How many bands from `at` on are of one height, and lie in the picture as they do on the screen. */
  private countAlike(bands: Band[], at: number, strip: number): number {
    const { height, row } = bands[at];
    const isAlike = (band: Band | undefined, count: number) =>
      band?.row.isPinned === row.isPinned &&
      this.fetched.strips.get(band.id) === strip + count &&
      Math.abs(band.height - height) < 1e-6;
    let count = 1;
    while (isAlike(bands[at + count], count)) count++;
    return count;
  }

  private paintRuns(context: CanvasRenderingContext2D, scene: Scene, strip: number, top: number, height: number): void {
    const { info, palette, colourBy, highlight, width } = scene;
    const placeOf = cellPlaces(scene, this.fetched);
    const { cellCount, viewport } = this.fetched;
    this.runs[strip] ??= findRuns(viewport.cells.subarray(strip * cellCount, (strip + 1) * cellCount));
    const runs = this.runs[strip];
    const hairline = 1 / pixelRatio();
    context.fillStyle = palette.surface;
    context.globalAlpha = 0.55;
    for (let i = 0; i < runs.length; i += 3) {
      const left = placeOf(runs[i]);
      if (runs[i] > 0 && left > 0 && left < width)
        context.fillRect(Math.round(left / hairline - 1) * hairline, top, hairline, height);
    }
    context.globalAlpha = 1;
    if (height < LOWEST_LABELLED) return;
    let ink = '';
    for (let i = 0; i < runs.length; i += 3) {
      const left = Math.max(0, placeOf(runs[i]));
      const room = Math.min(width, placeOf(runs[i + 1])) - left;
      const name = runs[i + 2];
      const [whole, { category, lane }] = [shownText(info, name), info.names[name]];
      const isQuiet = category === 'idle' || category === 'blocked';
      const hasRoom = room >= (isQuiet ? NARROWEST_LABELLED_QUIET : NARROWEST_LABELLED);
      // A context that holds an SPE for a moment is still told by its number.
      const short = info.cell && lane !== undefined && `${info.lanes[lane].id}`;
      const isTight = short && textWidth(context, whole, LABEL_FONT) > room - 7;
      const text = isTight
        ? fitName(context, short, room - 5, LABEL_FONT)
        : hasRoom && fitName(context, whole, room - 7, LABEL_FONT);
      if (!text) continue;
      const isFaint =
        (highlight !== NONE && highlight !== name) || isQuiet || viewport.marks?.[strip * cellCount + runs[i]] === 0;
      const wanted = isFaint ? palette.muted : inkOn(colourOfName(info, palette, colourBy, name));
      if (wanted !== ink) context.fillStyle = ink = wanted;
      context.fillText(text, Math.round(left + 4), Math.round(top + height / 2) + 0.5);
    }
  }
}

const RECENT_BITS = 10;

function fillPixels(cells: Uint32Array, pixels: Uint32Array, pixelOfCell: (cell: number) => number): void {
  const recentCells = new Uint32Array(1 << RECENT_BITS);
  const recentPixels = new Uint32Array(1 << RECENT_BITS);
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    const slot = Math.imul(cell, 0x9e3779b1) >>> (32 - RECENT_BITS);
    if (recentCells[slot] !== cell) {
      recentCells[slot] = cell;
      recentPixels[slot] = pixelOfCell(cell);
    }
    pixels[i] = recentPixels[slot];
  }
}

function dimUnmarked(marks: Uint8Array, pixels: Uint32Array, eventPixel: number): void {
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] === MATCHING_EVENT) pixels[i] = eventPixel;
    else if (marks[i] === 0 && pixels[i] !== 0) pixels[i] = (pixels[i] & 0xffffff) | (DIMMED_ALPHA << 24);
  }
}

function findRuns(cells: Uint32Array): number[] {
  const runs: number[] = [];
  for (let first = 0, end = 1; first < cells.length; first = end++) {
    if ((cells[first] & SOLID) === 0) continue;
    const rest = cells[first] & ~STARTS;
    while (end < cells.length && cells[end] === rest) end++;
    if (end - first >= NARROWEST_RUN_CELLS) runs.push(first, end, cellName(rest));
  }
  return runs;
}
