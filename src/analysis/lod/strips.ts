import { laneActivity, rowsSurface, type Surface, traceCategories } from '../../model/activity';
import type { Trace } from '../../model/trace';

/** One row of a lane, all rows of one of its tracks (no `depth`), or its whole activity (no `track`). */
export interface Layer {
  track?: number;
  depth?: number;
}

/** One row of the screen. If it stands for several lanes, each cell shows what most of them do. */
export interface Strip extends Layer {
  lanes: number[];
}

export function layerSurface(trace: Trace, lane: number, { track, depth }: Layer): Surface {
  if (track === undefined) return laneActivity(trace, lane);
  const { spans, rows } = trace.batches[lane];
  const chosen = rows.filter((row) => row.track === track && (depth === undefined || row.depth === depth));
  return rowsSurface(spans, chosen, traceCategories(trace), trace.naming?.shownAs);
}

/** A repeatable choice below `size`, for thinning without falling in step with a pattern in what is thinned. */
export function scatter(seed: number, size: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 16), 0x45d9f3b);
  return (Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b) >>> 8) % size;
}

/** At most `most` of `lanes`, one from each equal stretch. */
export function spreadLanes(lanes: number[], most: number): number[] {
  if (lanes.length <= most) return lanes;
  return Array.from({ length: most }, (_, i) => {
    const from = Math.floor((i * lanes.length) / most);
    return lanes[from + scatter(lanes[from], Math.floor(((i + 1) * lanes.length) / most) - from)];
  });
}
