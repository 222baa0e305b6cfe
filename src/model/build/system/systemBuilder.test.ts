import { describe, expect, test } from 'vitest';
import { makeSystem } from '../../../testing/makeSystem';
import { BLOCKS, DIES, HARD_IRQ, PREEMPTED, SOFT_IRQ, TIMER, WAKEUP_DONE, WAKEUP_NEW, WAKING } from '../../systemSink';
import { NONE } from '../../trace';

const laneOf = (trace, key) => trace.lanes.findIndex((lane) => lane.key === key);

/** One track of a lane, as `start-end name`, with a `>` for each depth. */
function listing(trace, key, track) {
  const { rows, spans } = trace.batches[laneOf(trace, key)];
  return rows
    .filter((row) => trace.tracks[row.track].name === track)
    .flatMap(({ depth, first, end }) =>
      Array.from(spans.name.subarray(first, end), (name, i) => {
        return `${'>'.repeat(depth)}${spans.startNs[first + i]}-${spans.endNs[first + i]} ${trace.names[name].text}`;
      }),
    );
}

const wakeups = (trace) =>
  trace.batches.flatMap(({ sent }, lane) =>
    Array.from(sent.peer, (peer, row) => `${sent.sendNs[row]} ${trace.lanes[lane].key}>${trace.lanes[peer].key}`),
  );

