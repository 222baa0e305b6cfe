import { expect, test } from 'vitest';
import { listFaults } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { runToEnd } from '../task';
import { cutTrace } from './cutTrace';

test('a cut warns only of the losses that reach into it', async () => {
  const event = (seconds) => `app-7 [000] .... ${seconds}.000000: tick: n=1\n`;
  const lost = 'CPU:0 [LOST 5 EVENTS]\n';
  const trace = await readTrace({
    'trace.txt': [event(0), lost, event(1), event(4), lost, event(5), event(6)].join(''),
  });
  const cut = (whole, from, to) => runToEnd(cutTrace(whole, { startNs: from * 1e9, endNs: to * 1e9 }));
  expect(listFaults(cut(trace, 0, 5.5))).toEqual({ 'dropped-events': 2 });
  expect(listFaults(cut(trace, 2, 3))).toEqual({});
  expect(listFaults(cut(trace, 0, 3))).toEqual({ 'losses-in-cut': 1 });
  expect(listFaults(cut(cut(trace, 0, 3), 2, 3))).toEqual({});
});
