import { expect, test } from 'vitest';
import { NONE } from '../../../model/trace';
import { treeWorkers } from './treeWorkers';

test.each([
  ['ranks', 4, 4, 0, 4],
  ['two ranks with threads and streams', 12, 2, NONE, 2],
  ['an excerpt of some ranks', 3, 8, 0, 3],
  ['the threads of a browser', 30, 0, NONE, 1],
  ['processors that compute between their calls', 8, 0, 0, 8],
])('a tree of %s', (_, length, workers, restName, expected) => {
  const lanes = Array.from({ length }, () => ({ restName }));
  expect(treeWorkers({ lanes, contents: lanes.map(() => ({ rows: [{ track: 0 }] })) }, 0, workers)).toBe(expected);
});
