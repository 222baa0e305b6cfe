import type { Tiles } from '../analysis/lod/tiles';
import { openStrobeFile } from '../formats/strobe/file';
import type { Source } from '../io/source';
import { categoryCodes } from '../model/category';
import type { FaultLog } from '../model/diagnostics';
import type { Trace } from '../model/trace';
import { inflate } from './inflate';
import type { Pool } from './pool';
import { moving } from './transfer';

export interface StoredContext {
  pool: Pool;
  shared: boolean;
  forTimeline?: boolean;
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

/** A .strobe file holds built tables, so the workers only unpack and check them, each some lanes. */
export async function loadStored(
  source: Source,
  faults: FaultLog,
  { pool, shared, forTimeline, signal, onProgress }: StoredContext,
): Promise<{ trace: Trace; tiles: Tiles[] }> {
  const { assembly, sections, size } = await openStrobeFile(source, inflate);
  const { names, lanes } = assembly.header;
  const timeline = forTimeline
    ? {
        categories: categoryCodes(names),
        rests: lanes.map(({ restName, firstNs, lastNs }) => ({ restName, firstNs, lastNs })),
      }
    : undefined;
  void pool.tellAll((worker) => worker.startUnpacking({ bounds: assembly.bounds, shared, timeline }));
  const tiles: Tiles[] = [];
  await pool.each(
    sections,
    async (worker, piece) => {
      const unpacked = await worker.unpack(moving(piece));
      return { piece, unpacked };
    },
    ({ piece, unpacked }) => {
      if ('damage' in unpacked) assembly.skip(piece.offset, unpacked.damage);
      else {
        assembly.add(unpacked);
        for (const [i, laneTiles] of unpacked.tiles.entries()) tiles[unpacked.firstLane + i] = laneTiles;
      }
      onProgress((piece.offset + piece.storedBytes) / size);
    },
    signal,
  );
  return { trace: assembly.finish(faults), tiles };
}