describe('threads and CPUs', () => {
  test('a call follows its thread to another CPU, through parts that have no switch', () => {
    const trace = makeSystem((first, _, nextPart) => {
      first.switch(0, 0, 0, PREEMPTED, 7);
      const second = nextPart();
      second.enterCall(10, 0, NONE, second.label('read'));
      nextPart().switch(20, 0, 7, BLOCKS, 0);
      const other = nextPart({ host: 0, stream: 1 });
      other.wake(30, 1, NONE, WAKEUP_DONE, 7);
      other.switch(35, 1, 8, PREEMPTED, 7);
      nextPart().leaveCall(50, 1, NONE, 4096);
    });
    expect(listing(trace, 't7', 'System calls')).toEqual(['10-50 read']);
    expect(listing(trace, 't7', 'Thread state')).toEqual([
      '0-20 Running',
      '20-30 Blocked on a thread',
      '30-35 Runnable (woken)',
      '35-50 Running',
    ]);
    expect(listing(trace, 't8', 'Thread state')).toEqual([
      '0-30 Unknown',
      '30-35 Running (inferred)',
      '35-50 Runnable (pre-empted)',
    ]);
    expect(listing(trace, 'cpu1', 'Thread on CPU')).toEqual(['0-35 Process 8 (inferred)', '35-50 Process 7']);
    expect(wakeups(trace)).toEqual(['30 t8>t7']);
    const [{ counter, timeNs, value }] = trace.batches[laneOf(trace, 't7')].counters;
    expect([trace.counters[counter].role, ...timeNs, ...value]).toEqual(['bytesRead', 50, 4096]);
  });

  test('a host that was traced for less time than another has no history outside it', () => {
    const trace = makeSystem(
      (long, _, nextPart) => {
        long.switch(0, 0, 0, PREEMPTED, 1);
        long.switch(100, 0, 1, BLOCKS, 0);
        const short = nextPart({ host: 1, stream: 1 });
        short.eventLane(0, NONE).touch(30);
        short.switch(40, 0, 2, BLOCKS, 3);
        short.eventLane(0, NONE).touch(60);
      },
      { hosts: ['a', 'b'] },
    );
    expect(listing(trace, 'b/cpu0', 'Thread on CPU')).toEqual([
      '30-40 Process 2 on b (inferred)',
      '40-60 Process 3 on b',
    ]);
    expect(listing(trace, 'b/t3', 'Thread state').at(-1)).toBe('40-60 Running');
  });

  test('a stream without switches borrows those of its CPU', () => {
    const trace = makeSystem((scheduler, _, nextPart) => {
      scheduler.switch(10, 0, 5, BLOCKS, 6);
      scheduler.switch(30, 0, 6, BLOCKS, 5);
      const calls = nextPart({ host: 0, stream: 1 });
      calls.enterCall(0, 0, NONE, calls.label('poll'));
      calls.enterCall(15, 0, NONE, calls.label('write'));
      calls.leaveCall(20, 0, NONE, 1);
      calls.leaveCall(40, 0, NONE, 0);
    });
    expect(listing(trace, 't5', 'System calls')).toEqual(['0-40 poll']);
    expect(listing(trace, 't6', 'System calls')).toEqual(['15-20 write']);
  });

  test.each([
    ['a timer', (system) => system.enterInterrupt(10, 0, TIMER, 0)],
    ['a disk', (system) => system.enterInterrupt(10, 0, SOFT_IRQ, 4)],
    ['a disk', (system) => system.enterInterrupt(10, 0, HARD_IRQ, system.label('IRQ 9 nvme0q1'))],
    ['the network', (system) => system.enterInterrupt(10, 0, SOFT_IRQ, 3)],
    ['an interrupt', (system) => system.enterInterrupt(10, 0, HARD_IRQ, system.label('IRQ 1 i8042'))],
  ])('an interrupt that began in an earlier part is the cause of a wake-up: %s', (cause, interrupt) => {
    const trace = makeSystem((system, _, nextPart) => {
      system.switch(0, 0, 1, BLOCKS, 2);
      interrupt(system);
      nextPart().wake(20, 0, NONE, WAKING, 1);
      nextPart({ host: 0, stream: 1 }).wake(25, 1, NONE, WAKEUP_DONE, 1);
    });
    expect(listing(trace, 't1', 'Thread state')).toEqual([`0-25 Blocked on ${cause}`, '25-25 Runnable (woken)']);
    expect(wakeups(trace)).toEqual(['20 cpu0>t1']);
  });

  test('a thread has no state before its birth, and its last call ends with it', () => {
    const trace = makeSystem((system) => {
      system.switch(0, 0, 0, PREEMPTED, 1);
      system.wake(10, 0, NONE, WAKEUP_NEW, 2);
      system.switch(20, 0, 1, BLOCKS, 2);
      system.enterCall(30, 0, NONE, system.label('exit_group'));
      system.switch(40, 0, 2, DIES, 0);
      system.eventLane(0, NONE).touch(100);
    });
    expect(listing(trace, 't2', 'Thread state')).toEqual(['10-20 Runnable (woken)', '20-40 Running', '40-100 Exited']);
    expect(listing(trace, 't2', 'System calls')).toEqual(['30-40 exit_group (unfinished)']);
  });

  test('a fork starts a history also where first wake-ups are not recorded', () => {
    const trace = makeSystem((system) => {
      system.switch(0, 0, 0, PREEMPTED, 1);
      system.fork(10, 2);
      system.switch(20, 0, 1, BLOCKS, 2);
    });
    expect(listing(trace, 't2', 'Thread state')).toEqual(['10-20 Unknown', '20-20 Running']);
  });

  test('missing switches are a loss, and a loss does not widen the trace', () => {
    const trace = makeSystem((system) => {
      system.switch(100, 0, 0, PREEMPTED, 1);
      system.switch(120, 0, 2, BLOCKS, 0);
      system.lose(1, 110, 500, 3, 0);
    });
    expect([trace.durationNs, trace.cpuCount]).toEqual([20, 1]);
    expect(trace.losses).toEqual([
      { lane: laneOf(trace, 'cpu0'), startNs: 0, endNs: 20, events: 0, packets: 0 },
      { lane: laneOf(trace, 'cpu1'), startNs: 10, endNs: 20, events: 3, packets: 0 },
    ]);
    expect(trace.diagnostics.map(({ code }) => code)).toEqual(['switch-mismatch']);
  });

  test('missing switches inside a reported loss are that loss', () => {
    const trace = makeSystem((system) => {
      system.switch(0, 0, 0, PREEMPTED, 1);
      system.lose(0, 5, 15, 3, 0);
      system.switch(20, 0, 2, BLOCKS, 0);
    });
    expect(trace.losses).toEqual([{ lane: laneOf(trace, 'cpu0'), startNs: 0, endNs: 20, events: 3, packets: 0 }]);
    expect(trace.diagnostics).toEqual([]);
  });

  test('processes come busiest first, with their threads and their latest names', () => {
    const trace = makeSystem((system) => {
      system.switch(0, 0, 0, PREEMPTED, 3);
      system.switch(10, 0, 3, BLOCKS, 21);
      system.switch(50, 0, 21, BLOCKS, 0);
      system.nameThread(9, 3, system.label('cc1'));
      system.nameThread(1, 3, system.label('sh'));
      system.nameThread(0, 99, system.label('only listed'));
      system.nameThread(0, 20, system.label('server'));
      system.setProcess(21, 20);
    });
    expect(trace.lanes.map(({ name, parent }) => [name, parent])).toEqual([
      ['CPUs', NONE],
      ['CPU 0', 0],
      ['Threads', NONE],
      ['server 20', 2],
      ['Thread 21', 3],
      ['cc1 3', 2],
    ]);
  });
});

