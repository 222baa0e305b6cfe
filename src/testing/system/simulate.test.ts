import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulatedEvents } from './arbitraryEvents';
import { listEvents } from './eventList';
import { oracle } from './oracle';
import { simulate } from './simulate';
import { cpuHogs, pinnedSleeper, quietProcesses, slowCalls, slowDisk, waitChain } from './workloads';

const run = (processes, options = {}) => listEvents(simulate({ processes, ...options }));

test('a seed decides the run', () => {
  const recording = simulate({ seed: 3, processes: quietProcesses });
  expect(listEvents(recording)).toEqual(listEvents(recording));
  expect(run(quietProcesses, { seed: 4 })).not.toEqual(listEvents(recording));
});

test('a run stops at the number of events asked for, or when its threads are gone', () => {
  expect(run(quietProcesses, { maxEvents: 777 })).toHaveLength(777);
  const events = run(() => [cpuHogs({ endNs: 10e6 })], { maxEvents: 1e6 });
  expect(events.filter(({ name }) => name === 'sched_process_exit')).toHaveLength(2);
  expect(events.findLast(({ name }) => name === 'sched_switch').fields.next_tid).toBe(0);
});

test('events are in order, a thread is on one CPU at a time, and only a blocked one is woken', () => {
  const property = fc.property(simulatedEvents, (events) => {
    expect(events.toSorted((a, b) => a.ns - b.ns || a.cpu - b.cpu).every((event, i) => event === events[i])).toBe(true);
    const states = new Map();
    const move = (tid, from, to) => {
      if (tid === 0) return;
      expect(states.get(tid) ?? from).toBe(from);
      states.set(tid, to);
    };
    for (const { name, cpu, fields } of events) {
      if (name === 'sched_waking') move(fields.tid, 'blocked', 'waking');
      if (name === 'sched_wakeup') move(fields.tid, 'waking', 'runnable');
      if (name !== 'sched_switch') continue;
      move(fields.prev_tid, cpu, +fields.prev_state & 0xff ? 'blocked' : 'runnable');
      move(fields.next_tid, 'runnable', cpu);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('workloads plant what they say', () => {
  const found = (...processes) => oracle(run(() => processes));
  const quiet = found(...quietProcesses());
  expect(Math.max(...Object.values(quiet.cpu.busyNsByCpu))).toBeLessThan(10e6);
  expect(quiet.threadStates.wakeups.maxNs).toBeLessThan(0.5e6);

  const crowded = found(cpuHogs({ cpu: 2 }), pinnedSleeper({ cpu: 2 }));
  expect(crowded.cpu.busyNsByCpu[2]).toBeGreaterThan(95e6);
  expect(crowded.threadStates.wakeups.maxNs).toBeGreaterThan(4e6);

  expect(found(slowCalls()).syscalls.write.totalNs).toBeGreaterThan(13e6);
  expect(found(slowDisk({ oneIn: 10 })).block.totalNs).toBeGreaterThan(50e6);

  const { block, syscalls } = found(waitChain());
  expect(block.count).toBe(10);
  expect(syscalls.futex.totalNs).toBeGreaterThan(2 * block.totalNs);
});
