import { expect, test } from 'vitest';
import { traceInfo } from '../../analysis/summary/traceInfo';
import { fixturePath } from '../../testing/fixtures';
import { readTrace } from '../../testing/openHere';
import { firstOpenLanes } from './firstLanes';

const stack = (depth, tid) =>
  Array.from({ length: depth }, (_, i) => ({ ph: 'X', name: `f${i}`, pid: 1, tid, ts: i, dur: 200 - 2 * i }));

test.each([
  [[3, 1, 2], 2],
  [[90], 1],
  [[40, 25, 2], 0],
  [Array(9).fill(2), 0],
])('of threads with stacks %j deep, %i start open', async (depths, count) => {
  const trace = await readTrace({ 'a.json': JSON.stringify(depths.flatMap((depth, i) => stack(depth, i + 1))) });
  expect(firstOpenLanes(traceInfo(trace))).toHaveLength(count);
});

test.each(['otf2/waits', 'ftrace/trace.txt'])('the lanes of %s start closed', async (name) => {
  expect(firstOpenLanes(traceInfo(await readTrace(fixturePath(name))))).toEqual([]);
});
