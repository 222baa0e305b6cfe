import type { TimeRange } from '../../model/scope';
import type { Loop } from './structure';

/** A loop as a method finds it, before its representative part is chosen. */
export interface Found extends Pick<Loop, 'boundariesNs' | 'method' | 'confidence' | 'evidence' | 'rhythms'> {
  /** The published method chooses its own representative part, and finds what repeats within it. */
  part?: TimeRange;
  inner?: Found[];
}

export const startOf = ({ boundariesNs }: Found): number => boundariesNs[0];

export const endOf = ({ boundariesNs }: Found): number => boundariesNs[boundariesNs.length - 1];

export const iterationsOf = ({ boundariesNs }: Found): number => boundariesNs.length - 1;

export const coveredNs = (loops: Found[]): number => loops.reduce((sum, loop) => sum + endOf(loop) - startOf(loop), 0);

/** In time order. A loop that starts before the previous one ends gives up that time, and any iterations within it. */
export function inOrder(loops: Found[]): Found[] {
  const kept: Found[] = [];
  for (const loop of [...loops].sort((a, b) => startOf(a) - startOf(b))) {
    const freeNs = kept.length > 0 ? endOf(kept[kept.length - 1]) : Number.NEGATIVE_INFINITY;
    const times = loop.boundariesNs;
    let first = 0;
    while (first < times.length - 1 && (times[first] + times[first + 1]) / 2 < freeNs) first++;
    if (first === times.length - 1) continue;
    const boundariesNs = times.slice(first);
    boundariesNs[0] = Math.max(freeNs, boundariesNs[0]);
    kept.push({ ...loop, boundariesNs });
  }
  return kept;
}
