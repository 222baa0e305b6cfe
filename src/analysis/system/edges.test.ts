import { expect, test } from 'vitest';
import { BLOCKS, HARD_IRQ, PREEMPTED, WAKEUP_DONE } from '../../model/systemSink';
import { runToEnd } from '../../model/task';
import { NONE } from '../../model/trace';
import { makeSystem } from '../../testing/makeSystem';
import { cpuUse } from './cpuUse';
import { ioUse } from './ioUse';
import { latencies } from './latencies';
import { latencyPlot } from './latencyPlot';
import { threadStates } from './threadStates';

const run = (analysis, trace, request = {}) => runToEnd(analysis(trace, { scope: {}, ...request }));
const within = (startNs, endNs) => ({ ranges: [{ startNs, endNs }] });
const laneOf = (trace, key) => trace.lanes.findIndex((lane) => lane.key === key);

/** Thread 7 starts a read on CPU 0, blocks in it, ends it on CPU 1, and never leaves its next call. */
function migration(system) {
  system.eventLane(0, NONE).touch(0);
  system.switch(10, 0, 5, PREEMPTED, 7);
  system.enterCall(20, 0, NONE, system.label('read'));
  system.switch(30, 0, 7, BLOCKS, 0);
  system.enterInterrupt(48, 0, HARD_IRQ, system.label('IRQ 9 acpi'));
  system.wake(50, 0, NONE, WAKEUP_DONE, 7);
  system.leaveInterrupt(52, 0, HARD_IRQ);
  system.switch(60, 1, 0, PREEMPTED, 7);
  system.leaveCall(70, 1, NONE, 512);
  system.enterCall(80, 1, NONE, system.label('poll'));
  system.eventLane(1, NONE).touch(100);
}

const trace = makeSystem(migration);
const on = (...keys) => ({ lanes: keys.map((key) => laneOf(trace, key)) });

test('what has an end missing is not counted', () => {
  expect(run(cpuUse, trace)).toMatchObject({
    cpus: [
      { busyNs: 20, idleNs: 70, headNs: 10, switches: 2 },
      { busyNs: 40, idleNs: 0, headNs: 0, switches: 1 },
    ],
    threads: [{ lane: laneOf(trace, 't7'), ns: 60, turns: 2 }],
  });
  expect(run(threadStates, trace)).toMatchObject({
    runningNs: 20,
    runnableNs: 10,
    blockedNs: 20,
    threads: { length: 2 },
  });
  expect(run(latencies, trace, { of: 'syscalls' }).rows).toMatchObject([{ label: 'read', count: 1, totalNs: 50 }]);
});

test('a call counts whole where it starts, and its bytes where it returns', () => {
  const seen = (scope) => [
    run(latencies, trace, { of: 'syscalls', scope }).all.totalNs,
    run(ioUse, trace, { scope }).calls.readBytes,
  ];
  expect([within(0, 21), within(21, 100), on('cpu0'), on('cpu1'), on('t7'), on('t5')].map(seen)).toEqual([
    [50, 0],
    [0, 512],
    [50, 0],
    [0, 512],
    [50, 512],
    [0, 0],
  ]);
});

test('a wake-up belongs to the CPU that the thread gets, even after the window', () => {
  const waited = (key) =>
    run(latencies, trace, { of: 'wakeups', scope: { ...on(key), ...within(45, 55) } }).all.totalNs;
  expect(['cpu0', 'cpu1'].map(waited)).toEqual([0, 10]);
});

test('a scope with no time in it gives empty results', () => {
  const scope = within(500, 600);
  expect(run(cpuUse, trace, { scope, columns: 4 })).toMatchObject({ busyNs: 0, threads: [] });
  expect(run(ioUse, trace, { scope, columns: 4 }).calls.lanes).toEqual([]);
  const { all, rows } = run(latencies, trace, { of: 'syscalls', scope });
  expect([all.count, rows]).toEqual([0, []]);
  expect(run(latencyPlot, trace, { of: 'syscalls', scope, ...all }).slowest).toEqual([]);
});

test('threads with equal time go by id', () => {
  const tied = makeSystem((system) => {
    for (const [cpu, tid] of [30, 4, 200].entries()) {
      system.eventLane(cpu, NONE).touch(0);
      system.switch(0, cpu, 0, PREEMPTED, tid);
      system.eventLane(cpu, NONE).touch(9);
    }
  });
  expect(run(cpuUse, tied).threads.map(({ lane }) => tied.lanes[lane].id)).toEqual([4, 30, 200]);
});

test('only a loss that can bear on a result makes it uncertain', () => {
  const lossy = makeSystem((system) => {
    migration(system);
    system.lose(1, 62, 68, 3, 0);
  });
  const doubt = { stretches: 1, events: 3, packets: 0 };
  for (const analysis of [cpuUse, ioUse, threadStates, latencies]) {
    const uncertain = (scope) => run(analysis, lossy, { of: 'syscalls', scope }).uncertain;
    expect([{}, within(65, 66), within(0, 62), within(68, 100)].map(uncertain)).toEqual([
      doubt,
      doubt,
      undefined,
      undefined,
    ]);
    expect(uncertain(on('cpu0'))).toEqual(analysis === cpuUse ? undefined : doubt);
  }
});

test("two hosts' threads and interrupts stay apart, and their calls are summed", () => {
  const pair = makeSystem(
    (system, _, nextPart) => {
      migration(system);
      migration(nextPart({ host: 1, stream: 1 }));
    },
    { hosts: ['a', 'b'] },
  );
  const rows = (of) => run(latencies, pair, { of }).rows.map(({ label, count }) => `${label}: ${count}`);
  expect(rows('syscalls')).toEqual(['read: 2']);
  expect(rows('interrupts')).toEqual(['a/IRQ 9 acpi: 1', 'b/IRQ 9 acpi: 1']);
  expect(rows('wakeups')).toEqual(['a/Process 7: 1', 'b/Process 7: 1']);
  const plot = run(latencyPlot, pair, { of: 'interrupts', label: 'b/IRQ 9 acpi', floorNs: 4, maxNs: 4 });
  expect(plot.slowest).toMatchObject([{ lane: laneOf(pair, 'b/cpu0'), startNs: 48, endNs: 52 }]);
});
