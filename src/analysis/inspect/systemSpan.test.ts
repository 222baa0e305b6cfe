import { expect, test } from 'vitest';
import { BLOCKS, HARD_IRQ, PREEMPTED, WAKEUP_DONE, WAKING } from '../../model/systemSink';
import { NONE } from '../../model/trace';
import { makeSystem } from '../../testing/makeSystem';
import { MessageIndex } from '../lod/arrows';
import { messageDetails, spanDetails } from './details';
import { namedSpan } from './spanRef';

const [READER, WRITER] = [7, 8];

const trace = makeSystem((system, sink) => {
  const event = (ns, cpu, name, values = {}) => {
    const fields = Object.keys(values).map((key) => ({ name: key, type: 'number' }));
    const reading = sink.defineReading({ event: { name, fields } });
    system.eventLane(cpu, NONE).read(ns, reading, Float64Array.from(Object.values(values)), fields.length);
  };
  const change = (ns, cpu, from, leaving, to) => {
    event(ns, cpu, 'sched_switch', { to });
    system.switch(ns, cpu, from, leaving, to);
  };
  const enter = (ns, cpu, name, values) => {
    event(ns, cpu, `syscall_entry_${name}`, values);
    system.enterCall(ns, cpu, NONE, system.label(name));
  };
  const leave = (ns, cpu, name, ret) => {
    event(ns, cpu, `syscall_exit_${name}`, { ret });
    system.leaveCall(ns, cpu, NONE, ret);
  };
  system.nameThread(0, READER, system.label('reader'));
  system.nameThread(0, WRITER, system.label('writer'));
  change(0, 0, 0, PREEMPTED, READER);
  change(0, 1, 0, PREEMPTED, WRITER);
  enter(10, 0, 'read', { fd: 3 });
  enter(10, 1, 'write', { fd: 4 });
  change(20, 0, READER, BLOCKS, 0);
  system.wake(50_000, 1, NONE, WAKING, READER);
  leave(60_000, 1, 'write', 64);
  system.wake(90_000, 1, NONE, WAKEUP_DONE, READER);
  change(91_000, 1, WRITER, PREEMPTED, READER);
  leave(92_000, 1, 'read', 60);
  event(93_000, 0, 'irq_handler_entry', { irq: 28 });
  system.enterInterrupt(93_000, 0, HARD_IRQ, system.label('IRQ 28 eth0'));
  // The reader is woken before it has gone to sleep.
  system.wake(93_500, 0, NONE, WAKING, READER);
  change(94_000, 1, READER, BLOCKS, WRITER);
  system.wake(94_500, 0, NONE, WAKEUP_DONE, READER);
  system.wake(94_800, 0, NONE, WAKING, WRITER);
  system.leaveInterrupt(95_000, 0, HARD_IRQ);
  enter(97_000, 1, 'exit_group', { code: 1 });
  event(99_000, 1, 'last');
});

const laneOf = (name) => trace.lanes.findIndex((lane) => lane.name.startsWith(name));
const say = (span) => span && `${trace.lanes[span.lane].name}: ${trace.names[span.name].text} ${span.startNs}`;

function details(laneName, text) {
  const lane = laneOf(laneName);
  const span = trace.batches[lane].spans.name.findIndex((name) => trace.names[name].text.startsWith(text));
  return spanDetails(trace, new MessageIndex(trace), namedSpan(trace, lane, span));
}

test('a system call has its own arguments and result, from whichever CPU', () => {
  const { entry, exit, cpus, states } = details('reader', 'read').system;
  expect([entry.fields, exit.fields]).toEqual([[{ name: 'fd', value: '3' }], [{ name: 'ret', value: '60' }]]);
  expect(cpus.map(({ turn, ns }) => [say(turn), ns])).toEqual([
    ['CPU 1: reader 7 91000', 1000],
    ['CPU 0: reader 7 0', 10],
  ]);
  expect(states.map(({ longest, ns }) => [say(longest), ns])).toEqual([
    ['reader 7: Blocked on a thread 20', 89_980],
    ['reader 7: Running 91000', 1010],
    ['reader 7: Runnable (woken) 90000', 1000],
  ]);
  expect(details('writer', 'exit_group').system).toMatchObject({
    entry: { name: 'syscall_entry_exit_group' },
    exit: undefined,
  });
});

test('a span on a CPU leads to its thread, and a state to its CPU', () => {
  expect(say(details('CPU 1', 'reader').system.thread)).toBe('reader 7: Running 91000');
  expect(details('CPU 1', 'writer').system.woke.first).toEqual([
    { waker: laneOf('writer'), woken: laneOf('reader'), ns: 50_000 },
  ]);
  expect(details('CPU 0', 'IRQ').system).toMatchObject({ entry: { fields: [{ value: '28' }] }, woke: { total: 2 } });
  expect(say(details('reader', 'Running').system.cpus[0].turn)).toBe('CPU 0: reader 7 0');
  expect(say(details('writer', 'Runnable (pre').system.successor)).toBe('CPU 1: reader 7 91000');
});

test('a sleep names its waker, however long before its end that began', () => {
  const { system, messages } = details('reader', 'Blocked on a thread');
  expect([system.wokenBy.ns, say(system.call), say(messages[0].sendSpan)]).toEqual([
    50_000,
    'reader 7: read 10',
    'writer 8: write 10',
  ]);
  expect(details('reader', 'Runnable (woken)').system.wokenBy).toEqual(system.wokenBy);
  expect(details('reader', 'Blocked on the network').system.wokenBy).toMatchObject({
    waker: laneOf('CPU 0'),
    ns: 93_500,
  });
});

test('a wake-up leads to the states around it, if it changed any', () => {
  const around = (from, to, ns) => {
    const ref = { sendLane: laneOf(from), receiveLane: laneOf(to), sendNs: ns, receiveNs: ns };
    const { during, blocked, waiting, running } = messageDetails(trace, ref).wakeup;
    return [say(during[0]), ...[blocked, waiting, running].map((span) => span?.startNs)];
  };
  expect(around('writer', 'reader', 50_000)).toEqual(['writer 8: write 10', 20, 90_000, 91_000]);
  expect(around('CPU 0', 'reader', 93_500)).toEqual(['CPU 0: IRQ 28 eth0 93000', 94_000, 94_500, undefined]);
  expect(around('CPU 0', 'writer', 94_800)).toEqual(['CPU 0: IRQ 28 eth0 93000', undefined, undefined, undefined]);
});

test('a span over very many states and wake-ups is summed only so far, and says so', () => {
  const busy = makeSystem((system) => {
    system.eventLane(0, NONE).touch(0);
    system.enterCall(0, 0, READER, system.label('futex'));
    for (let ns = 0; ns < 80_000; ns += 10) {
      system.switch(ns, 0, WRITER, BLOCKS, READER);
      system.wake(ns + 2, 0, READER, WAKING, WRITER);
      system.switch(ns + 5, 0, READER, PREEMPTED, WRITER);
    }
    system.leaveCall(80_000, 0, READER, 0);
    system.eventLane(0, NONE).touch(80_000);
  });
  const lane = busy.lanes.findIndex(({ id }) => id === READER);
  const span = busy.batches[lane].spans.name.findIndex((name) => busy.names[name].text === 'futex');
  const { system } = spanDetails(busy, new MessageIndex(busy), namedSpan(busy, lane, span));
  expect([system.summedUpToNs, system.cpus[0].ns, system.woke.total, system.woke.first.length]).toEqual([
    50_000, 25_000, 8000, 20,
  ]);
});
