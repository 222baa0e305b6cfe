/** How the general analyses and writers treat the lanes of a Cell. */
import { expect, it } from 'vitest';
import { runToEnd } from '../../model/task';
import { readListing } from '../../testing/cell/listing';
import { simulateCell } from '../../testing/cell/simulate';
import { loopLanes } from '../iterations/laneRows';
import { MessageIndex } from '../lod/arrows';
import { findStructure } from '../loops/findStructure';

const trace = await readListing(simulateCell().listing);
const names = (lanes: Iterable<number>) => [...new Set(lanes)].map((lane) => trace.lanes[lane].name);

it('counts a block as an iteration, and shows it on the lanes that work', () => {
  const [{ iterations, boundariesNs }] = runToEnd(findStructure(trace, { scope: {} })).loops;
  expect(Math.abs(iterations - 40)).toBeLessThanOrEqual(2);
  expect(names(loopLanes(trace, boundariesNs))).toEqual(['PPE thread 100', 'Context 1', 'Context 2']);
});

it('gives each mailbox word one arrow, to the side that is shown', () => {
  const all = [...trace.lanes.keys()];
  const contexts = all.filter((lane) => trace.lanes[lane].kind === 'context');
  const arrows = new MessageIndex(trace).arrows({ startNs: 0, endNs: trace.durationNs }, all, 400, contexts);
  expect([arrows.count, ...names(arrows.receiveLane).sort()]).toEqual([80, 'SPE 0', 'SPE 1']);
});
