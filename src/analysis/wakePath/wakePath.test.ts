import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isSystemThread } from '../../model/system';
import {
  BLOCKS,
  DIES,
  HARD_IRQ,
  PREEMPTED,
  SOFT_IRQ,
  type SystemSink,
  WAKEUP_DONE,
  WAKEUP_NEW,
  WAKING,
} from '../../model/systemSink';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeSystem } from '../../testing/makeSystem';
import { readTrace } from '../../testing/openHere';
import { simulate } from '../../testing/system/simulate';
import { quietProcesses, waitChain } from '../../testing/system/workloads';
import { ftraceText } from '../../testing/system/writeFtrace';
import { longWaits } from './longWaits';
import type { WakePath } from './results';
import { laneNamed, simulatedTrace } from './testSystems';
import { pathOf } from './wakePath';

const laneOf = ({ lanes }: Trace, tid: number) => lanes.findIndex((lane) => isSystemThread(lane) && lane.id === tid);

const path = (trace: Trace, lane: number, startNs = 0, endNs = trace.durationNs, mostPieces?: number) =>
  runToEnd(pathOf(trace, { lane, startNs, endNs, mostPieces }));

/** `0-10 7 running`, with the thread's id. */
const listing = ({ lanes, names }: Trace, { steps, pieces: { edgesNs, step } }: WakePath) =>
  Array.from(step, (row, i) => {
    const { lane, kind, interrupt, call } = steps[row];
    const details = [interrupt, call].filter((name) => name !== NONE).map((name) => names[name].text);
    return [`${edgesNs[i]}-${edgesNs[i + 1]}`, lanes[lane].id, kind, ...details].join(' ');
  });

/** A trace of two CPUs from 0 to 100. */
const system = (record: (system: SystemSink) => void) =>
  makeSystem((sink) => {
    for (const cpu of [0, 1]) for (const ns of [0, 100]) sink.eventLane(cpu, NONE).touch(ns);
    record(sink);
  });

/** Thread 1 waits for thread 2, which waits for an interrupt. */
const chain = (level: number, which: (sink: SystemSink) => number, more = (_: SystemSink) => {}) =>
  system((s) => {
    s.switch(0, 0, 0, PREEMPTED, 1);
    s.switch(10, 0, 1, BLOCKS, 2);
    s.enterCall(15, 0, 2, s.label('read'));
    s.switch(20, 0, 2, BLOCKS, 0);
    s.enterInterrupt(48, 0, level, which(s));
    s.wake(50, 0, 0, WAKING, 2);
    s.wake(52, 0, 0, WAKEUP_DONE, 2);
    s.leaveInterrupt(53, 0, level);
    s.switch(55, 0, 0, PREEMPTED, 2);
    s.leaveCall(56, 0, 2, 1);
    s.wake(70, 0, 2, WAKING, 1);
    s.wake(71, 0, 2, WAKEUP_DONE, 1);
    s.switch(80, 0, 2, BLOCKS, 1);
    more(s);
  });

