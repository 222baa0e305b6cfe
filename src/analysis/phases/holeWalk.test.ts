import fc from 'fast-check';
import { expect, it } from 'vitest';
import { laneActivity, Sweep } from '../../model/activity';
import { NONE } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { holeWalk } from './holeWalk';
import { BATCH, StretchWalk, type Walk } from './walks';

function edgesOf(walk: Walk): number[] {
  const batch = new Float64Array(2 * BATCH);
  const edges: number[] = [];
  while (!walk.hasEnded) edges.push(...batch.subarray(0, walk.fill(batch)));
  return edges;
}

const short = fc.nat(3);
const items = fc.array(fc.record({ gap: short, length: short, computes: fc.boolean(), isNested: fc.boolean() }));

it('gives the stretches that a sweep gives, on every lane that it accepts', () => {
  let accepted = 0;
  fc.assert(
    fc.property(items, items, fc.boolean(), fc.nat(10), fc.nat(50), (calls, states, hasRest, startNs, lengthNs) => {
      const trace = makeTrace(1, ({ call, lane, state }) => {
        let ns = 0;
        for (const { gap, length, computes } of states) {
          lane(0).span(ns + gap, ns + gap + length, computes ? state('Running', 'compute') : state('Idle', 'idle'));
          ns += gap + length;
        }
        ns = 0;
        for (const { gap, length, computes, isNested } of calls) {
          const fromNs = ns + gap;
          ns = fromNs + length;
          call(0, computes && hasRest ? 'solve' : 'MPI_Wait', fromNs, ns, () => {
            if (isNested) call(0, gap > 0 ? 'MPI_Test' : 'callback', fromNs, (fromNs + ns) / 2);
          });
        }
      });
      if (!hasRest) trace.lanes[0].restName = NONE;
      const surface = laneActivity(trace, 0);
      const range = { startNs, endNs: startNs + lengthNs };
      const walk = holeWalk(surface, range);
      if (!walk) return;
      accepted++;
      const isWanted = Uint8Array.from(trace.names, ({ category }) => (category === 'compute' ? 1 : 0));
      expect(edgesOf(walk)).toEqual(edgesOf(new StretchWalk(new Sweep(surface, startNs, range.endNs), isWanted)));
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(accepted).toBeGreaterThan(100);
});
