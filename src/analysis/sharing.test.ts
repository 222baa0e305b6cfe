import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLOCKS } from '../model/systemSink';
import { runToEnd } from '../model/task';
import { NONE } from '../model/trace';
import { makeSystem } from '../testing/makeSystem';
import { shareOut } from './sharing';
import { cpuUse, sharedCpuUse } from './system/cpuUse';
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
        const shares = shareOut(trace, sharedLatencies.lanes(trace, request), most, { costSpans: 1 });
        expect(shares.length).toBeGreaterThan(1);
        const mapped = shares.map((share) => structuredClone(runToEnd(sharedLatencies.map(share, request))));
        expect(sharedLatencies.merge(trace, request, mapped)).toEqual(runToEnd(latencies(trace, request)));
      },
    ),
    { seed: 1 },
  ));

const anyTurn = fc.record({ tid: fc.nat(3), ns: fc.integer({ min: 1, max: 1e6 }) });

test('CPU use that is shared out and merged is that of a single pass', () =>
  fc.assert(
    fc.property(
      fc.array(fc.array(anyTurn, { minLength: 2 }), { minLength: 2, maxLength: 4 }),
      fc.integer({ min: 2, max: 5 }),
      fc.nat(1e6),
      (turnsByCpu, most, startNs) => {
        const trace = makeSystem((system) => {
          // The CPUs take turns, so that the same threads run on all of them.
          let nowNs = 0;
          turnsByCpu.forEach((turns, cpu) => {
            let previous = 0;
            for (const { tid, ns } of [{ tid: 1, ns: 1 }, ...turns, { tid: 0, ns: 1 }]) {
              system.switch(nowNs, cpu, previous, BLOCKS, tid);
              [previous, nowNs] = [tid, nowNs + ns];
            }
          });
        });
        const request = { scope: { ranges: [{ startNs, endNs: startNs + trace.durationNs }] } };
        const shares = shareOut(trace, sharedCpuUse.lanes(trace, request), most, { costSpans: 1 });
        expect(shares.length).toBeGreaterThan(1);
        const mapped = shares.map((share) => structuredClone(runToEnd(sharedCpuUse.map(share, request))));
        expect(sharedCpuUse.merge(trace, request, mapped)).toEqual(runToEnd(cpuUse(trace, request)));
      },
    ),
    { seed: 1 },
  ));