describe('the path', () => {
  test.each([
    ['timer', SOFT_IRQ, () => 1],
    ['network', SOFT_IRQ, () => 3],
    ['disk', SOFT_IRQ, () => 4],
    ['interrupt IRQ 1 keyboard', HARD_IRQ, (s: SystemSink) => s.label('IRQ 1 keyboard')],
  ])('goes through the waker, down to: %s', (end, level, which) => {
    const trace = chain(level, which);
    expect(listing(trace, path(trace, laneOf(trace, 1)))).toEqual([
      '0-10 1 running',
      '10-20 2 running',
      `20-50 2 ${end} read`,
      '50-55 2 runnable',
      '55-70 2 running',
      '70-80 1 runnable',
      '80-100 1 running',
    ]);
  });

  test('sums its time by thread and cause', () => {
    const trace = chain(SOFT_IRQ, () => 4);
    expect(path(trace, laneOf(trace, 1), 10, 80).steps.slice(0, 2)).toMatchObject([
      { lane: laneOf(trace, 2), kind: 'disk', ns: 30, count: 1 },
      { lane: laneOf(trace, 2), kind: 'running', ns: 25, count: 2, longest: { startNs: 55, endNs: 70 } },
    ]);
  });

  test('goes on in the parent where the waker did not exist yet', () => {
    const trace = system((s) => {
      s.switch(0, 0, 0, PREEMPTED, 1);
      s.switch(10, 0, 1, BLOCKS, 2);
      s.wake(30, 0, 2, WAKEUP_NEW, 3);
      s.switch(40, 0, 2, BLOCKS, 3);
      s.wake(60, 0, 3, WAKEUP_DONE, 1);
      s.switch(65, 0, 3, DIES, 1);
    });
    expect(listing(trace, path(trace, laneOf(trace, 1), 10, 65))).toEqual([
      '10-30 2 running',
      '30-40 3 runnable',
      '40-60 3 running',
      '60-65 1 runnable',
    ]);
    expect(listing(trace, path(trace, laneOf(trace, 3), 50))).toEqual(['50-65 3 running', '65-100 3 exited']);
  });

  test('finds the parent from the fork alone', async () => {
    const cron = () => quietProcesses({ pauseNs: 1e6 });
    const text = ftraceText(simulate({ noise: 0, processes: cron })).replace(/.*sched_wakeup_new.*\n/g, '');
    const trace = await readTrace({ 'trace.txt': text });
    const { steps } = path(trace, laneNamed(trace, 'check'));
    expect(steps).toContainEqual(expect.objectContaining({ lane: laneNamed(trace, 'cron'), kind: 'timer' }));
  });

  test.each([
    ['an idle CPU', 0, undefined, '10-50 1 timer nanosleep'],
    ['a thread that only computes', 2, 'getpid', '10-50 1 timer nanosleep'],
    ['a thread that sends a signal', 2, 'kill', '10-50 2 running'],
  ])('without timer events, judges a sleep that seems to be ended by %s', (_, waker, call, piece) => {
    const trace = system((s) => {
      s.switch(0, 0, 0, PREEMPTED, 1);
      s.enterCall(5, 0, 1, s.label('nanosleep'));
      s.switch(10, 0, 1, BLOCKS, waker);
      if (call) s.enterCall(45, 0, 2, s.label(call));
      s.wake(50, 0, waker, WAKEUP_DONE, 1);
      if (call) s.leaveCall(52, 0, 2, 0);
      s.switch(55, 0, waker, PREEMPTED, 1);
      s.leaveCall(56, 0, 1, 0);
    });
    expect(listing(trace, path(trace, laneOf(trace, 1), 10, 50))).toEqual([piece]);
  });

  test('takes a wake-up that came before the thread left its CPU', () => {
    const trace = system((s) => {
      s.switch(0, 0, 0, PREEMPTED, 1);
      s.switch(0, 1, 0, PREEMPTED, 2);
      s.wake(19, 1, 2, WAKING, 1);
      s.switch(20, 0, 1, BLOCKS, 0);
      s.wake(22, 1, 2, WAKEUP_DONE, 1);
      s.switch(25, 0, 0, PREEMPTED, 1);
    });
    expect(listing(trace, path(trace, laneOf(trace, 1)))).toEqual([
      '0-20 1 running',
      '20-25 1 runnable',
      '25-100 1 running',
    ]);
  });

  test('leaves a wait unexplained if two threads seem to wake each other', () => {
    const trace = system((s) => {
      s.switch(0, 0, 0, PREEMPTED, 1);
      s.switch(0, 1, 0, PREEMPTED, 2);
      s.switch(10, 0, 1, BLOCKS, 0);
      s.switch(10, 1, 2, BLOCKS, 0);
      s.wake(50, 0, 1, WAKEUP_DONE, 2);
      s.wake(50, 1, 2, WAKEUP_DONE, 1);
    });
    expect(listing(trace, path(trace, laneOf(trace, 1), 10, 50))).toEqual(['10-50 2 blocked']);
  });

  test('is uncertain if any CPU lost records before the wake-up, even after the stretch', () => {
    const lossy = (startNs: number) =>
      chain(
        SOFT_IRQ,
        () => 4,
        (s) => s.lose(1, startNs, startNs + 5, 3, 0),
      );
    const [early, late] = [lossy(60), lossy(90)];
    expect(path(early, laneOf(early, 1), 10, 30)).toMatchObject({ losses: 1, firstLoss: { startNs: 60, endNs: 65 } });
    expect(path(late, laneOf(late, 1), 10, 30).losses).toBe(0);
  });

  test('follows a chain of threads that is deeper than a call stack', () => {
    const threads = 15_000;
    const trace = makeSystem((s) => {
      for (const ns of [0, 3 * threads]) s.eventLane(0, NONE).touch(ns);
      for (let tid = 1; tid <= threads; tid++) s.switch(tid, 0, tid - 1, BLOCKS, tid);
      for (let tid = threads; tid > 1; tid--) {
        s.wake(2 * threads - tid + 1, 0, tid, WAKEUP_DONE, tid - 1);
        s.switch(2 * threads - tid + 1, 0, tid, BLOCKS, tid - 1);
      }
    });
    const found = path(trace, laneOf(trace, 1), 1);
    expect(found.pieceCount).toBe(2 * threads - 1);
    expect(found.steps.every(({ kind }) => kind === 'running')).toBe(true);
  });

  test.each(['disk', 'timer', 'network'] as const)('finds the %s at the end of a simulated chain', async (cause) => {
    const trace = await simulatedTrace({ processes: () => [...quietProcesses(), waitChain({ cause, waitNs: 7e6 })] });
    const [{ lane, longest }] = runToEnd(longWaits(trace, { lanes: [laneNamed(trace, 'chain-0')] }));
    const { startNs, endNs } = longest[1];
    const [main] = path(trace, lane, startNs, endNs).steps;
    expect(main).toMatchObject({ lane: laneNamed(trace, 'chain-2'), kind: cause });
    expect(main.ns / (endNs - startNs)).toBeGreaterThan(0.8);
  });
});

