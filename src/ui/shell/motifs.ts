/** Sketches of kinds of run, for the start page. Each is some rows of boxes, 100 wide. */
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

/** Threads that wake, queue for a CPU, run and sleep, over a disk. */
export const SYSTEM_MOTIF: Motif = {
  rows: [
    ...range(7).map((thread) => ({
      height: 4,
      boxes: repeated(38 + 7 * (thread % 3), (thread * 17) % 31, (turn) => {
        const queued = 0.12 + 0.08 * Math.sin(turn * 2.3 + thread);
        return [
          ['interrupt', 0, 0.03],
          ['runnable', 0.03, queued],
          ['compute', queued, 0.45],
          ['system', 0.45, 0.56],
          ['blocked', 0.56, 1],
        ];
      }),
    })),
    {
      height: 4,
      boxes: repeated(27, 6, () => [
        ['io', 0, 0.4],
        ['idle', 0.4, 1],
      ]),
    },
  ],
};

/** SPEs that never stop computing, each over its two DMA tags. */
export const DOUBLE_BUFFERED_MOTIF: Motif = {
  rows: range(4).flatMap((spe) => [
    { height: 5, boxes: repeated(16, 4 * spe, () => [['compute', 0, 0.96]]) },
    ...range(2).map((tag) => ({ height: 1.2, boxes: repeated(32, 4 * spe + 16 * tag, () => [['dma', 0, 0.5]]) })),
  ]),
};

/** A PPE that fetches a block for one SPE after another, while they wait. */
export const STARVED_MOTIF: Motif = {
  rows: [
    {
      height: 4,
      boxes: repeated(10, 0, () => [
        ['io', 0, 0.82],
        ['compute', 0.82, 0.96],
      ]),
    },
    ...range(7).map((spe) => ({
      height: 4,
      boxes: repeated(70, 10 * spe, () => [
        ['compute', 0, 0.4],
        ['p2p', 0.4, 1],
      ]),
    })),
  ],
};
