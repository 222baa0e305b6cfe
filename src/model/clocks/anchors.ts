/** Where clocks are put within their bounds. Groups of clocks that no pair connects each keep one where it was. */
import { NONE } from '../trace';
import { type Bounds, type Constraints, chooseOffsets, greatestOffsets, leastOffsets } from './offsets';

const BOTH_SIDES = 3;

/** A group's anchor is its first clock with both causes and effects, or else its first. */
export function chooseAnchors(constraints: Constraints): { reference: number; anchors: Int32Array } {
  const { cause, effect, clockCount, realClockCount } = constraints;
  const parent = Int32Array.from({ length: clockCount }, (_, clock) => clock);
  const groupOf = (start: number) => {
    let clock = start;
    for (; parent[clock] !== clock; clock = parent[clock]) parent[clock] = parent[parent[clock]];
    return clock;
  };
  const sides = new Uint8Array(clockCount);
  for (let row = 0; row < cause.length; row++) {
    sides[cause[row]] |= 1;
    sides[effect[row]] |= 2;
    const a = groupOf(cause[row]);
    const b = groupOf(effect[row]);
    parent[Math.max(a, b)] = Math.min(a, b);
  }
  const groups = parent.slice(0, realClockCount).map(groupOf);
  const anchorOf = new Int32Array(realClockCount).fill(NONE);
  const sizes = new Int32Array(realClockCount);
  groups.forEach((group, clock) => {
    sizes[group]++;
    if (anchorOf[group] === NONE && sides[clock] === BOTH_SIDES) anchorOf[group] = clock;
  });
  const anchors = groups.map((group) => (anchorOf[group] === NONE ? group : anchorOf[group]));
  return { reference: anchors[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))], anchors };
}

export function anchoredBounds(constraints: Constraints, anchors: Int32Array, slack: number): Bounds {
  const free = (bound: number) =>
    Float64Array.from({ length: constraints.clockCount }, (_, clock) => (anchors[clock] === clock ? 0 : bound));
  return {
    lo: leastOffsets(constraints, free(-Infinity), slack),
    hi: greatestOffsets(constraints, free(Infinity), slack),
  };
}

/**
 * The middle of the bounds, but no further from the least change than the clocks are seen to be off: a few late
 * receives leave bounds seconds wide, and an error of microseconds is no reason to move a clock to their middle.
 * Constraints still hold, as they do for the greater or the lesser of any two solutions.
 */
export function modestOffsets(
  constraints: Constraints,
  bounds: Bounds,
  anchors: Int32Array,
  slack: number,
): Float64Array {
  const middle = chooseOffsets(constraints, bounds, slack);
  const raised = leastOffsets(constraints, new Float64Array(constraints.clockCount), slack).subarray(0, anchors.length);
  const errorNs = raised.reduce((a, b) => Math.max(a, b));
  return raised.map((offset, clock) => {
    const least = offset - raised[anchors[clock]];
    return Math.max(least - errorNs, Math.min(least + errorNs, middle[clock]));
  });
}
