import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MatrixCells, zoomed } from './matrixCells';

const SIZE = 13;
const INDEXES = [...Array(SIZE).keys()];

test('a block shows its greatest cell and leads to it, in any order of the rows', () => {
  const cellsOf = fc.uniqueArray(fc.nat(SIZE * SIZE - 1), { maxLength: 60 });
  const places = fc.shuffledSubarray(INDEXES, { minLength: SIZE });
  fc.assert(
    fc.property(cellsOf, places, fc.nat(2), fc.nat(2), fc.nat(2), (all, placeOf, shift, top, left) => {
      const source = Int32Array.from(all, (cell) => Math.floor(cell / SIZE));
      const target = Int32Array.from(all, (cell) => cell % SIZE);
      const cells = new MatrixCells({ size: SIZE, source, target, value: Float64Array.from(all) }, placeOf);
      cells.blocks(top, left, 2, shift).forEach((shown, block) => {
        const [row, column] = [top + (block >> 1), left + (block & 1)];
        const inside = all.filter(
          (_, i) => placeOf[source[i]] >> shift === row && placeOf[target[i]] >> shift === column,
        );
        expect(shown).toBe(Math.max(-1, ...inside));
        expect(all[cells.greatestNear(row << shift, column << shift, shift).entry ?? -1] ?? -1).toBe(shown);
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('zooming keeps its pivot still, and stays inside the matrix', () => {
  expect(zoomed([0, 0, 64], 64, 2, 1, 0.5)).toEqual([32, 16, 32]);
  expect(zoomed([32, 16, 32], 64, 0.1, 0, 0)).toEqual([0, 0, 64]);
  expect(zoomed([0, 0, 8], 64, 100, 0, 0)).toEqual([0, 0, 4]);
});
