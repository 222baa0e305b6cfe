/**
 * How fast two clocks run against each other. Plot each pair's delay against time: drift tilts the points of one
 * direction up and those of the other down, and only the lower convex hull of each can touch the line between them.
 */
import { sortBy } from './buckets';

/** No real clock is off by more, and a line that steep only fits noise. */
export const MOST_DRIFT = 0.01;
/** Where the pairs leave the drift this open and allow none, none is assumed. */
const VAGUE_DRIFT = 1e-4;
const BISECTIONS = 44;

export interface Hull {
  x: number[];
  y: number[];
  /** Of all points, not only the hull's. */
  meanX: number;
  meanY: number;
}

/** Nanoseconds that the second clock gains in each nanosecond of the first, give or take `spread`. */
export interface Slope {
  slope: number;
  spread: number;
}

/** Sorts `points`, which are rows of `xs` and `ys`. */
export function lowerHull(points: Int32Array, xs: ArrayLike<number>, ys: ArrayLike<number>): Hull {
  const hull: Hull = { x: [], y: [], meanX: 0, meanY: 0 };
  const { x, y } = hull;
  sortBy(points, xs);
  for (let i = 0; i < points.length; i++) {
    const px = xs[points[i]];
    const py = ys[points[i]];
    hull.meanX += px / points.length;
    hull.meanY += py / points.length;
    if (px === x[x.length - 1] && py >= y[y.length - 1]) continue;
    for (let n = x.length; n > 0; n--) {
      const turnsUp = n === 1 || (y[n - 1] - y[n - 2]) * (px - x[n - 1]) < (py - y[n - 1]) * (x[n - 1] - x[n - 2]);
      if (turnsUp && px > x[n - 1]) break;
      x.pop();
      y.pop();
    }
    x.push(px);
    y.push(py);
  }
  return hull;
}

/** The point on which a line of this slope comes to rest from below. */
function touching({ x, y }: Hull, slope: number): number {
  let low = 0;
  for (let high = x.length - 1; low < high; ) {
    const at = (low + high) >>> 1;
    if (y[at + 1] - y[at] < slope * (x[at + 1] - x[at])) low = at + 1;
    else high = at;
  }
  return low;
}

/** Where `holds` stops being true on the way from `from` to `to`. */
function bisect(from: number, to: number, holds: (slope: number) => boolean): number {
  let [inside, outside] = [from, to];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}

/** The middle of the steepest and the flattest line between the hulls, or of the best ones if none passes. */
function twoWaySlope(there: Hull, back: Hull): Slope {
  const roundTrip = (slope: number) => {
    const a = touching(there, slope);
    const b = touching(back, -slope);
    return there.y[a] + back.y[b] + slope * (back.x[b] - there.x[a]);
  };
  const best = bisect(
    -MOST_DRIFT,
    MOST_DRIFT,
    (slope) => back.x[touching(back, -slope)] > there.x[touching(there, slope)],
  );
  const least = Math.min(0, 2 * roundTrip(best));
  const [low, high] = [-MOST_DRIFT, MOST_DRIFT].map((limit) =>
    bisect(best, limit, (slope) => roundTrip(slope) >= least),
  );
  const spread = (high - low) / 2;
  return { slope: low <= 0 && high >= 0 && spread > VAGUE_DRIFT ? 0 : low + spread, spread };
}

/** The line below all points that is nearest to them. Delays that grow tilt it too, so it counts for less. */
function oneWaySlope({ x, y, meanX, meanY }: Hull, sign: number): Slope | undefined {
  const at = x.findIndex((ns) => ns > meanX);
  if (at < 1) return undefined;
  const slope = (y[at] - y[at - 1]) / (x[at] - x[at - 1]);
  const noise = (meanY - y[at] - slope * (meanX - x[at])) / (x[x.length - 1] - x[0]);
  if (Math.abs(slope) > MOST_DRIFT) return undefined;
  return { slope: Math.abs(slope) > noise ? sign * slope : 0, spread: 10 * Math.abs(noise) };
}

/** Both hulls have the first clock's time as x. */
export function slopeBetween(there: Hull, back: Hull): Slope | undefined {
  if (there.x.length === 0) return oneWaySlope(back, -1);
  return back.x.length === 0 ? oneWaySlope(there, 1) : twoWaySlope(there, back);
}
