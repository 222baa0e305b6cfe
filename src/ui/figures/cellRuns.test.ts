import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countRuns, outlinesOf } from './cellRuns';

const pictures = fc
  .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 5 }))
  .chain(([columns, rows]) =>
    fc
      .array(fc.constantFrom(0, 0xff0000ff, 0x80ff0000), { minLength: columns * rows, maxLength: columns * rows })
      .map((pixels) => ({ columns, pixels: Uint32Array.from(pixels) })),
  );

test('the outlines paint the picture again, with as few rectangles as its rows allow', () => {
  fc.assert(
    fc.property(pictures, ({ columns, pixels }) => {
      const painted = new Uint32Array(pixels.length);
      let count = 0;
      for (const [pixel, data] of outlinesOf({ columns, pixels })) {
        let [x, y] = [0, 0];
        for (const [, across, down, length] of data.matchAll(/m(-?\d+) (\d+)h(\d+)v1h-\3z/g)) {
          [x, y] = [x + Number(across), y + Number(down)];
          expect(x + Number(length)).toBeLessThanOrEqual(columns);
          painted.fill(pixel, y * columns + x, y * columns + x + Number(length));
          count++;
        }
      }
      expect(painted).toEqual(pixels);
      const starts = pixels.filter((pixel, at) => pixel !== 0 && (at % columns === 0 || pixels[at - 1] !== pixel));
      expect([count, countRuns({ columns, pixels })]).toEqual([starts.length, starts.length]);
    }),
    { seed: 7, numRuns: 200 },
  );
});
