/** A sketch of a run, for the start page: some rows of boxes, 100 wide. */
import { range } from 'd3';
import type { Category } from '../../model/category';

export interface Motif {
  rows: { height: number; boxes: Box[] }[];
}

type Box = [category: Category, from: number, to: number];

/** `parts` of a period, again and again from `shift`. */
const repeated = (period: number, shift: number, parts: (turn: number) => Box[]): Box[] =>
  range(-1, 100 / period).flatMap((turn) => {
    const place = (fraction: number) => shift + period * (turn + fraction);
    return parts(turn).map(([category, from, to]): Box => [category, place(from), place(to)]);
  });

/** Ranks that compute, exchange and wait for the slowest, over and over. */
export const ranksMotif = (ranks: number, steps: number): Motif => ({
  rows: range(ranks).map((rank) => ({
    height: 4,
    boxes: repeated(100 / steps, 0, (step) => {
      const work = (rank === 0 ? 0.22 : 0.52) + 0.09 * Math.sin(rank * 2.1) + 0.03 * Math.sin(step * 1.7 + rank);
      return [
        ['compute', 0, work],
        ['p2p', work, work + 0.07],
        ['wait', work + 0.07, 0.76],
        ['compute', 0.76, 0.88],
        ['collective', 0.88, 0.99],
      ];
    }),
  })),
});
