import { describe, expect, test } from 'vitest';
import { readBlobExtent } from '../../io/blob';
import { openSources } from '../../io/openSources';
import { FaultLog } from '../../model/diagnostics';
import {
  BLOCKS,
  DIES,
  HARD_IRQ,
  PREEMPTED,
  SOFT_IRQ,
  TIMER,
  WAKEUP_DONE,
  WAKEUP_NEW,
  WAKING,
} from '../../model/systemSink';
import { simpleTrace } from '../../testing/ctf/simpleTrace';
import { inputsOf, readTrace } from '../../testing/openHere';
import { ctf } from './reader';

const LABELLED = { enterCall: 3, enterFunction: 3, leaveFunction: 3, nameThread: 2, enterInterrupt: 3 };

/** What the `SystemSink` hears of events on CPU 3, which must not depend on the detail. Labels are spelled out. */
async function heard(events, env = {}) {
  const files = simpleTrace({ stream: [{ cpu: 3, events }] }, { env });
  const [run] = await ctf.findRuns(await openSources(inputsOf(files), { read: readBlobExtent, onDamage() {} }));
  const plan = await run.plan(new FaultLog());
  const results = [];
  for (const eventDetail of ['none', 'fields']) {
    const [calls, labels] = [[], []];
    const record =
      (method) =>
      (...values) => {
        const at = LABELLED[method];
        if (values[at] >= 1000) values[at] = labels[values[at] - 1000];
        calls.push([method, ...values].join(' '));
      };
    const given = { label: (text) => 999 + labels.push(text), eventLane: () => ({ touch() {}, read() {} }) };
    const system = new Proxy(given, { get: (_, method) => given[method] ?? record(method) });
    const sink = { eventDetail, system: () => system, defineReading: () => 0, defineText: () => 0 };
    for await (const { label, piece } of plan.parts(1000))
      ctf.read(plan.context, label, await readBlobExtent(piece.content), sink);
    results.push(calls);
  }
  expect(results[1]).toEqual(results[0]);
  return results[0];
}

const switchOf = (state) => [1, 'sched_switch', { prev_tid: 5, prev_state: state, next_tid: 0 }];

describe('LTTng kernel events', () => {
  test('switch, wake, name and group threads', async () => {
    expect(
      await heard([
        [1, 'lttng_statedump_process_state', { tid: 6, pid: 5, name: 'worker' }],
        [2, 'sched_waking', { comm: 'worker', tid: 6 }],
        [3, 'sched_wakeup', { tid: 6 }],
        [4, 'sched_switch', { prev_comm: 'swapper/3', prev_tid: 0, prev_state: 0, next_comm: 'w2', next_tid: 6 }],
        [5, 'sched_process_fork', { child_comm: 'child', child_tid: 8, child_pid: 5 }],
        [6, 'sched_wakeup_new', { tid: 8 }],
        [7, 'sched_process_exit', { tid: 6 }],
      ]),
    ).toEqual([
      'nameThread 1 6 worker',
      'setProcess 6 5',
      'nameThread 2 6 worker',
      `wake 2 3 -1 ${WAKING} 6`,
      `wake 3 3 -1 ${WAKEUP_DONE} 6`,
      'nameThread 4 6 w2',
      `switch 4 3 0 ${PREEMPTED} 6`,
      'nameThread 5 8 child',
      'fork 5 8',
      'setProcess 8 5',
      `wake 6 3 -1 ${WAKEUP_NEW} 8`,
      'exit 7 6',
    ]);
  });

  test.each([
    ['4.4.0-116', 10, { 2048: PREEMPTED, 130: BLOCKS, 64: DIES }],
    ['4.15.0', 10, { 4096: PREEMPTED, 1026: BLOCKS, 128: DIES }],
    ['6.1.0', 13, { 256: PREEMPTED, 64: BLOCKS, 128: BLOCKS, 16: DIES, 32: DIES }],
  ])('tell death from sleep on Linux %s', async (release, minor, leavings) => {
    const env = { kernel_release: release, tracer_name: 'lttng-modules', tracer_major: 2, tracer_minor: minor };
    expect(await heard(Object.keys(leavings).map(Number).map(switchOf), env)).toEqual(
      Object.values(leavings).map((leaving) => `switch 1 3 5 ${leaving} 0`),
    );
  });

  test('enter and leave calls, by new names and by old', async () => {
    expect(
      await heard([
        [1, 'compat_syscall_entry_read'],
        [2, 'syscall_exit_read', { ret: -11 }],
        [3, 'syscall_exit_x'],
      ]),
    ).toEqual(['enterCall 1 3 -1 read', 'leaveCall 2 3 -1 -11', 'leaveCall 3 3 -1 NaN']);
    expect(
      await heard([
        [1, 'sys_exit_group'],
        [2, 'exit_syscall', { ret: 0 }],
      ]),
    ).toEqual(['enterCall 1 3 -1 exit_group', 'leaveCall 2 3 -1 0']);
  });

  test('interrupt a CPU, and issue requests', async () => {
    const request = { dev: 8n << 20n, sector: 2n ** 40n };
    expect(
      await heard([
        [1, 'irq_handler_entry', { irq: 28, name: 'eth0' }],
        [2, 'irq_handler_exit'],
        [3, 'irq_softirq_entry', { vec: 4 }],
        [4, 'timer_hrtimer_expire_entry'],
        [5, 'block_rq_issue', { ...request, nr_sector: 8, bytes: 0, rwbs: 1 }],
        [6, 'block_rq_issue', { ...request, nr_sector: 8, bytes: 100, rwbs: 4 }],
        [7, 'block:block_rq_issue', { ...request, nr_sector: 1, rwbs: 'FWS' }],
        [7, 'block:block_rq_issue', { ...request, nr_sector: 1, rwbs: 'DS' }],
        [7, 'block_rq_issue', { ...request, nr_sector: 1, bytes: 0, rwbs: 3 }],
        [7, 'block_rq_issue', { ...request, nr_sector: 0, bytes: 0, rwbs: 256 + 1024 }],
        [8, 'block_rq_complete', request],
      ]),
    ).toEqual([
      `enterInterrupt 1 3 ${HARD_IRQ} IRQ 28 eth0`,
      `leaveInterrupt 2 3 ${HARD_IRQ}`,
      `enterInterrupt 3 3 ${SOFT_IRQ} 4`,
      `enterInterrupt 4 3 ${TIMER} 0`,
      `issueRequest 5 8388608 ${2 ** 40} 4096 write`,
      `issueRequest 6 8388608 ${2 ** 40} 100 read`,
      `issueRequest 7 8388608 ${2 ** 40} 512 write`,
      `issueRequest 7 8388608 ${2 ** 40} 512 discard`,
      `issueRequest 7 8388608 ${2 ** 40} 512 discard`,
      `issueRequest 7 8388608 ${2 ** 40} 0 flush`,
      `completeRequest 8 8388608 ${2 ** 40}`,
    ]);
  });

  test('lose only the meaning whose field is missing', async () => {
    expect(
      await heard([
        [1, 'sched_switch', { prev_tid: 1, prev_state: 0 }],
        [2, 'sched_wakeup', { tid: 'six' }],
        [3, 'lttng_statedump_process_state', { tid: 6, name: 'worker' }],
      ]),
    ).toEqual(['nameThread 3 6 worker']);
  });

  test("belong to a context's thread, unless that is a container's number beside the scheduler's", async () => {
    const call = (context) => [2, 'syscall_entry_read', {}, context];
    expect(await heard([call({ vtid: 1, tid: 9, vpid: 1, pid: 7 })])).toEqual([
      'setProcess 9 7',
      'enterCall 2 3 9 read',
    ]);
    expect((await heard([switchOf(0), call({ vtid: 1 })]))[1]).toBe('enterCall 2 3 -1 read');
  });
});

