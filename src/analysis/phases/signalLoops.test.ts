import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Repetition } from './phaseResult';
import { type SignalLoopsRequest, signalRepetitions } from './signalLoops';
import { aperiodicRun, BURST_LAWS, recordRun } from './testRuns';

const MS = 1e6;

const loopsOf = (trace: Trace, request: Partial<SignalLoopsRequest> = {}): Repetition[] =>
  runToEnd(signalRepetitions(trace, { scope: {}, ...request }));

/** Each of `expected` is a count and a period. An iteration may start anywhere, so counts may be off by one. */
function expectLoops(loops: Repetition[], expected: [number, number][]): void {
  expect(loops).toHaveLength(expected.length);
  expected.forEach(([count, periodNs], i) => {
    expect(Math.abs(loops[i].boundariesNs.length - 1 - count)).toBeLessThanOrEqual(1);
    expect(loops[i].periodNs / periodNs).toBeCloseTo(1, 1);
  });
  const boundariesNs = loops.flatMap((loop) => [...loop.boundariesNs]);
  expect(boundariesNs).toEqual(boundariesNs.toSorted((a, b) => a - b));
}

describe('signalRepetitions', { timeout: 30_000 }, () => {
  it('counts the iterations of a noisy loop between start-up and output', () => {
    const cases = [fc.integer(), fc.integer({ min: 8, max: 2000 }), fc.constantFrom(1e3, 1e6, 1e9)] as const;
    fc.assert(
      fc.property(...cases, (seed, count, periodNs) => {
        const [trace, loop] = recordRun(3, seed, (run) => {
          run.step(count * periodNs, periodNs);
          const range = run.loop(count, periodNs, 0.1);
          run.step(0.3 * count * periodNs, periodNs);
          return range;
        });
        expectLoops(loopsOf(trace), [[count, (loop.endNs - loop.startNs) / count]]);
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it('finds no loop in random bursts', () => {
    const cases = [fc.integer(), fc.constantFrom(12, 40, 150, 1000), fc.constantFrom(...BURST_LAWS)] as const;
    fc.assert(
      fc.property(...cases, (seed, steps, law) => loopsOf(aperiodicRun(seed, 3, steps, law)).length === 0),
      { seed: 1, numRuns: 15 },
    );
  });

  it('finds no loop in ranks that finish one after another', () => {
    const [trace] = recordRun(16, 1, ({ recorder }) => {
      for (let rank = 0; rank < 16; rank++) recorder.call(rank, 'MPI_Reduce', (rank + 1) * MS, 17 * MS);
    });
    expect(loopsOf(trace)).toEqual([]);
  });

  it('follows a period that doubles', () => {
    const [trace] = recordRun(2, 1, (run) => {
      for (let i = 0; i < 100; i++) run.iteration((1 + i / 100) * MS);
    });
    expectLoops(loopsOf(trace), [[100, 1.5 * MS]]);
  });

  it('carries a loop across checkpoints and flushes', () => {
    const [trace] = recordRun(3, 1, (run) => {
      for (let block = 0; block < 6; block++) {
        run.loop(30, MS);
        if (block === 2) run.flush(150 * MS);
        else if (block < 5) run.step(0.1 * MS, 12.3 * MS, 0, 'MPI_File_write_all');
      }
    });
    const [loop, ...others] = loopsOf(trace);
    expect(others).toEqual([]);
    expect(loop.periodNs / MS).toBeCloseTo(1, 1);
    expect(Math.abs(loop.boundariesNs.length - 1 - 180)).toBeLessThanOrEqual(5);
  });

  it('keeps two stages apart, also when one period is twice the other', () => {
    const [trace] = recordRun(2, 1, (run) => {
      run.loop(200, MS);
      run.loop(80, 2 * MS);
    });
    expectLoops(loopsOf(trace), [
      [200, MS],
      [80, 2 * MS],
    ]);
  });

  it('prefers an outer loop to one that fills part of its iterations', () => {
    const [trace] = recordRun(2, 1, (run) => {
      for (let i = 0; i < 20; i++) {
        run.step(10 * MS, MS);
        run.loop(9, MS);
      }
    });
    expectLoops(loopsOf(trace), [[20, 20 * MS]]);
  });

  it('takes functions as the bursts of a lane that only computes', () => {
    const [trace] = recordRun(1, 1, ({ recorder }) => {
      recorder.call(0, 'main', 0, 60 * MS, () => {
        for (let i = 0; i < 60; i++) recorder.call(0, 'step', i * MS, (i + 1) * MS);
      });
    });
    expectLoops(loopsOf(trace), [[60, MS]]);
  });

  it('tracks the period that the user picked, and no other', () => {
    const [trace] = recordRun(2, 1, (run) => run.loop(120, MS));
    expectLoops(loopsOf(trace, { periodNs: 4.1 * MS }), [[30, 4 * MS]]);
    for (const periodNs of [0, -1, 1, Number.NaN, 1e12]) expect(loopsOf(trace, { periodNs })).toEqual([]);
  });

  it('stays within each range of the scope', () => {
    const [trace] = recordRun(2, 1, (run) => run.loop(100, MS, 0));
    const ranges = [
      { startNs: 0, endNs: 20 * MS },
      { startNs: 50 * MS, endNs: 90 * MS },
    ];
    expectLoops(loopsOf(trace, { scope: { ranges } }), [
      [20, MS],
      [40, MS],
    ]);
    expect(loopsOf(trace, { scope: { ranges: [] } })).toEqual([]);
  });
});
