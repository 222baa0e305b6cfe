import { expect, it } from 'vitest';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { eventDensity } from './eventDensity';

it('counts each event once, in its stretch of the run', async () => {
  const events = [0, 1, 24, 25, 99, 100, 100].map((ts, i) => ({ ph: 'i', name: 'tick', pid: 1, tid: i % 2, ts }));
  const trace = await readTrace({ 'ticks.json': JSON.stringify(events) });
  expect([...runToEnd(eventDensity(trace, { binCount: 4 }))]).toEqual([3, 1, 0, 3]);
});
