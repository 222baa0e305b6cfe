/** The kernel events that tests can record, with the names and fields that LTTng gives them on Linux 4.15. */

/**
 * A `comm` or a `string` is held as a number from `textId`. `heap` and `code` are kernel addresses, of which the lower
 * half is held. `tids` is a sequence of one thread.
 */
export type FieldKind = 'u16' | 'u32' | 's32' | 'u64' | 's64' | 'hex' | 'heap' | 'code' | 'comm' | 'string' | 'tids';

export const UPPER_HALF = { heap: 0xffff9c40, code: 0xffffffff };

export interface EventType {
  /** Its place in `EVENT_TYPES`. */
  index: number;
  name: string;
  fields: { name: string; kind: FieldKind }[];
}

/** Valid only during the call that receives it. */
export interface KernelEvent {
  ns: number;
  cpu: number;
  /** The thread on that CPU, and its name. Only text formats record them. */
  tid: number;
  comm: number;
  type: EventType;
  /** By field. */
  values: Float64Array;
}

/** Events in time order. Every `play` gives the same ones. */
export interface Recording {
  cpus: number;
  play(listener: (event: KernelEvent) => void): void;
}

/** Says which events a full buffer loses. */
export type Discards = (event: Pick<KernelEvent, 'ns' | 'cpu'>) => boolean;

export const TEXTS: string[] = [];
const textIds = new Map<string, number>();

export function textId(text: string): number {
  if (!textIds.has(text)) textIds.set(text, TEXTS.push(text) - 1);
  return textIds.get(text) as number;
}

export const isText = (kind: FieldKind): boolean => kind === 'comm' || kind === 'string';

export const EVENT_TYPES: EventType[] = [];

function declare(name: string, fieldList = ''): EventType {
  const fields = [...fieldList.matchAll(/(\w+):(\w+)/g)].map(([, name, kind]) => ({ name, kind: kind as FieldKind }));
  EVENT_TYPES.push({ index: EVENT_TYPES.length, name, fields });
  return EVENT_TYPES[EVENT_TYPES.length - 1];
}

export const blankEvent = (): KernelEvent => ({
  ns: 0,
  cpu: 0,
  tid: 0,
  comm: 0,
  type: EVENT_TYPES[0],
  values: new Float64Array(16),
});

const TASK = 'comm:comm tid:s32 prio:s32';
const ALLOCATION = 'call_site:code ptr:heap bytes_req:u64 bytes_alloc:u64 gfp_flags:u32';

