import { expect, test, vi } from 'vitest';
import { NONE } from '../../model/trace';
import { bandsOf, layOut, READABLE_ROW, rowAt, rowHeight, rowTop, TALLEST_ROW, usualRowHeight } from './layout';

// The page's store starts the browser's engine as it is imported.
vi.mock('../../engine/host/browser/index', () => ({ browserEngine: () => undefined }));

const ROOM = 300;

function scrolled(count, { pinned = 0, wanted = undefined, scrollTop = 0 } = {}) {
  const rows = Array.from({ length: count }, (_, lane) => {
    return { id: `${lane}`, kind: 'lane', lane, lanes: [lane], counter: NONE, isPinned: lane < pinned };
  });
  const info = { lanes: rows.map(() => ({ parent: NONE })) };
  return { layout: layOut(info, rows, ROOM, wanted), scrollTop, width: 1000, height: ROOM };
}

test.each([1, 8, 31, 300, 4096, 100_000])('%i lanes fit, each in one band, with no more bands than pixels', (count) => {
  const screen = scrolled(count);
  expect(screen.layout.height).toBeLessThan(ROOM + 0.01);
  const bands = bandsOf(screen, 0);
  expect(bands.length).toBeLessThanOrEqual(ROOM);
  expect(bands.flatMap(({ lanes }) => lanes)).toEqual(screen.layout.rows.map(({ lane }) => lane));
});

test('a wanted height is kept, between what fits and the tallest', () => {
  const heights = [-1, READABLE_ROW, 1000].map((wanted) => scrolled(100, { wanted }).layout.laneRowHeight);
  expect(heights).toEqual([ROOM / 100, READABLE_ROW, TALLEST_ROW]);
});

test("a platform's many links do not crush its hosts, and the meters of ranks change nothing", () => {
  const lanes = (rank) => Array.from({ length: 60 }, (_, i) => ({ kind: i < 20 ? 'process' : 'metric', rank }));
  expect(usualRowHeight({ lanes: lanes(NONE) })).toBeGreaterThanOrEqual(READABLE_ROW);
  expect(usualRowHeight({ lanes: lanes(0) })).toBeUndefined();
});

test('pinned rows stay in place and are drawn last, while the others scroll', () => {
  const screen = scrolled(100, { pinned: 2, wanted: 20, scrollTop: 410 });
  const bands = bandsOf(screen, 0);
  expect(bands.slice(-2).map(({ lanes, top }) => [lanes[0], top])).toEqual([
    [0, 0],
    [1, rowHeight(screen.layout, 0)],
  ]);
  expect(rowTop(screen, 30)).toBe(screen.layout.pinnedHeight + 28 * 20 - 410);
  for (const row of [0, 1, 30]) expect(rowAt(screen, rowTop(screen, row) + 1)).toBe(row);
});

test('bands of thin rows are the same wherever the lanes are scrolled to', () => {
  const idsAt = (scrollTop) => bandsOf(scrolled(4096, { wanted: 0.3, scrollTop }), 0).map(({ id }) => id);
  expect(idsAt(0)).toEqual(expect.arrayContaining(idsAt(7.1).slice(0, 100)));
});

test('pinned rows that would fill the room scroll with the others, so that every lane can be reached', () => {
  const screen = scrolled(40, { pinned: 20, wanted: 20, scrollTop: 500 });
  expect(rowAt(screen, ROOM - 1)).toBe(39);
  expect(bandsOf(screen, 0).at(-1).lanes).toEqual([39]);
});

test('threads with names of their own keep their labels, and numbered ones fit like ranks', () => {
  const heightFor = (rankCount, ...names) =>
    usualRowHeight({ rankCount, lanes: names.map((name) => ({ kind: 'thread', name })) });
  expect(heightFor(0, 'Main', 'Compositor', 'Worker 1', 'Worker 2')).toBeGreaterThanOrEqual(READABLE_ROW);
  expect(heightFor(1, 'Rank 0', 'Thread 1', 'Thread 2', 'Thread 3')).toBeUndefined();
  expect(heightFor(2, 'Rank 0', 'autograd', 'GPU 0 stream 7', 'Rank 1')).toBeUndefined();
});
