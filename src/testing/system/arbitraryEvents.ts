/** Lists of kernel events for property tests. */
import fc from 'fast-check';
import { seededRandom } from '../random';
import { type ListedEvent, listEvents } from './eventList';
import { LEAVES, RWBS } from './kernelEvents';
import { simulate } from './simulate';
import { cpuHogs, pinnedSleeper, quietProcesses, slowDisk, waitChain } from './workloads';

/** A short run of a crowded machine, in which threads are pre-empted, migrate, fork and exit. */
export const simulatedEvents: fc.Arbitrary<ListedEvent[]> = fc
  .record({ seed: fc.nat(), cpus: fc.integer({ min: 1, max: 5 }), maxEvents: fc.integer({ min: 30, max: 1500 }) })
  .map((workload) =>
    listEvents(
      simulate({
        ...workload,
        tickNs: 300e3,
        sliceNs: 200e3,
        noise: 0.3,
        processes: () => [
          ...quietProcesses({ pauseNs: 200e3 }),
          waitChain({ waitNs: 300e3, workNs: 20e3, periodNs: 1e6 }),
          slowDisk({ slowNs: 1e6, oneIn: 3, periodNs: 400e3 }),
          cpuHogs({ threads: 1, endNs: 2e6 }),
          pinnedSleeper({ sleepNs: 200e3 }),
        ],
      }),
    ),
  );

/** The same with events missing, of which the trace says nothing, and with a clock so coarse that many coincide. */
export const thinnedEvents: fc.Arbitrary<ListedEvent[]> = fc
  .tuple(simulatedEvents, fc.nat(), fc.constantFrom(0.02, 0.2, 0.6), fc.constantFrom(1, 1000, 50e3))
  .map(([events, seed, share, stepNs]) => {
    const random = seededRandom(seed);
    return events.filter(() => random() >= share).map((event) => ({ ...event, ns: event.ns - (event.ns % stepNs) }));
  });

const commOf = (tid: number): string => (tid === 0 ? 'swapper' : `task ${tid}`);
const named = (name: fc.Arbitrary<string>, fields: fc.Arbitrary<ListedEvent['fields']>, weight: number) => ({
  arbitrary: fc.record({ name, fields }),
  weight,
});

/** So few of each that they meet often. */
const anyTid = fc.integer({ min: 0, max: 4 });
const anyCall = fc.constantFrom('read', 'write', 'sendfile64', 'futex', 'exit_group');
const anyTask = anyTid.map((tid) => ({ tid, comm: commOf(tid) }));

const anyRecord = fc.oneof(
  named(
    fc.constant('sched_switch'),
    fc.tuple(anyTid, fc.constantFrom(...Object.values(LEAVES)), anyTid).map(([previous, state, next]) => ({
      prev_comm: commOf(previous),
      prev_tid: previous,
      prev_state: state,
      next_comm: commOf(next),
      next_tid: next,
    })),
    6,
  ),
  named(fc.constantFrom('sched_wakeup', 'sched_waking', 'sched_wakeup_new', 'sched_process_exit'), anyTask, 4),
  named(
    anyCall.map((call) => `syscall_entry_${call}`),
    fc.constant({}),
    5,
  ),
  named(
    anyCall.map((call) => `syscall_exit_${call}`),
    fc.record({ ret: fc.integer({ min: -2, max: 9 }) }),
    5,
  ),
  named(
    fc.constantFrom('irq_handler_entry', 'irq_handler_exit'),
    fc.constantFrom({ irq: 27, name: 'ahci' }, { irq: 28, name: 'eth0' }),
    2,
  ),
  named(fc.constantFrom('irq_softirq_entry', 'irq_softirq_exit'), fc.record({ vec: fc.constantFrom(1, 3, 4, 9) }), 2),
  named(
    fc.constantFrom('block_rq_issue', 'block_rq_complete'),
    fc.record({
      dev: fc.constantFrom(8 << 20, (259 << 20) + 1),
      sector: fc.constantFrom(8, 2 ** 32 + 8),
      nr_sector: fc.constant(8),
      bytes: fc.constant(4096),
      rwbs: fc.constantFrom(RWBS.read, RWBS.write),
    }),
    3,
  ),
  named(fc.constantFrom('timer_hrtimer_expire_entry', 'timer_hrtimer_expire_exit', 'kmem_kfree'), fc.constant({}), 1),
);

/**
 * What no kernel would emit: any record after any other, on any CPU, often at the same instant, and now and then after
 * a pause too long for a short event header.
 */
export const unrulyEvents: fc.Arbitrary<ListedEvent[]> = fc
  .array(
    fc.record({
      gapNs: fc.constantFrom(1, 0, 0, 0, 7, 30, 1000, 2 ** 27 - 1, 2 ** 32 + 5),
      cpu: fc.constantFrom(0, 0, 0, 1, 1, 2, 10),
      tid: anyTid,
      record: anyRecord,
    }),
    { minLength: 1, maxLength: 120, size: 'max' },
  )
  .map((steps) => {
    let ns = 0;
    return steps.map(({ gapNs, cpu, tid, record }) => {
      ns += gapNs;
      return { ns, cpu, tid, comm: commOf(tid), ...record };
    });
  });
