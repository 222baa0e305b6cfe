import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { traceInfo } from '../summary/traceInfo';
import { flushRanges } from './flushes';
import { type Phases, SIGNAL_KINDS, type SignalKind } from './phaseResult';
import { phases } from './phases';
import { publishedRegions } from './publishedLoops';
import { overlap } from './ranges';
import { mean } from './samples';
import { availableSignals } from './signalChoices';
import { aperiodicRun, BURST_LAWS, recordRun } from './testRuns';

const MS = 1e6;

const phasesOf = (trace: Trace, signal: SignalKind = 'duration', scope: Scope = {}): Phases =>
  runToEnd(phases(trace, { scope, signal }));

const periodsOf = (trace: Trace, signal: SignalKind = 'duration', scope: Scope = {}) =>
  runToEnd(publishedRegions(trace, { scope, signal })).flatMap(({ period }) => period ?? []);

const indexOfLargest = (values: Float32Array | number[]): number => values.indexOf(Math.max(...values));

describe('the published method', { timeout: 30_000 }, () => {
  it('finds the period and count of a loop between start-up and output, at any time scale', () => {
    const cases = [fc.integer(), fc.integer({ min: 8, max: 2000 }), fc.constantFrom(1e3, 1e6, 1e9)] as const;
    fc.assert(
      fc.property(...cases, (seed, count, periodNs) => {
        const [trace] = recordRun(3, seed, (run) => {
          run.step(0.4 * count * periodNs, periodNs);
          run.loop(count, periodNs);
          run.step(0.1 * count * periodNs, periodNs);
        });
        const [period, ...others] = periodsOf(trace);
        expect(others).toEqual([]);
        expect(period.periodNs / periodNs).toBeCloseTo(1, 1);
        expect(Math.abs(period.boundariesNs.length - 1 - count)).toBeLessThanOrEqual(Math.max(1, 0.05 * count));
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it('finds no period in random bursts', () => {
    const cases = [fc.integer(), fc.constantFrom(12, 40, 150, 1000), fc.constantFrom(...BURST_LAWS)] as const;
    fc.assert(
      fc.property(...cases, (seed, steps, law) => periodsOf(aperiodicRun(seed, 3, steps, law)).length === 0),
      { seed: 1, numRuns: 15 },
    );
  });

  it('tells two loops apart, and sees only the one in scope', () => {
    const [trace, second] = recordRun(2, 1, (run) => {
      run.loop(40, 10 * MS);
      run.step(100 * MS, MS);
      return run.loop(100, 3 * MS);
    });
    const inMs = (scope: Scope) => periodsOf(trace, 'duration', scope).map(({ periodNs }) => Math.round(periodNs / MS));
    expect(inMs({})).toEqual([10, 3]);
    expect(inMs({ ranges: [second], lanes: [1] })).toEqual([3]);
  });

  it('finds the loop inside a period', () => {
    const [trace] = recordRun(2, 1, (run) => {
      for (let i = 0; i < 12; i++) {
        run.step(40 * MS, MS);
        run.loop(15, 4 * MS, 0.005);
      }
    });
    const [{ periodNs, inner }] = periodsOf(trace);
    expect(periodNs / (101 * MS)).toBeCloseTo(1, 1);
    expect(inner.map((loop) => Math.round(loop.periodNs / MS))).toEqual([4]);
  });

  it('closes the gap between near flushes and keeps the representative part clear of them', () => {
    const [trace, flushes] = recordRun(2, 1, (run) => {
      run.loop(30, 10 * MS);
      const first = run.flush(8 * MS);
      run.step(0.1 * MS, 0.1 * MS);
      const second = run.flush(8 * MS);
      run.loop(70, 10 * MS);
      return [first, second];
    });
    expect(flushRanges(trace, {})).toEqual(flushes);
    expect(flushRanges(trace, { lanes: [1] })).toEqual([]);
    const { perturbed, regions } = phasesOf(trace);
    expect(perturbed).toEqual([{ startNs: flushes[0].startNs, endNs: flushes[1].endNs }]);
    const [{ analysed, period }] = regions;
    expect(analysed.startNs).toBe(flushes[1].endNs);
    expect(period && overlap(period.representative, perturbed[0])).toBe(false);
  });

  it('makes each signal from its own records', () => {
    const trace = makeTrace(2, ({ call, lane, sink }) => {
      const roles = ['instructions', 'cycles'] as const;
      const reading = sink.defineReading({ counters: roles.map((role) => ({ name: role, mode: 'delta', role })) });
      for (const rank of [0, 1]) lane(rank).read(0, reading, Float64Array.of(0, 0), 2);
      for (let ns = 0; ns < 200 * MS; ns += 4 * MS) {
        for (const rank of [0, 1]) {
          lane(rank).read(ns + 3 * MS, reading, Float64Array.of(6000, 3000), 2);
          call(rank, 'MPI_Sendrecv', ns + 3 * MS, ns + 4 * MS, () => {
            lane(rank).message(ns + 3 * MS, ns + 3 * MS, ns + 4 * MS, 1 - rank, 0, 1e6);
          });
          lane(rank).read(ns + 4 * MS, reading, Float64Array.of(1000, 1000), 2);
        }
      }
    });
    expect(availableSignals(traceInfo(trace))).toEqual(SIGNAL_KINDS);
    const means = {
      duration: 4.5,
      rootDuration: 1.5 * Math.sqrt(3),
      running: 1.5,
      p2p: 0.5,
      bandwidth: 500,
      ipc: 1.75,
    };
    for (const kind of SIGNAL_KINDS) {
      const { signal, regions } = phasesOf(trace, kind);
      expect(mean(signal.values), kind).toBeCloseTo(means[kind], 2);
      expect((regions[0].period?.periodNs ?? 0) / MS, kind).toBeCloseTo(4, 2);
    }
  });
});

describe('the plots', () => {
  it.each([30, 3000])('peak at the period of %i iterations that follow a huge burst', (count) => {
    const [trace] = recordRun(2, 1, (run) => {
      run.step((count / 2) * MS, MS);
      for (let i = 0; i < count; i++) run.step(0.6 * MS, 0.4 * MS, 0.01);
    });
    const { scalogram, regions } = phasesOf(trace);
    const column = Math.round(0.7 * scalogram.columns);
    const profile = Array.from(scalogram.periodsNs, (_, row) => scalogram.power[row * scalogram.columns + column]);
    expect(profile[scalogram.periodsNs.findIndex((ns) => ns > 0.93 * MS)]).toBeGreaterThan(0.6);
    expect(mean(profile)).toBeLessThan(0.35);
    expect(scalogram.power.every((power) => power >= 0 && power <= 1)).toBe(true);

    const [{ spectrum, autocorrelation, peaks }] = regions;
    expect(spectrum.periodsNs[indexOfLargest(spectrum.amplitudes)] / MS).toBeCloseTo(1, 1);
    expect(spectrum.periodsNs.length).toBeLessThanOrEqual(1024);
    expect(autocorrelation.values.length).toBeLessThanOrEqual(1024);
    expect(autocorrelation.values[Math.round(peaks[0].lagNs / autocorrelation.lagStepNs)]).toBeGreaterThan(0.9);
  });

  it('give a flat scope one region without a period, however late and short it is', () => {
    const [trace] = recordRun(2, 1, (run) => run.step(1e14, MS));
    const range = { startNs: 9e13, endNs: 9e13 + 1e4 };
    const { regions, scalogram } = phasesOf(trace, 'running', { ranges: [range] });
    expect(regions).toMatchObject([{ ...range, verdict: expect.stringContaining('flat') }]);
    expect(scalogram.power.every((power) => power === 0)).toBe(true);
  });

  it('are empty where there is nothing to make them from', () => {
    const [trace] = recordRun(2, 1, (run) => run.loop(5, MS));
    expect(phasesOf(trace, 'ipc').signal.values).toHaveLength(0);
    expect(phasesOf(trace, 'duration', { lanes: [] }).signal.values).toHaveLength(0);
    expect(phasesOf(trace, 'duration', { ranges: [] }).regions).toEqual([]);
  });
});