test('requests that overlap get rows of their own, and a second issue replaces the first', () => {
  const disk = 8 << 20;
  const trace = makeSystem((system) => {
    system.issueRequest(0, disk, 100, 512, 'read');
    system.issueRequest(5, disk, 100, 512, 'read');
    system.issueRequest(10, disk, 200, 1024, 'write');
    system.completeRequest(20, disk, 100);
    system.completeRequest(30, disk, 200);
    system.completeRequest(40, disk, 200);
    system.nameDevice(disk, system.label('sda'));
  });
  expect(trace.lanes.map(({ name }) => name)).toEqual(['Disks', 'Disk sda']);
  expect(listing(trace, 'disk8:0', 'Disk requests')).toEqual(['5-20 Disk read', '>10-30 Disk write']);
});

test('a discard or a flush is no read, and moves no bytes', () => {
  const trace = makeSystem((system) => {
    for (const [i, operation] of (['discard', 'flush', 'command', 'read'] as const).entries()) {
      system.issueRequest(10 * i, 1, i, 512 << i, operation);
      system.completeRequest(10 * i + 5, 1, i);
    }
  });
  expect(listing(trace, 'disk0:1', 'Disk requests')).toEqual([
    '0-5 Disk discard',
    '10-15 Disk flush',
    '20-25 Disk command',
    '30-35 Disk read',
  ]);
  expect(trace.batches.flatMap(({ counters }) => counters.flatMap(({ value }) => [...value]))).toEqual([4096]);
});

test('an exit closes the functions inside its own', () => {
  const trace = makeSystem(
    (system) => {
      for (const [ns, name] of ['a', 'b', 'c'].entries()) system.enterFunction(ns, 0, 1, system.label(name));
      system.leaveFunction(5, 1, 1, system.label('b'));
      system.leaveFunction(9, 0, 1, NONE);
      system.leaveFunction(9, 0, 1, NONE);
    },
    { nameFunctions: (labels) => labels.map((label) => label.toUpperCase()) },
  );
  expect(listing(trace, 't1', 'Functions')).toEqual(['0-9 A', '>1-5 B', '>>2-5 C (unfinished)']);
});

test('successive samples of a function are one span, up to a pause', () => {
  const trace = makeSystem((system) => {
    const samples = { 0: 'f main', 10: 'f main', 20: 'g main', 70: 'g main', 80: 'main' };
    for (const [ns, stack] of Object.entries(samples)) system.sample(Number(ns), 0, 1, system.stack(stack.split(' ')));
  });
  expect(listing(trace, 't1', 'Samples')).toEqual(['0-30 main', '70-80 main', '>0-20 f', '>20-30 g', '>70-80 g']);
});
