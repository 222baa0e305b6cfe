import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { matrix } from './matrix';

/** Lanes are not in the order of ranks, and the last location is a thread of rank 0. No send has a receive. */
const locations = [{ node: 'b' }, { node: 'a' }, { node: 'a' }, { rank: 0 }];
const SENDS = [
  [
    [0, { peer: 2, bytes: 1 }],
    [5, { peer: 1, bytes: 2 }],
  ],
  [[5, { peer: 1, bytes: 0 }]],
  [[10, { peer: 1, bytes: 2 ** 33, communicator: 1 }]],
  [[7, { peer: 2, bytes: 4 }]],
];
const trace = await readTrace(
  otf2Archive({ regions: [], locations, communicators: [{ name: 'sub', ranks: [2, 0] }] }, (events, location) => {
    for (const [ns, envelope] of SENDS[location]) events.send(ns, envelope);
  }),
);

test.each([
  ['the whole run', {}, ['0>1 1 2', '0>2 2 5', '1>1 1 0', `2>0 1 ${2 ** 33}`]],
  ['a window, without its end', { ranges: [{ startNs: 0, endNs: 5 }] }, ['0>2 1 1']],
  ['a window, with the end of the trace', { ranges: [{ startNs: 7, endNs: 10 }] }, ['0>2 1 4', `2>0 1 ${2 ** 33}`]],
  ['one thread', { lanes: [trace.lanes.findIndex(({ key }) => key === 'r0t1')] }, ['0>2 1 4']],
  ['one communicator', { communicator: 1 }, [`2>0 1 ${2 ** 33}`]],
])('sends by pair of world ranks, for %s', (_, scope, entries) => {
  const { ranks, source, target, messages, bytes } = runToEnd(matrix(trace, { scope }));
  expect([ranks, Array.from(source, (from, i) => `${from}>${target[i]} ${messages[i]} ${bytes[i]}`)]).toEqual([
    3,
    entries,
  ]);
});
