import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../model/task';
import { NONE } from '../model/trace';
import { makeSystem } from '../testing/makeSystem';
import { shareOut } from './sharing';
import { latencies, sharedLatencies } from './system/latencies';

const anyCall = fc.record({
  tid: fc.integer({ min: 1, max: 9 }),
  name: fc.constantFrom('read', 'poll'),
  ns: fc.nat(1e6),
});

test('a latency table that is shared out and merged is the one of a single pass', () =>
  fc.assert(
    fc.property(
      fc.array(anyCall, { minLength: 4 }),
      fc.integer({ min: 2, max: 5 }),
      fc.nat(1e6),
      (calls, most, startNs) => {
        const trace = makeSystem((system) => {
          calls.forEach(({ tid, name, ns }, i) => {
            system.enterCall(2e6 * i, NONE, tid, system.label(name));
            system.leaveCall(2e6 * i + ns, NONE, tid, 0);
          });
        });
        const request = { of: 'syscalls', scope: { ranges: [{ startNs, endNs: trace.durationNs }] } };
        const shares = shareOut(trace, sharedLatencies.lanes(trace, request), most, 1);
        expect(shares.length).toBeGreaterThan(1);
        const mapped = shares.map((share) => structuredClone(runToEnd(sharedLatencies.map(share, request))));
        expect(sharedLatencies.merge(trace, request, mapped)).toEqual(runToEnd(latencies(trace, request)));
      },
    ),
    { seed: 1 },
  ));