export const EVENTS = {
  switch: declare(
    'sched_switch',
    'prev_comm:comm prev_tid:s32 prev_prio:s32 prev_state:s64 next_comm:comm next_tid:s32 next_prio:s32',
  ),
  waking: declare('sched_waking', `${TASK} target_cpu:s32`),
  wakeup: declare('sched_wakeup', `${TASK} target_cpu:s32`),
  wakeupNew: declare('sched_wakeup_new', `${TASK} target_cpu:s32`),
  migrate: declare('sched_migrate_task', `${TASK} orig_cpu:s32 dest_cpu:s32`),
  fork: declare(
    'sched_process_fork',
    'parent_comm:comm parent_tid:s32 parent_pid:s32 parent_ns_inum:u32 ' +
      'child_comm:comm child_tid:s32 vtids:tids child_pid:s32 child_ns_inum:u32',
  ),
  exit: declare('sched_process_exit', TASK),
  free: declare('sched_process_free', TASK),
  irqEntry: declare('irq_handler_entry', 'irq:s32 name:string'),
  irqExit: declare('irq_handler_exit', 'irq:s32 ret:s32'),
  softRaise: declare('irq_softirq_raise', 'vec:u32'),
  softEntry: declare('irq_softirq_entry', 'vec:u32'),
  softExit: declare('irq_softirq_exit', 'vec:u32'),
  timerStart: declare('timer_hrtimer_start', 'hrtimer:heap function:code expires:s64 softexpires:s64'),
  timerCancel: declare('timer_hrtimer_cancel', 'hrtimer:heap'),
  timerEntry: declare('timer_hrtimer_expire_entry', 'hrtimer:heap now:s64 function:code'),
  timerExit: declare('timer_hrtimer_expire_exit', 'hrtimer:heap'),
  issue: declare('block_rq_issue', 'dev:u32 sector:u64 nr_sector:u32 bytes:u32 tid:s32 rwbs:u32 comm:comm'),
  complete: declare('block_rq_complete', 'dev:u32 sector:u64 nr_sector:u32 error:s32 rwbs:u32'),
  rcu: declare('rcu_utilization', 's:string'),
  idle: declare('power_cpu_idle', 'state:u32 cpu_id:u32'),
  kmalloc: declare('kmem_kmalloc', ALLOCATION),
  kfree: declare('kmem_kfree', 'call_site:code ptr:heap'),
  cacheAlloc: declare('kmem_cache_alloc', ALLOCATION),
  cacheFree: declare('kmem_cache_free', 'call_site:code ptr:heap'),
  pageAlloc: declare('kmem_mm_page_alloc', 'page:heap pfn:u64 order:u32 gfp_flags:u32 migratetype:s32'),
  pageFree: declare('kmem_mm_page_free', 'page:heap pfn:u64 order:u32'),
  dumpStart: declare('lttng_statedump_start'),
  dumpThread: declare(
    'lttng_statedump_process_state',
    'tid:s32 vtid:s32 pid:s32 vpid:s32 ppid:s32 vppid:s32 name:comm ' +
      'type:s32 mode:s32 submode:s32 status:s32 ns_level:s32 ns_inum:u32 cpu:u32',
  ),
  dumpDisk: declare('lttng_statedump_block_device', 'dev:u32 diskname:string'),
  dumpEnd: declare('lttng_statedump_end'),
};

const call = (name: string, parameters: string, results = 'ret:s64') => ({
  entry: declare(`syscall_entry_${name}`, parameters),
  exit: declare(`syscall_exit_${name}`, results),
});

export const CALLS = {
  read: call('read', 'fd:u32 count:u64', 'ret:s64 buf:u64'),
  write: call('write', 'fd:u32 buf:u64 count:u64'),
  pread64: call('pread64', 'fd:u32 count:u64 pos:s64', 'ret:s64 buf:u64'),
  recvfrom: call('recvfrom', 'fd:s32 size:u64 flags:u32 addr_len:u64', 'ret:s64 ubuf:u64 addr:u64 addr_len:u64'),
  sendto: call('sendto', 'fd:s32 buff:u64 len:u64 flags:u32 addr:u64 addr_len:s32'),
  sendfile64: call('sendfile64', 'out_fd:s32 in_fd:s32 offset:u64 count:u64', 'ret:s64 offset:u64'),
  fsync: call('fsync', 'fd:u32'),
  futex: call('futex', 'uaddr:u64 op:s32 val:u32 utime:u64 uaddr2:u64 val3:u32', 'ret:s64 uaddr:u64 uaddr2:u64'),
  nanosleep: call('nanosleep', 'rqtp:u64', 'ret:s64 rmtp:u64'),
  openat: call('openat', 'dfd:s32 filename:string flags:s32 mode:u16'),
  close: call('close', 'fd:u32'),
  newfstat: call('newfstat', 'fd:u32', 'ret:s64 statbuf:u64'),
  lseek: call('lseek', 'fd:u32 offset:s64 whence:u32'),
  mmap: call('mmap', 'addr:hex len:u64 prot:s32 flags:s32 fd:s32 offset:s64', 'ret:hex'),
  clone: call('clone', 'clone_flags:hex newsp:hex parent_tid:hex child_tid:hex'),
  exit: call('exit', 'error_code:s32'),
  exit_group: call('exit_group', 'error_code:s32'),
};

export type CallName = keyof typeof CALLS;

/** Values of `prev_state`. */
export const LEAVES = { runnable: 0, sleeping: 1, onDisk: 2, dead: 128, preempted: 4096 };

/** Values of `rwbs`. */
export const RWBS = { read: 4, write: 33 };
