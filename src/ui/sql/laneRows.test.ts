import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOutResult } from './laneRows';

const info = { lanes: [{ kind: 'node' }, { kind: 'rank', rank: 0 }] };
const laidOut = (names, rows) => layOutResult(info, { columns: names.map((name) => ({ name })), rows });

test('every row with a time is drawn, and only those in the last row of a lane overlap', () => {
  const holds = fc.property(fc.array(fc.tuple(fc.option(fc.nat(99), { nil: undefined }), fc.nat(30))), (given) => {
    const { rows } = laidOut(['START_NS', 'dur_ns'], given);
    expect(rows.flatMap(({ marks }) => marks)).toHaveLength(given.filter(([start]) => start !== undefined).length);
    for (const { marks } of rows.slice(0, 3)) {
      expect(marks.filter(({ startNs }, place) => startNs < marks[place - 1]?.endNs)).toEqual([]);
    }
  });
  fc.assert(holds, { seed: 9 });
});

test('a sample holds until the next, and a rank names its lane', () => {
  const { rows, values } = laidOut(
    ['time_ns', 'value', 'rank'],
    [
      [5, -1, 7],
      [2, 3, 0],
    ],
  );
  expect(values).toEqual({ low: -1, high: 3 });
  expect(rows[0].marks).toMatchObject([
    { startNs: 2, endNs: 5, lane: 1 },
    { startNs: 5, endNs: 5, lane: -1 },
  ]);
});