describe('on any records, however senseless', () => {
  const below = (limit: number) => fc.nat(limit - 1);
  const records = fc.array(fc.tuple(below(3), below(5), below(2), below(5), below(5), below(3)), {
    maxLength: 120,
    size: 'max',
  });
  const traces = records.map((all) =>
    system((s) => {
      let ns = 0;
      s.switch(0, 0, 0, PREEMPTED, 1);
      for (const [stepNs, kind, cpu, tid, other, how] of all) {
        ns = Math.min(100, ns + stepNs);
        if (kind < 2) s.switch(ns, cpu, tid, how === 2 && other > 0 ? BLOCKS : how, other);
        else if (kind < 4) s.wake(ns, cpu, tid || NONE, how, other);
        else if (how === 0) s.enterInterrupt(ns, cpu, SOFT_IRQ, other);
        else s.leaveInterrupt(ns, cpu, SOFT_IRQ);
      }
    }),
  );
  const stretches = fc.tuple(below(101), below(101)).map((ends) => ends.sort((a, b) => a - b));
  const stepAt = ({ steps, pieces }: WakePath, ns: number) => {
    const { lane, kind } = steps[pieces.step[pieces.edgesNs.findLastIndex((edgeNs) => edgeNs <= ns)]];
    return { lane, kind };
  };

  test('the pieces tile the stretch, and joining them keeps that and the totals', () => {
    const property = fc.property(traces, stretches, fc.integer({ min: 3, max: 12 }), (trace, [from, to], most) => {
      const [exact, bounded] = [undefined, most].map((limit) => path(trace, laneOf(trace, 1), from, to, limit));
      for (const { pieces, steps, pieceCount } of [exact, bounded]) {
        expect([pieces.edgesNs[0], pieces.edgesNs.at(-1)]).toEqual([from, to]);
        expect(pieces.edgesNs.every((ns, i) => i === 0 || ns > pieces.edgesNs[i - 1])).toBe(true);
        expect(pieces.joined.reduce((sum, count) => sum + count, 0)).toBe(pieceCount);
        expect(steps.reduce((sum, { ns }) => sum + ns, 0)).toBe(to - from);
      }
      expect(bounded.pieces.step.length).toBeLessThanOrEqual(most);
      expect(bounded.steps).toEqual(exact.steps);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('the path of a part is that part of the path', () => {
    const property = fc.property(traces, stretches, (trace, [from, to]) => {
      const [whole, part] = [path(trace, laneOf(trace, 1)), path(trace, laneOf(trace, 1), from, to)];
      const instants = Array.from({ length: to - from }, (_, i) => from + i);
      expect(instants.map((ns) => stepAt(part, ns))).toEqual(instants.map((ns) => stepAt(whole, ns)));
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });
});

test('a wait lasts from leaving a CPU to getting one, and is cut to the scope', () => {
  const trace = chain(SOFT_IRQ, () => 4);
  const [first, second] = [1, 2].map((tid) => laneOf(trace, tid));
  expect(runToEnd(longWaits(trace, {}))).toMatchObject([
    {
      lane: second,
      life: { startNs: 10, endNs: 100 },
      runningNs: 35,
      waitingNs: 35,
      longest: [{ startNs: 20, endNs: 55 }],
    },
    { lane: first, runningNs: 30, waitingNs: 70, longest: [{ startNs: 10, endNs: 80, call: NONE }] },
  ]);
  expect(runToEnd(longWaits(trace, { lanes: [first], ranges: [{ startNs: 30, endNs: 60 }] }))).toMatchObject([
    { runningNs: 0, longest: [{ startNs: 30, endNs: 60 }] },
  ]);
});