test('perf gives the CPU and the thread in the payload, and calls by number', async () => {
  const perf = { perf_cpu: 1, perf_tid: 9, perf_pid: 7 };
  const numbered = [1, 'raw_syscalls:sys_enter', { ...perf, id: 1 }];
  expect(
    await heard(
      [numbered, [2, 'sched:sched_process_fork', { child_pid: 10 }], [3, 'sched:sched_wakeup', { ...perf, pid: 10 }]],
      { machine: 'x86_64' },
    ),
  ).toEqual(['setProcess 9 7', 'enterCall 1 1 9 write', 'fork 2 10', `wake 3 1 9 ${WAKEUP_DONE} 10`]);
  expect(await heard([numbered, [2, 'syscalls:sys_enter_write', perf]])).toEqual([
    'setProcess 9 7',
    'enterCall 2 1 9 write',
  ]);
});

test('functions are labelled by their addresses', async () => {
  const context = { vpid: 7, vtid: 9, procname: 'app' };
  const events = [
    [1, 'lttng_ust_cyg_profile:func_entry', { addr: 0xfedcba9876543211n }, context],
    [2, 'lttng_ust_cyg_profile:func_exit', { addr: 0x4011c6n }, { vtid: 9 }],
    [3, 'lttng_ust_cyg_profile_fast:func_exit', {}, { vtid: 9 }],
  ];
  expect(await heard(events)).toEqual([
    'nameThread 1 9 app',
    'setProcess 9 7',
    'enterFunction 1 3 9 0xfedcba9876543211',
    'leaveFunction 2 3 9 0x4011c6',
    'leaveFunction 3 3 9 -1',
  ]);
  const { eventClasses } = await readTrace(simpleTrace({ stream: [{ events }] }));
  expect(eventClasses[1].fields.filter(({ role }) => role === 'thread').map(({ name }) => name)).toEqual(['vtid']);
});

test("Zephyr's halves of a switch go through idle", async () => {
  const [main, idle] = [
    { thread_id: 0x80000010, name: 'main' },
    { thread_id: 32, name: 'idle' },
  ];
  const calls = await heard([
    [1, 'thread_switched_out', idle],
    [2, 'thread_switched_in', main],
    [3, 'isr_enter'],
    [4, 'isr_exit'],
    [5, 'thread_switched_out', main],
    [6, 'thread_switched_in', idle],
  ]);
  expect(calls.filter((call) => !call.endsWith(' 16 main'))).toEqual([
    `switch 2 3 0 ${PREEMPTED} 16`,
    `enterInterrupt 3 3 ${HARD_IRQ} ISR`,
    `leaveInterrupt 4 3 ${HARD_IRQ}`,
    `switch 5 3 16 ${BLOCKS} 0`,
  ]);
});
