import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeSystem } from '../../testing/makeSystem';
import {
  cpuHogs,
  every,
  forever,
  periodicLoop,
  quietProcesses,
  randomPause,
  waitChain,
} from '../../testing/system/workloads';
import { fold } from '../iterations/fold';
import { phases } from '../phases/phases';
import { laneNamed, simulatedTrace } from '../wakePath/testSystems';
import { findStructure } from './findStructure';

const MS = 1e6;
const durationNs = 400 * MS;

const loopsOf = (trace: Trace, method?: 'signal', lanes?: number[]) =>
  runToEnd(findStructure(trace, { scope: { lanes }, method })).loops;

test.each([undefined, 'signal' as const])('a periodic program is found among other threads (%s)', async (method) => {
  const processes = () => [...quietProcesses(), periodicLoop({ periodNs: 7 * MS })];
  const [loop, ...others] = loopsOf(await simulatedTrace({ durationNs, processes }), method);
  expect(others).toEqual([]);
  expect(loop.periodNs / MS).toBeCloseTo(7, 1);
  expect(loop.iterations).toBeGreaterThan(53);
});

test('threads that wait twice in each round do not halve its period', async () => {
  const processes = () => [waitChain({ threads: 4, waitNs: 0.3 * MS, periodNs: 1.5 * MS })];
  expect(loopsOf(await simulatedTrace({ durationNs, processes }))[0].periodNs / MS).toBeCloseTo(1.5, 1);
});

test('the tick, time slices and requests at random are no loop', async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const processes = () => [...quietProcesses(), ...(seed % 2 ? [cpuHogs({ threads: 1 + (seed >> 1) })] : [])];
    expect(loopsOf(await simulatedTrace({ seed, durationNs, processes }))).toEqual([]);
  }
});

test('a thread with next to no work has its loop found only if it is asked about', async () => {
  const ticker = { name: 'ticker', program: every(5 * MS, (os) => os.write(1)) };
  const trace = await simulatedTrace({ durationNs, processes: () => [cpuHogs({ threads: 1 }), [ticker]] });
  expect(loopsOf(trace)).toEqual([]);
  expect(loopsOf(trace, undefined, [laneNamed(trace, 'ticker')])[0].periodNs / MS).toBeCloseTo(5, 1);
});

test('on an idle system, one daemon among several is not the run', async () => {
  const poller = {
    name: 'poller',
    program: every(10 * MS, function* () {
      yield 0.1 * MS;
    }),
  };
  const daemon = (name: string) => ({
    name,
    program: forever(function* (os) {
      yield* os.sleep(randomPause(os, 10 * MS));
      yield os.machine.about(0.1 * MS);
    }),
  });
  const processes = () => [[poller], ...['mail', 'audio', 'power', 'print'].map((name) => [daemon(name)])];
  expect(loopsOf(await simulatedTrace({ durationNs, processes }))).toEqual([]);
  const alone = await simulatedTrace({ durationNs, processes: () => [[poller]] });
  expect(loopsOf(alone)[0].periodNs / MS).toBeCloseTo(10, 1);
});

test('time counts on the threads, and not again on their CPUs', async () => {
  const trace = await simulatedTrace({ processes: () => [periodicLoop({ threads: 2 })] });
  const [{ boundariesNs }] = loopsOf(trace);
  const rows = runToEnd(fold(trace, { boundariesNs })).rows.flat();
  expect(rows).toEqual([laneNamed(trace, 'loop-0'), laneNamed(trace, 'loop-1')]);
  const { signal } = runToEnd(phases(trace, { scope: {}, signal: 'running' }));
  expect(Math.max(...signal.values)).toBeCloseTo(2);
});

/** Twenty turns of two functions from 0 on, with no scheduler records. */
const functions = (endNs: number, lostNs = 0) =>
  makeSystem((s) => {
    if (lostNs > 0) s.lose(0, 0, lostNs, 1, 0);
    for (const ns of [0, endNs]) s.eventLane(NONE, 7).touch(ns);
    for (let i = 0; i < 20; i++) {
      for (const [name, from, to] of [['parse', 0, 200] as const, ['render', 210, 950] as const]) {
        s.enterFunction(1000 * i + from, NONE, 7, s.label(name));
        s.leaveFunction(1000 * i + to, NONE, 7, s.label(name));
      }
    }
  });

test('functions of a thread give its loop, even if it then stands still for most of the trace', () => {
  for (const endNs of [20_000, 1e9])
    expect(loopsOf(functions(endNs))).toMatchObject([{ iterations: 20, periodNs: 1000 }]);
});

test('a loop that lies mostly in a loss is not believed', () => {
  expect(loopsOf(functions(20_000, 15_000))).toEqual([]);
});
