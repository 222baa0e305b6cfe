import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CATEGORIES } from '../../model/category';
import { runToEnd } from '../../model/task';
import { fold } from './fold';
import { iterationMap } from './iterationMap';
import { traceOfTicks } from './testRuns';

const TICKS = 40;
const lanesOfTicks = fc.array(
  fc.array(fc.constantFrom('relax', 'relax', 'pack', 'MPI_Send', 'MPI_Wait'), { minLength: TICKS, maxLength: TICKS }),
  { minLength: 1, maxLength: 3 },
);
const boundaries = fc
  .uniqueArray(fc.integer({ min: 0, max: TICKS }), { minLength: 2, maxLength: 12 })
  .map((ticks) => Float64Array.from(ticks).sort());

test('the map has the time of every lane in every iteration', () => {
  const measures = fc.constantFrom('compute' as const, 'mpi' as const);
  fc.assert(
    fc.property(lanesOfTicks, boundaries, measures, (lanes, boundariesNs, measure) => {
      const { values } = runToEnd(iterationMap(traceOfTicks(lanes), { boundariesNs, measure }));
      const expected = lanes.flatMap((ticks) =>
        Array.from(boundariesNs.subarray(1), (end, i) => {
          return ticks.slice(boundariesNs[i], end).filter((text) => text.startsWith('MPI') === (measure === 'mpi'))
            .length;
        }),
      );
      expect([...values]).toEqual(expected);
    }),
  );
});

/** By name, the share of the iterations' time in one column. */
function sharesOfColumn(ticks: string[], boundariesNs: Float64Array, from: number, to: number): Map<string, number> {
  const shares = new Map<string, number>();
  const iterations = boundariesNs.length - 1;
  for (let i = 0; i < iterations; i++) {
    const [start, end] = [from, to].map((at) => boundariesNs[i] + at * (boundariesNs[i + 1] - boundariesNs[i]));
    for (let tick = Math.floor(start); tick < end; tick++) {
      const share = (Math.min(end, tick + 1) - Math.max(start, tick)) / (end - start) / iterations;
      shares.set(ticks[tick], (shares.get(ticks[tick]) ?? 0) + share);
    }
  }
  return shares;
}

test('the fold has the exact share of every category, and the commonest name', () => {
  fc.assert(
    fc.property(lanesOfTicks, boundaries, (lanes, boundariesNs) => {
      const trace = traceOfTicks(lanes);
      const { columns, categories, shares, typicalName, agreement } = runToEnd(fold(trace, { boundariesNs }));
      const errors: number[] = [];
      for (let cell = 0; cell < lanes.length * columns; cell++) {
        const column = cell % columns;
        const ticks = lanes[Math.floor(cell / columns)];
        const expected = sharesOfColumn(ticks, boundariesNs, column / columns, (column + 1) / columns);
        CATEGORIES.forEach((category, code) => {
          const names = trace.names.filter((name) => name.category === category);
          const share = categories.includes(code) ? shares[cell * categories.length + categories.indexOf(code)] : 0;
          errors.push(names.reduce((rest, { text }) => rest - (expected.get(text) ?? 0), share));
        });
        errors.push(agreement[cell] - Math.max(...expected.values()));
        errors.push(agreement[cell] - (expected.get(trace.names[typicalName[cell]].text) ?? 0));
      }
      expect(errors.filter((error) => !(Math.abs(error) < 1e-5))).toEqual([]);
    }),
    { numRuns: 40 },
  );
});
