/** The kernel's events as Perfetto numbers them, and where a bundle keeps them. */
import { type Meaning, meaningOf } from '../linux/meanings';
import { BOOT_TIME, type Stamp } from './clocks';
import { fieldsOf, VARINT, Wire } from './wire';

export const BUNDLE = { cpu: 1, event: 2, lostEvents: 3, compact: 4, clock: 5 } as const;
export const KERNEL_EVENT = { timestamp: 1, tid: 2, flags: 5 } as const;
export const COMPACT = {
  switchTime: 1,
  previousState: 2,
  nextTid: 3,
  nextPriority: 4,
  names: 5,
  nextName: 6,
  wakingTime: 7,
  wokenTid: 8,
  targetCpu: 9,
  wokenPriority: 10,
  wokenName: 11,
  wakingFlags: 12,
} as const;

export interface KernelEventType {
  name: string;
  kind?: Meaning['kind'] | 'marker' | 'newTask' | 'rename' | 'frequency';
  /** Those that are kept, with their numbers in the message. */
  fields: { name: string; number: number; isText: boolean }[];
}

const OWN_KINDS: Record<string, KernelEventType['kind']> = {
  print: 'marker',
  task_newtask: 'newTask',
  task_rename: 'rename',
  cpu_frequency: 'frequency',
};

/** The name, and then the fields from number 1 on. `$` marks a text, and `-` one that is left out. */
function typeOf(line: string): KernelEventType {
  const [name, ...all] = line.split(' ');
  const fields = all.flatMap((field, i) =>
    field === '-' ? [] : { name: field.replace('$', ''), number: i + 1, isText: field.endsWith('$') },
  );
  return { name, kind: OWN_KINDS[name] ?? meaningOf(name)?.kind, fields };
}

const WOKEN = 'comm$ pid prio - target_cpu';

const TYPES = new Map(
  Object.entries({
    3: 'print - buf$',
    4: 'sched_switch prev_comm$ prev_pid prev_prio prev_state next_comm$ next_pid next_prio',
    11: 'cpu_frequency state cpu_id',
    12: 'cpu_frequency_limits min_freq max_freq cpu_id',
    13: 'cpu_idle state cpu_id',
    17: `sched_wakeup ${WOKEN}`,
    18: 'sched_blocked_reason pid - io_wait',
    20: `sched_waking ${WOKEN}`,
    24: 'softirq_entry vec',
    25: 'softirq_exit vec',
    26: 'softirq_raise vec',
    36: 'irq_handler_entry irq name$',
    37: 'irq_handler_exit irq ret',
    45: 'block_rq_issue dev sector nr_sector bytes rwbs$ comm$',
    50: 'binder_transaction',
    51: 'binder_transaction_received',
    57: 'workqueue_execute_end',
    58: 'workqueue_execute_start',
    113: 'suspend_resume',
    114: `sched_wakeup_new ${WOKEN}`,
    125: 'block_rq_complete dev sector nr_sector errors rwbs$',
    235: 'task_newtask pid comm$',
    236: 'task_rename pid oldcomm$ newcomm$',
    237: 'sched_process_exec filename$ pid old_pid',
    238: 'sched_process_exit comm$ pid tgid prio',
    239: 'sched_process_fork parent_comm$ parent_pid child_comm$ child_pid',
    240: 'sched_process_free comm$ pid prio',
    327: 'generic event_name$',
    329: 'sys_enter id',
    330: 'sys_exit id ret',
    553: 'hrtimer_expire_entry',
    554: 'hrtimer_expire_exit',
  }).map(([number, line]) => [Number(number), typeOf(line)]),
);

/** The most fields of any of them. */
export const MOST_KERNEL_FIELDS = 7;

/** A compact switch does not say who leaves. */
export const COMPACT_SWITCH = typeOf('sched_switch - - - prev_state next_comm$ next_pid next_prio');
export const COMPACT_WAKING = TYPES.get(20) as KernelEventType;

/** Perfetto has numbered about 600. */
const MOST_NUMBER = 2047;

export function kernelEventType(number: number): KernelEventType {
  const key = Math.min(number, MOST_NUMBER);
  if (!TYPES.has(key)) TYPES.set(key, typeOf(key < MOST_NUMBER ? `ftrace_event_${key}` : 'other'));
  return TYPES.get(key) as KernelEventType;
}

/** The time of some early event of a bundle. */
export function firstKernelStamp(bundle: Wire): Stamp | undefined {
  for (const outer of fieldsOf(bundle)) {
    if (outer.field !== BUNDLE.event && outer.field !== BUNDLE.compact) continue;
    for (const wire of fieldsOf(outer)) {
      const list = new Wire().enterList(wire, VARINT);
      if (wire.field !== KERNEL_EVENT.timestamp || !list.nextItem()) continue;
      return { clock: BOOT_TIME, high: list.high >>> 0, low: list.low >>> 0, afterNs: 0 };
    }
  }
  return undefined;
}
