/** Matrices to place, each with its machine. */
import type { Demand } from '../../src/analysis/placement/machine';
import { allPairs, butterfly, geometricMesh, shuffled, stencil } from '../../src/testing/demands';
import { seededRandom } from '../../src/testing/random';

export interface PlacementCase {
  name: string;
  arity: number[];
  demand(): Demand;
}

const entry = (name: string, arity: number[], make: () => Demand): PlacementCase => ({
  name,
  arity,
  demand: () => shuffled(make()),
});

const sameLine = (a: number, b: number, side: number): number =>
  a % side === b % side ? 1024 : Math.floor(a / side) === Math.floor(b / side) ? 2048 : 0;

export const PLACEMENT_CASES: PlacementCase[] = [
  entry('grid-30x30', [5, 5, 2, 18], () => stencil([30, 30])),
  entry('grid-7x9x11', [15, 2, 24], () => stencil([7, 9, 11])),
  entry('torus-12x12x12', [27, 2, 32], () => stencil([12, 12, 12], { periodic: true })),
  entry('torus-15x15x15-27pt', [6, 10, 2, 32], () => stencil([15, 15, 15], { periodic: true, diagonals: true })),
  entry('torus-8x8x8x8', [8, 8, 2, 32], () => stencil([8, 8, 8, 8], { periodic: true })),
  entry('grid-16x16x8-anisotropic', [4, 8, 2, 32], () => stencil([16, 16, 8], { diagonals: true, block: [64, 24, 8] })),
  entry('torus-16x8x8-noisy', [16, 2, 32], () => stencil([16, 8, 8], { periodic: true, noise: 0.4 })),
  entry('torus-12x12x12-even-27pt', [27, 2, 32], () =>
    stencil([12, 12, 12], { periodic: true, diagonals: true, block: [1, 1, 1] }),
  ),
  entry('mesh2d-250', [4, 2, 32], () => geometricMesh(250, 2, 8)),
  entry('mesh2d-3000', [6, 8, 2, 32], () => geometricMesh(3000, 2, 10)),
  entry('mesh3d-1500', [12, 2, 4, 16], () => geometricMesh(1500, 3, 14)),
  entry('butterfly-1024', [4, 8, 2, 16], () => butterfly(10, () => 4096)),
  entry('halving-2048', [4, 8, 2, 32], () => butterfly(11, (stage) => 2 ** (14 - stage))),
  entry('pencils-1024', [16, 2, 32], () => allPairs(1024, (a, b) => sameLine(a, b, 32))),
  entry('all-to-all-512', [8, 2, 32], () => {
    const random = seededRandom(512);
    return allPairs(512, () => Math.ceil(1024 * random() ** 4));
  }),
  entry('torus-64x32x32', [32, 16, 2, 64], () => stencil([64, 32, 32], { periodic: true })),
  entry('mesh3d-65536', [32, 16, 2, 64], () => geometricMesh(65_536, 3, 14)),
];
