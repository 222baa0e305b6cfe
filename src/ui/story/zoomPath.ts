import { interpolateZoom } from 'd3';
import type { TimeRange } from '../../model/scope';

const [SHORTEST_MS, LONGEST_MS] = [450, 1600];
/** Beyond this many widths apart, the logarithms in D3's path lose all their digits. */
const FARTHEST = 1e6;

/** Van Wijk and Nuij's way between two windows: out until both ends are in sight, and in again. */
export function zoomPath(from: TimeRange, to: TimeRange): { durationMs: number; at(t: number): TimeRange } {
  const [fromMiddle, toMiddle] = [from, to].map(({ startNs, endNs }) => (startNs + endNs) / 2);
  const widths = [from, to].map(({ startNs, endNs }) => endNs - startNs);
  const unit = Math.max(...widths, Math.abs(toMiddle - fromMiddle));
  const [fromWidth, toWidth] = widths.map((width) => Math.max(width / unit, 1 / FARTHEST));
  const distance = (toMiddle - fromMiddle) / unit;
  const path = interpolateZoom([0, 0, fromWidth], [Math.abs(distance) < 1e-4 ? 0 : distance, 0, toWidth]);
  return {
    durationMs: Math.max(SHORTEST_MS, Math.min(LONGEST_MS, 0.35 * Math.abs(path.duration))),
    at(t) {
      const [middle, , width] = path(t);
      return { startNs: fromMiddle + (middle - width / 2) * unit, endNs: fromMiddle + (middle + width / 2) * unit };
    },
  };
}
