import { expect, test, vi } from 'vitest';
import { DEFAULT_VIEW } from '../../share/view';
import { colourByOf } from './colourBy';

// The page's store starts the browser's engine as it is imported.
vi.mock('../../engine/host/browser/index', () => ({ browserEngine: () => undefined }));

test.each([
  [0, ['compute', 'compute'], 'name'],
  [0, ['compute', 'unknown', 'unknown'], 'name'],
  [0, ['compute', 'idle', 'unknown'], 'category'],
  [4, ['compute', 'unknown', 'unknown'], 'category'],
])('%i ranks with names of %j are coloured by %s', (rankCount, categories, by) => {
  const info = { rankCount, tracks: [], names: categories.map((category) => ({ category })) };
  expect(colourByOf(info, DEFAULT_VIEW)).toBe(by);
});
