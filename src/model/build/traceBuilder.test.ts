import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arbitraryRun, listPlainSpans, traceOf } from '../../testing/arbitraryRun';
import { listFaults, listMessages, listSpans } from '../../testing/listings';
import { makeTrace } from '../../testing/makeTrace';
import { checkSound } from '../../testing/soundness';

/** Each step, such as `+a@3` or `-a@5`, enters or leaves a region at a time. */
const steps = (text, overrides = {}) =>
  makeTrace(
    1,
    ({ lane, region }) => {
      for (const [, sign, name, ns] of text.matchAll(/([+-])(\w+)@(\d+)/g)) {
        lane(0)[sign === '+' ? 'enter' : 'leave'](Number(ns), region(name));
      }
    },
    overrides,
  );

describe('nesting', () => {
  test('gives any run its depths, in rows that are sorted', () =>
    fc.assert(
      fc.property(arbitraryRun, (run) => {
        const trace = traceOf(run);
        for (const [rank, { calls, states }] of run.entries()) {
          expect(listSpans(trace, `r${rank}`, 'Calls')).toEqual(listPlainSpans(calls));
          expect(listSpans(trace, `r${rank}`, 'State')).toEqual(listPlainSpans(states));
        }
        expect(trace.diagnostics).toEqual([]);
      }),
      { seed: 1 },
    ));

  test.each([
    ['recursion', '+f@0 +f@1 -f@2 -f@3', ['f 0-3', '.f 1-2'], {}],
    ['crossed regions', '+a@0 +b@1 -a@2 +c@3 -c@4 -b@5 +d@5 -d@6', ['a 0-2', 'd 5-6', '.b 1-5', '..c 3-4'], {}],
    ['a region never entered', '+a@0 -b@1 -a@2', ['a 0-2'], { 'never-entered': 1 }],
    ['regions never left', '+a@0 +b@1 +c@2 -c@4', ['a 0-4', '.b 1-4', '..c 2-4'], { 'never-left': 2 }],
    ['a step back in time', '+a@0 +b@5 -b@3 -a@6', ['a 0-6', '.b 5-5'], { 'time-steps-back': 1 }],
  ])('handles %s', (_, text, spans, faults) => {
    const trace = steps(text);
    expect([listSpans(trace), listFaults(trace)]).toEqual([spans, faults]);
  });

  test.each([
    ['shuffled', '-a@2 +b@2 +a@0 -b@4', ['a 0-2', 'b 2-4']],
    ['backwards', '-b@4 +b@2 -a@2 +a@0', ['a 0-2', 'b 2-4']],
  ])('sorts records that may be in any order: %s', (_, text, spans) => {
    expect(listSpans(steps(text, { order: 'any' }))).toEqual(spans);
  });

  test('is sound for any records at all', () => {
    const step = fc.tuple(fc.constantFrom('+', '-'), fc.constantFrom('a@', 'b@', 'c@'), fc.nat(20));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 30, size: 'max' }), fc.constantFrom('any', 'recorded'), (list, order) =>
        checkSound(steps(list.map((parts) => parts.join('')).join(' '), { order })),
      ),
      { seed: 2 },
    );
  });

  test('has a limit, which is named', () => {
    expect(() => steps('+f@0 '.repeat(10_001))).toThrow(/more than 10,000 spans open at once/);
  });
});

test('time starts at the first record of any lane', () => {
  const trace = makeTrace(
    3,
    ({ call }) => {
      call(0, 'a', 150, 160);
      call(1, 'a', 100, 120);
    },
    { baseNs: 10n ** 18n },
  );
  expect([trace.originNs, trace.durationNs]).toEqual([10n ** 18n + 100n, 60]);
  expect(trace.lanes.map(({ firstNs, lastNs }) => `${firstNs}-${lastNs}`)).toEqual(['50-60', '0-20', 'NaN-NaN']);
});

test('between two ranks, on one communicator and tag, the n-th send meets the n-th receive posted', () => {
  const end = fc.record({
    from: fc.nat(2),
    to: fc.nat(2),
    communicator: fc.nat(1),
    tag: fc.oneof(fc.nat(1), fc.nat(60)),
  });
  const ends = fc.array(end, { maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(ends, ends, (sends, receives) => {
      // Receives complete in the opposite order to their posting.
      const completedNs = (i) => 2000 - i;
      const trace = makeTrace(3, ({ lane }) => {
        lane(0).touch(0);
        for (const [i, s] of sends.entries()) lane(s.from).send(i, s.to, s.communicator, s.tag, i, Number.NaN);
        for (const [i, r] of receives.entries()) lane(r.to).post(500 + i, i);
        for (const [i, r] of [...receives.entries()].reverse()) {
          lane(r.to).receive(completedNs(i), r.from, r.communicator, r.tag, 0, i);
        }
      });
      const waiting = receives.map((receive) => JSON.stringify(receive));
      const expected = sends.map((send, i) => {
        const met = waiting.indexOf(JSON.stringify(send));
        if (met >= 0) waiting[met] = '';
        return `r${send.from}@${i} > r${send.to}@${met < 0 ? Number.NaN : completedNs(met)} ${i}B`;
      });
      expect(listMessages(trace).sort()).toEqual(expected.sort());
      expect(listFaults(trace)['receive-without-send'] ?? 0).toBe(waiting.filter(Boolean).length);
    }),
    { seed: 3, numRuns: 40 },
  );
});
