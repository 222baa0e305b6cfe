/** A replay holds some 70 bytes for each call, so a very long one is made piece by piece. */
import type { TimeRange } from '../../../model/scope';
import { firstAbove, firstAtLeast } from '../../../model/search';
import type { Trace } from '../../../model/trace';
import type { Stretches } from '../stretches';

/** In spans of the team: the most that are replayed at once, and the most in a piece of what has more. */
export interface PieceSizes {
  whole: number;
  piece: number;
}

export const PIECE_SIZES: PieceSizes = { whole: 1 << 24, piece: 1 << 22 };

/** Spans that all start at one moment cannot be parted. */
const MOST_HALVINGS = 12;

function spansStartingIn({ batches }: Trace, lanes: number[], range: TimeRange): number {
  let count = 0;
  for (const lane of lanes) {
    const { rows, spans } = batches[lane];
    for (const { first, end } of rows) {
      const from = firstAtLeast(spans.startNs, range.startNs, first, end);
      count += firstAtLeast(spans.startNs, range.endNs, from, end) - from;
    }
  }
  return count;
}

/** Windows are replayed apart anyway, so a cut between two changes nothing. */
function cutOf({ startNs, endNs }: TimeRange, windows: Stretches): number {
  const middleNs = (startNs + endNs) / 2;
  const next = firstAtLeast(windows.endNs, middleNs);
  const isNear = (ns: number) => Math.abs(ns - middleNs) <= (endNs - startNs) / 4;
  return [windows.endNs[next], windows.startNs[next]].find(isNear) ?? middleNs;
}

/** Ranges that join to `hull`. */
export function piecesOf(
  trace: Trace,
  lanes: number[],
  hull: TimeRange,
  windows: Stretches,
  sizes: PieceSizes,
): TimeRange[] {
  const split = (range: TimeRange, halvings: number): TimeRange[] => {
    const most = halvings === 0 ? sizes.whole : sizes.piece;
    if (halvings === MOST_HALVINGS || spansStartingIn(trace, lanes, range) <= most) return [range];
    const ns = cutOf(range, windows);
    return [...split({ ...range, endNs: ns }, halvings + 1), ...split({ ...range, startNs: ns }, halvings + 1)];
  };
  return split(hull, 0);
}

/** The parts of the windows in a piece, and the number of the first. */
export function windowsIn({ startNs, endNs }: Stretches, piece: TimeRange): Stretches & { first: number } {
  const first = firstAbove(endNs, piece.startNs);
  const end = firstAtLeast(startNs, piece.endNs, first);
  return {
    first,
    startNs: startNs.subarray(first, end).map((ns) => Math.max(ns, piece.startNs)),
    endNs: endNs.subarray(first, end).map((ns) => Math.min(ns, piece.endNs)),
  };
}
