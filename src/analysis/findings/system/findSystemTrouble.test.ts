import { describe, expect, test } from 'vitest';
import type { Scope } from '../../../model/scope';
import { BLOCKS, PREEMPTED, SOFT_IRQ, type SystemSink, WAKEUP_DONE } from '../../../model/systemSink';
import { runToEnd } from '../../../model/task';
import { NONE, type Trace } from '../../../model/trace';
import { makeSystem } from '../../../testing/makeSystem';
import type { ThreadSpec } from '../../../testing/system/workload';
import * as workloads from '../../../testing/system/workloads';
import { findStructure } from '../../loops/findStructure';
import { latencies } from '../../system/latencies';
import { simulatedTrace } from '../../wakePath/testSystems';
import { findings } from '../findings';

const MS = 1e6;

function faults(trace: Trace, scope: Scope = {}) {
  const structure = runToEnd(findStructure(trace, { scope }));
  return runToEnd(findings(trace, { scope, structure })).filter(({ id }) => id !== 'loop');
}

const planted = (process: () => ThreadSpec[], seed = 1) =>
  simulatedTrace({ seed, durationNs: 400 * MS, processes: () => [...workloads.quietProcesses(), process()] });

/** One second of one CPU. */
const system = (record: (system: SystemSink) => void) =>
  makeSystem((sink) => {
    for (const ns of [0, 1000 * MS]) sink.eventLane(0, NONE).touch(ns);
    sink.switch(0, 0, 0, PREEMPTED, 1);
    record(sink);
  });

/** Thread 1 sleeps in a call for 200 ms, until a soft interrupt. */
const sleepIn = (call: string, vector: number, more = (_: SystemSink) => {}) =>
  system((s) => {
    s.enterCall(100 * MS, 0, 1, s.label(call));
    s.switch(100 * MS, 0, 1, BLOCKS, 0);
    s.enterInterrupt(300 * MS, 0, SOFT_IRQ, vector);
    s.wake(300 * MS, 0, 0, WAKEUP_DONE, 1);
    s.leaveInterrupt(300 * MS, 0, SOFT_IRQ);
    s.switch(300 * MS, 0, 0, PREEMPTED, 1);
    s.leaveCall(300 * MS, 0, 1, 0);
    more(s);
  });

const [TIMER, NETWORK, DISK, TASKLET] = [1, 3, 4, 6];

describe('a healthy system has no findings', () => {
  test.each([
    ['one thread that never pauses', () => workloads.cpuHogs({ threads: 1 })],
    ['a short burst of work', () => workloads.cpuHogs({ startNs: 100 * MS, endNs: 130 * MS })],
    ['a loop on several threads', () => workloads.periodicLoop({ threads: 3 })],
    ['a chain of unlike threads', () => workloads.waitChain()],
  ])('%s', async (_, process) => {
    for (const seed of [1, 2, 3]) expect(faults(await planted(process, seed))).toEqual([]);
  });

  test.each([
    ['nanosleep', TIMER],
    ['epoll_wait', DISK],
    ['futex', TASKLET],
    ['wait4', TASKLET],
    ['read', TASKLET],
    ['read', NETWORK],
    ['ioctl', TIMER],
  ])('a sleep in %s', (call, vector) => expect(faults(sleepIn(call, vector))).toEqual([]));
});

describe('CPUs', () => {
  test('saturation costs what a CPU for each thread would save', async () => {
    const trace = await planted(() => workloads.cpuHogs({ cpu: 3, threads: 2, startNs: 200 * MS }));
    const [found, ...others] = faults(trace);
    expect(others).toEqual([]);
    expect(found).toMatchObject({ id: 'saturated-cpu', title: 'CPU 3 is saturated', view: { system: 'cpu' } });
    expect(found.share).toBeCloseTo(0.25, 1);
    expect(found.evidence).toMatch(/other CPUs are idle.*hog-/);
    expect(faults(trace, { ranges: [{ startNs: 0, endNs: 190 * MS }] })).toEqual([]);
  });

  test('where many threads share the time, none is named as the cause', async () => {
    const [found] = faults(await planted(() => workloads.cpuHogs({ cpu: 3, threads: 20 })));
    expect(found.evidence).toMatch(/the time goes to \d+ threads, none for more than [\d.]+%\.$/);
  });

  const heldUp = (more = (_: SystemSink) => {}) =>
    system((s) => {
      s.wake(100 * MS, 0, 1, WAKEUP_DONE, 2);
      s.switch(130 * MS, 0, 1, BLOCKS, 2);
      more(s);
    });

  test('a long wait names the thread in the way, and a row of the System tab', () => {
    const trace = heldUp();
    const [found, ...others] = faults(trace);
    expect(others).toEqual([]);
    expect(found).toMatchObject({ id: 'cpu-wait', share: 0.03, view: { range: { startNs: 100 * MS } } });
    expect(found.evidence).toMatch(/30.0 ms while CPU 0 runs .*1 for 100%/);
    expect(found.view.latency).toBe(runToEnd(latencies(trace, { scope: {}, of: 'wakeups' })).rows[0].label);
  });

  test('a queue that only lost switches make is no saturation', () => {
    const trace = system((s) => {
      s.wake(100 * MS, 0, 1, WAKEUP_DONE, 2);
      s.lose(0, 105 * MS, 395 * MS, 4000, 0);
      s.switch(400 * MS, 0, 1, BLOCKS, 2);
    });
    expect(faults(trace).map(({ id }) => id)).toEqual(['lost-events']);
  });

  test('a wait across lost events is not believed', () => {
    expect(faults(heldUp((s) => s.lose(0, 105 * MS, 125 * MS, 40, 0)))).toMatchObject([
      { id: 'lost-events', title: 'The tracer lost 40 events', share: 0, view: { range: { startNs: 105 * MS } } },
    ]);
  });
});

describe('calls and disks', () => {
  test('calls that work long in the kernel', async () => {
    const [found, ...others] = faults(await planted(() => workloads.slowCalls({ oneIn: 100 })));
    expect(others).toEqual([]);
    expect(found).toMatchObject({ id: 'slow-syscalls', view: { system: 'syscalls', latency: 'write' } });
    expect(found.share).toBeGreaterThan(0.1);
    expect(found.share).toBeLessThan(0.22);
  });

  test('a read that waits for the disk is slow, and so is any sleep in a call that should be prompt', () => {
    expect(faults(sleepIn('read', DISK))).toMatchObject([{ id: 'slow-syscalls', share: 0.2 }]);
    expect(faults(sleepIn('fsync', TASKLET))).toMatchObject([{ share: 0.2, view: { panel: 'wakePath' } }]);
  });

  test('slow requests are charged to the disk, and not again to the calls', async () => {
    const found = faults(await planted(() => workloads.slowDisk()));
    expect(found).toMatchObject([{ id: 'slow-disk', view: { system: 'requests' } }]);
    expect(found[0].share).toBeCloseTo(150 / 400, 1);
  });

  test('a stalled request that nobody waits for costs nothing', () => {
    const trace = system((s) => {
      s.issueRequest(100 * MS, 8 << 20, 0, 4096, 'write');
      s.completeRequest(400 * MS, 8 << 20, 0);
    });
    expect(faults(trace)).toMatchObject([{ id: 'slow-disk', share: 0 }]);
  });
});
