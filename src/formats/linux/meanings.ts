/** What the Linux kernel's events mean, by their names in LTTng, ftrace and perf. */
import { BLOCKS, DIES, type DiskOperation, PREEMPTED } from '../../model/systemSink';

export type Meaning =
  { kind: 'enterCall' | 'leaveCall'; call: string } | { kind: (typeof KIND_OF_NAME)[keyof typeof KIND_OF_NAME] };

const KIND_OF_NAME = {
  sched_switch: 'switch',
  sched_waking: 'waking',
  sched_wakeup: 'wakeup',
  sched_wakeup_new: 'wakeupNew',
  sched_process_fork: 'fork',
  sched_process_exit: 'exit',
  irq_handler_entry: 'enterHardIrq',
  irq_handler_exit: 'leaveHardIrq',
  softirq_entry: 'enterSoftIrq',
  softirq_exit: 'leaveSoftIrq',
  irq_softirq_entry: 'enterSoftIrq',
  irq_softirq_exit: 'leaveSoftIrq',
  hrtimer_expire_entry: 'enterTimer',
  hrtimer_expire_exit: 'leaveTimer',
  timer_hrtimer_expire_entry: 'enterTimer',
  timer_hrtimer_expire_exit: 'leaveTimer',
  block_rq_issue: 'issueRequest',
  block_rq_complete: 'completeRequest',
  lttng_statedump_process_state: 'describeThread',
  lttng_statedump_block_device: 'describeDevice',
  /** These two give the call's number, which depends on the architecture. */
  sys_enter: 'enterNumberedCall',
  sys_exit: 'leaveNumberedCall',
} as const;

const KINDS = new Map(Object.entries(KIND_OF_NAME));

/**
 * `fullName` may start with the subsystem, as in `sched:sched_switch`. Old LTTng, which leaves every call by
 * `exit_syscall`, enters X by `sys_X`: with `hasOldCallNames`, `sys_exit` and `sys_exit_group` are entries too.
 */
export function meaningOf(fullName: string, hasOldCallNames = false): Meaning | undefined {
  const name = fullName.replace(/^(sched|irq|timer|block|syscalls|raw_syscalls):/, '');
  if (name === 'exit_syscall') return { kind: 'leaveCall', call: '' };
  const old = hasOldCallNames && /^(?:compat_)?sys_(\w+)$/.exec(name);
  if (old) return { kind: 'enterCall', call: old[1] };
  const call = /^(?:(?:compat_)?syscall|sys)_(entry|enter|exit)_(\w+)$/.exec(name);
  if (call) return { kind: call[1] === 'exit' ? 'leaveCall' : 'enterCall', call: call[2] };
  const kind = KINDS.get(name);
  return kind && { kind };
}

/** In a numeric state, the bit for pre-emption lies above the low byte, and 16 and 32 are the two ways to be dead. */
export const leavingOf = (state: number): number => ((state & 0xff) === 0 ? PREEMPTED : state & 0x30 ? DIES : BLOCKS);

/** By the letters of a request's `rwbs`. Beside another operation, an `F` only asks for a flush before or after it. */
export function diskOperation(rwbs: string): DiskOperation {
  if (rwbs.includes('D')) return 'discard';
  if (rwbs.includes('W')) return 'write';
  if (rwbs.includes('R')) return 'read';
  return rwbs.includes('F') ? 'flush' : 'command';
}
