import { Tiler, type Tiles } from '../analysis/lod/tiles';
import type { Bounds } from '../formats/strobe/checkLane';
import { type ReadLanes, readLanes } from '../formats/strobe/lanes';
import { activitySurface, type Surface } from '../model/activity';
import { Arena } from '../model/columns';
import { inflate } from './inflate';
import { isOutOfMemory } from './mishaps';

export interface UnpackingSetUp {
  bounds: Bounds;
  shared: boolean;
  /** Present if the timeline's tiles are to be built too. `categories` are by name, and `rests` by lane. */
  timeline?: { categories: Uint8Array; rests: Surface['rest'][] };
}

export type Unpacked = (ReadLanes & { tiles: Tiles[] }) | { damage: string };

/** A pool worker's part in opening a .strobe file. */
export class Unpacker {
  private readonly tiler?: Tiler;

  constructor(private readonly setUp: UnpackingSetUp) {
    this.tiler = setUp.timeline && new Tiler(setUp.timeline.categories, setUp.bounds.durationNs);
  }

  async unpack(section: Uint8Array): Promise<Unpacked> {
    const { tiler } = this;
    const { bounds, shared, timeline } = this.setUp;
    const arena = new Arena(shared);
    const read = await readLanes(section, bounds, arena, inflate).catch((error: Error) => {
      if (isOutOfMemory(error)) throw error;
      return { damage: error.message };
    });
    if ('damage' in read) return read;
    if (!tiler || !timeline) return { ...read, tiles: [] };
    const tiles = read.batches.map((batch, i) =>
      tiler.build(activitySurface(bounds, batch, timeline.rests[read.firstLane + i], timeline.categories), arena),
    );
    return { ...read, tiles };
  }
}
