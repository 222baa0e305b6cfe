/** Which times of the two sides stand above one another. */
import type { Stretch } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';

/** One iteration of each side. Both start at `atNs` on the shared axis, and the next slot where the longer one ends. */
export interface Slot {
  atNs: number;
  /** By side. A loop that has ended has none. */
  pieces: ((TimeRange & { label: string }) | undefined)[];
}

export const isLoop = ({ loop }: Stretch): boolean => loop !== undefined && loop.only === undefined;

/** The number of the iteration after the last. */
export const endOf = ({ loop }: Stretch): number => (loop ? loop.first + loop.boundariesNs.length - 1 : 0);

function pieceOf(stretch: Stretch, iteration: number): Slot['pieces'][number] {
  if (!stretch.loop || !isLoop(stretch)) return stretch;
  const { boundariesNs, first } = stretch.loop;
  if (iteration < first || iteration >= endOf(stretch)) return undefined;
  const [startNs, endNs] = boundariesNs.subarray(iteration - first);
  return { startNs, endNs, label: `iteration ${iteration + 1}` };
}

/** Two loops go iteration by iteration. A single stretch stands against one iteration of a loop, or all that it spans. */
export function slotsOf(stretches: Stretch[], first: number, count: number): { slots: Slot[]; lengthNs: number } {
  const isByIteration = stretches.every(({ loop }) => loop);
  const slots: Slot[] = [];
  let atNs = 0;
  for (let i = 0; i < (stretches.every(isLoop) ? count : 1); i++) {
    const pieces = stretches.map((stretch) => (isByIteration ? pieceOf(stretch, first + i) : stretch));
    if (!pieces.some(Boolean)) break;
    slots.push({ atNs, pieces });
    atNs += Math.max(...pieces.map((piece) => (piece ? piece.endNs - piece.startNs : 0)));
  }
  return { slots, lengthNs: atNs || 1 };
}
