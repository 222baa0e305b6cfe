/**
 * The level-of-detail index of one surface. Time is cut into tiles of 256 cells at every level, and a tile is stored
 * only if more than 768 spans start in it. Any other is painted from its few spans when asked for. So a row of the
 * screen costs at most a few spans a pixel however the spans are spread, and the index at most 3 bytes a span where
 * they are spread evenly.
 */
import type { Surface } from '../../model/activity';
import { type Arena, UINT32 } from '../../model/columns';
import { firstAtLeast } from '../../model/search';
import { runToEnd, type Task } from '../../model/task';
import { CellHistograms, CellPainter } from './cellPainter';
import type { CellRange } from './cells';

const TILE_CELLS = 256;
const HALF = TILE_CELLS / 2;
const MOST_SPANS_UNSTORED = 768;
/** The whole trace is at least this many cells wide on any screen. */
const FEWEST_CELLS = 64;

export interface Tiles {
  topLevel: number;
  /** By levels below the top, then by tile: where its cells are. */
  offsets: Map<number, number>[];
  cells: Uint32Array;
}

/** The same for every surface that is sparse enough to need no index. */
export const NO_TILES: Tiles = { topLevel: 0, offsets: [], cells: new Uint32Array(0) };

function isDense({ spans, stack, states }: Surface, level: number, tile: number): boolean {
  const fromNs = tile * TILE_CELLS * 2 ** level;
  const toNs = fromNs + TILE_CELLS * 2 ** level;
  let count = 0;
  for (const rows of [stack, states]) {
    for (const { first, end } of rows) {
      const from = firstAtLeast(spans.startNs, fromNs, first, end);
      count += firstAtLeast(spans.startNs, toNs, from, Math.min(end, from + MOST_SPANS_UNSTORED + 1)) - from;
      if (count > MOST_SPANS_UNSTORED) return true;
    }
  }
  return false;
}

/** Whether a range is painted quickly with no tiles at all. */
export function isSparse(surface: Surface, { level, firstCell, cellCount }: CellRange): boolean {
  for (let tile = Math.floor(firstCell / TILE_CELLS); tile * TILE_CELLS < firstCell + cellCount; tile++)
    if (isDense(surface, level, tile)) return false;
  return true;
}

/** Builds and reads the tiles of any surface of one trace. */
export class Tiler {
  private readonly painter: CellPainter;
  private readonly histogramsByDepth: CellHistograms[] = [];
  private readonly topLevel: number;
  /** Spans that all start at one instant would make tiles dense without end. */
  private readonly bottomLevel: number;

  constructor(categories: Uint8Array, durationNs: number) {
    this.painter = new CellPainter(categories);
    this.topLevel = Math.floor(Math.log2(Math.max(1, durationNs) / FEWEST_CELLS));
    this.bottomLevel = Math.max(-2, this.topLevel - 44);
  }

  build(surface: Surface, arena: Arena): Tiles {
    return runToEnd(this.building(surface, arena));
  }

  /** It yields after each tile. Cells may be read in between, but no other surface may be built. */
  *building(surface: Surface, arena: Arena): Task<Tiles> {
    const offsets: Map<number, number>[] = [];
    let count = 0;
    const choose = (depth: number, tile: number): void => {
      const level = this.topLevel - depth;
      if (level < this.bottomLevel || !isDense(surface, level, tile)) return;
      offsets[depth] ??= new Map();
      offsets[depth].set(tile, TILE_CELLS * count++);
      choose(depth + 1, 2 * tile);
      choose(depth + 1, 2 * tile + 1);
    };
    choose(0, 0);
    if (count === 0) return NO_TILES;
    const tiles = { topLevel: this.topLevel, offsets, cells: arena.column(UINT32, TILE_CELLS * count) };
    yield* this.fill(surface, tiles, 0, 0, 0);
    return tiles;
  }

  /** Writes the cells of `range` to `out` from `at` on. */
  read(surface: Surface, tiles: Tiles, range: CellRange, out: Uint32Array, at: number): void {
    const { level, firstCell } = range;
    const endCell = firstCell + range.cellCount;
    const stored = tiles.offsets[tiles.topLevel - level];
    let unpainted = firstCell;
    const paintUpTo = (cell: number) => {
      if (cell <= unpainted) return;
      this.painter.paint(
        surface,
        { level, firstCell: unpainted, cellCount: cell - unpainted },
        out,
        at + (unpainted - firstCell),
      );
    };
    for (let tile = Math.floor(firstCell / TILE_CELLS); stored && tile * TILE_CELLS < endCell; tile++) {
      const offset = stored.get(tile);
      if (offset === undefined) continue;
      const tileStart = tile * TILE_CELLS;
      const from = Math.max(firstCell, tileStart);
      paintUpTo(from);
      unpainted = Math.min(endCell, tileStart + TILE_CELLS);
      out.set(
        tiles.cells.subarray(offset + (from - tileStart), offset + (unpainted - tileStart)),
        at + (from - firstCell),
      );
    }
    paintUpTo(endCell);
  }

  /** Fills a stored tile and those below it, and returns its histograms. */
  private *fill(surface: Surface, tiles: Tiles, depth: number, tile: number, offset: number): Task<CellHistograms> {
    const level = this.topLevel - depth;
    this.histogramsByDepth[depth] ??= new CellHistograms(TILE_CELLS);
    const histograms = this.histogramsByDepth[depth];
    histograms.clear();
    for (let half = 0; half < 2; half++) {
      const child = 2 * tile + half;
      const childOffset = tiles.offsets[depth + 1]?.get(child);
      const at = offset + half * HALF;
      if (childOffset === undefined) {
        this.painter.paint(surface, { level, firstCell: child * HALF, cellCount: HALF }, tiles.cells, at, histograms);
      } else {
        const finer = yield* this.fill(surface, tiles, depth + 1, child, childOffset);
        const finerCells = tiles.cells.subarray(childOffset, childOffset + TILE_CELLS);
        this.painter.halve(finerCells, finer, 2 ** level, tiles.cells, at, histograms);
      }
    }
    yield 0;
    return histograms;
  }
}
