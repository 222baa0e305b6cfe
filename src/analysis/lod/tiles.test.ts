import fc from 'fast-check';
import { expect, test } from 'vitest';
import { laneActivity, traceCategories } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import { Arena } from '../../model/columns';
import { arbitraryLane, shownAt, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { CellPainter } from './cellPainter';
import { cellCategory, cellCoverage, cellName, SOLID, STARTS } from './cells';
import { Tiler } from './tiles';

function index(trace) {
  const surface = laneActivity(trace, 0);
  const tiler = new Tiler(traceCategories(trace), trace.durationNs);
  const tiles = tiler.build(surface, new Arena(false));
  const into = (range, fill) => {
    const cells = new Uint32Array(range.cellCount);
    fill(cells);
    return [...cells];
  };
  return {
    tiles,
    read: (range) => into(range, (cells) => tiler.read(surface, tiles, range, cells, 0)),
    paint: (range) => into(range, (cells) => new CellPainter(traceCategories(trace)).paint(surface, range, cells, 0)),
  };
}

function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.keys()].filter((value) => counts.get(value) === Math.max(...counts.values()));
}

test('stored tiles equal painting from the spans, and both show what fills most of each cell', () =>
  fc.assert(
    fc.property(arbitraryLane(6000, 8000), fc.integer({ min: -3, max: 300 }), (lane, firstCell) => {
      const trace = traceOf([lane]);
      const { tiles, read, paint } = index(trace);
      expect(tiles.offsets.length).toBeGreaterThan(2);
      const shown = Array.from({ length: lane.lastNs }, (_, ns) => shownAt(lane, ns));
      for (let level = 0; level <= tiles.topLevel + 1; level++) {
        const range = { level, firstCell: firstCell >> Math.max(0, level - 3), cellCount: 700 };
        const cells = read(range);
        expect(cells).toEqual(paint(range));
        const wrong = cells.filter((cell, i) => {
          const inside = shown.slice(...[i, i + 1].map((edge) => Math.max(0, (range.firstCell + edge) * 2 ** level)));
          if (inside.length === 0) return cell !== 0;
          return !(
            commonest(inside.map(({ name }) => name)).includes(trace.names[cellName(cell)].text) &&
            commonest(inside.map(({ category }) => category)).includes(CATEGORIES[cellCategory(cell)]) &&
            cellCoverage(cell) === Math.min(3, Math.floor((4 * inside.length) / 2 ** level))
          );
        });
        expect(wrong).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 4, endOnFailure: true },
  ));

test.each([64, 65, 100])(
  'a loop with a period of %d ns does not alias, though its longest span is not the commonest',
  (periodNs) => {
    const trace = makeTrace(1, ({ call }) => {
      for (let ns = 0; ns < 2 ** 18; ns += periodNs) {
        call(0, 'solve', ns, ns + 20);
        for (let at = 20; at < periodNs; at += 11) call(0, 'MPI_Wait', ns + at, ns + Math.min(periodNs, at + 11));
      }
    });
    const { read } = index(trace);
    for (let level = 6; level <= 14; level++) {
      const names = new Set(read({ level, firstCell: 0, cellCount: 2 ** (18 - level) }).map(cellName));
      expect([...names].map((name) => trace.names[name].text)).toEqual(['MPI_Wait']);
    }
  },
);

test('cells finer than a nanosecond mark where each span starts', () => {
  const trace = makeTrace(1, ({ call }) => {
    call(0, 'f', 0, 1);
    call(0, 'f', 1, 2);
  });
  const flags = index(trace)
    .read({ level: -1, firstCell: 0, cellCount: 5 })
    .map((cell) => cell & (SOLID | STARTS));
  expect(flags).toEqual([SOLID | STARTS, SOLID, SOLID | STARTS, SOLID, 0]);
});

test('the index stays small for spans that are spread evenly, or all at one instant', () => {
  const bytesPerSpan = (stepNs) => {
    const trace = makeTrace(1, ({ call }) => {
      for (let i = 0; i < 50_000; i++) call(0, 'f', i * stepNs, i * stepNs + stepNs / 2);
      call(0, 'f', 5e7, 5e7 + 1);
    });
    return index(trace).tiles.cells.byteLength / 50_000;
  };
  expect(bytesPerSpan(1000)).toBeLessThan(6);
  expect(bytesPerSpan(0)).toBeLessThan(1);
});

test('a little work shows faintly through blocked time, and a trace of it does not', () => {
  const cellOf = (runningNs) => {
    const trace = makeTrace(1, ({ lane, state }) => {
      lane(0).span(0, runningNs, state('Running', 'compute'));
      lane(0).span(runningNs, 1024, state('Blocked', 'blocked'));
    });
    const [cell] = index(trace).read({ level: 10, firstCell: 0, cellCount: 1 });
    return [trace.names[cellName(cell)].text, CATEGORIES[cellCategory(cell)], cellCoverage(cell)];
  };
  expect([2, 50, 600].map(cellOf)).toEqual([
    ['Blocked', 'blocked', 3],
    ['Running', 'compute', 0],
    ['Running', 'compute', 2],
  ]);
});
