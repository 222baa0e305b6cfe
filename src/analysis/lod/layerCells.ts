import { type Surface, traceCategories } from '../../model/activity';
import { Arena } from '../../model/columns';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { CellRange } from './cells';
import { type Layer, layerSurface } from './strips';
import { isSparse, NO_TILES, Tiler, type Tiles } from './tiles';

/** How many more tiles one answer may build. */
export interface Allowance {
  tiles: number;
}

/** Reads the cells of any layer of a trace. Tiles that were not given are built on first use. */
export class LayerCells {
  private readonly tiler: Tiler;
  private readonly arena = new Arena(false);
  private readonly tiles = new Map<string, Tiles>();
  private unfinished?: { key: string; task: Task<Tiles> };

  /** `activityTiles` is by lane. */
  constructor(
    readonly trace: Trace,
    private readonly activityTiles: (Tiles | undefined)[] = [],
  ) {
    this.tiler = new Tiler(traceCategories(trace), trace.durationNs);
  }

  /** Returns false, with nothing written, if the allowance ran out. A later call goes on from there. */
  read(lane: number, layer: Layer, range: CellRange, out: Uint32Array, at: number, allowance?: Allowance): boolean {
    const surface = layerSurface(this.trace, lane, layer);
    const key = `${lane}/${layer.track}/${layer.depth}`;
    const tiles =
      (layer.track === undefined ? this.activityTiles[lane] : undefined) ??
      this.tiles.get(key) ??
      (allowance && isSparse(surface, range) ? NO_TILES : this.build(key, surface, allowance));
    if (tiles) this.tiler.read(surface, tiles, range, out, at);
    return tiles !== undefined;
  }

  allTiles(): (Tiles | undefined)[] {
    return [...this.activityTiles, ...this.tiles.values()];
  }

  private build(key: string, surface: Surface, allowance: Allowance = { tiles: Infinity }): Tiles | undefined {
    for (; !this.tiles.has(key) && allowance.tiles > 0; allowance.tiles--) {
      this.unfinished ??= { key, task: this.tiler.building(surface, this.arena) };
      const step = this.unfinished.task.next();
      if (!step.done) continue;
      this.tiles.set(this.unfinished.key, step.value);
      this.unfinished = undefined;
    }
    return this.tiles.get(key);
  }
}
