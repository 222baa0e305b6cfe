import { traceCategories } from '../../model/activity';
import { Arena } from '../../model/columns';
import type { Trace } from '../../model/trace';
import type { CellRange } from './cells';
import { type Layer, layerSurface } from './strips';
import { Tiler, type Tiles } from './tiles';

/** Reads the cells of any layer of a trace. Tiles that were not given are built on first use. */
export class LayerCells {
  private readonly tiler: Tiler;
  private readonly arena = new Arena(false);
  private readonly tiles = new Map<string, Tiles>();

  /** `activityTiles` is by lane. */
  constructor(
    readonly trace: Trace,
    private readonly activityTiles: (Tiles | undefined)[] = [],
  ) {
    this.tiler = new Tiler(traceCategories(trace), trace.durationNs);
  }

  read(lane: number, layer: Layer, range: CellRange, out: Uint32Array, at: number): void {
    const surface = layerSurface(this.trace, lane, layer);
    const key = `${lane}/${layer.track}/${layer.depth}`;
    let tiles = (layer.track === undefined ? this.activityTiles[lane] : undefined) ?? this.tiles.get(key);
    if (!tiles) {
      tiles = this.tiler.build(surface, this.arena);
      this.tiles.set(key, tiles);
    }
    this.tiler.read(surface, tiles, range, out, at);
  }

  allTiles(): (Tiles | undefined)[] {
    return [...this.activityTiles, ...this.tiles.values()];
  }
}
