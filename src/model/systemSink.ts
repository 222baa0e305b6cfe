/**
 * What a reader says of an operating system. It passes on what each record says and no more: which thread was on a CPU
 * when a part begins, and what follows from a record, is worked out behind the sink.
 *
 * `cpu` and `tid` are the system's own numbers, as int32, or `NONE` if the record does not say. A record without a
 * thread belongs to the one that is on its CPU. Thread 0 is the idle task. Texts are numbers from `label`.
 */
import type { LaneSink } from './sink';

export interface SystemSource {
  /** A row of `Layout.hosts`. */
  host: number;
  /**
   * Parts of one stream continue each other, in the plan's order. Records of one instant count in that order too, so a
   * plan lists streams by CPU.
   */
  stream: number;
}

/** How a thread leaves its CPU. */
export const PREEMPTED = 0;
export const BLOCKS = 1;
export const DIES = 2;

/** `WAKING` is recorded by the waker, and `WAKEUP` once the thread is queued, perhaps on another CPU. */
export const WAKING = 0;
export const WAKEUP_DONE = 1;
export const WAKEUP_NEW = 2;

/** What a CPU can be interrupted by. A `TIMER` is the expiry of a high-resolution one, which is not drawn. */
export const HARD_IRQ = 0;
export const SOFT_IRQ = 1;
export const TIMER = 2;

/** What a disk can be asked to do. Only the first two move bytes. */
export const DISK_OPERATIONS = ['read', 'write', 'flush', 'discard', 'command'] as const;

export type DiskOperation = (typeof DISK_OPERATIONS)[number];

export interface SystemSink {
  /** Equal texts give equal numbers. They hold for this part. */
  label(text: string): number;
  /** A call stack, innermost function first, for `sample`. */
  stack(functions: string[]): number;

  /**
   * The lane that an event belongs on: its CPU's, else its thread's, else the host's own. Every event must be `read`
   * there, or at least the earliest and the latest `touch`ed, since those give the trace its CPUs and its extent.
   */
  eventLane(cpu: number, tid: number): LaneSink;
  /** For a thread's counters, and for spans that do not nest. A process's lane is that of the thread with its id. */
  threadLane(tid: number): LaneSink;
  /** That lane's number for `Sink.lane` and `SliceSink.mark`, in a trace that has slices too. A mark must `touch` it. */
  findThread(tid: number): number;

  /** `leaving` is `PREEMPTED`, `BLOCKS` or `DIES`. */
  switch(ns: number, cpu: number, previousTid: number, leaving: number, nextTid: number): void;
  /** `step` is `WAKING`, `WAKEUP_DONE` or `WAKEUP_NEW`; `tid` is the thread that was running. */
  wake(ns: number, cpu: number, tid: number, step: number, wokenTid: number): void;
  /** The thread is created. */
  fork(ns: number, tid: number): void;
  /** The thread has begun to exit. */
  exit(ns: number, tid: number): void;

  /** `name` has no prefix: `read`, not `sys_enter_read`. */
  enterCall(ns: number, cpu: number, tid: number, name: number): void;
  /** `result` is NaN if it was not recorded. */
  leaveCall(ns: number, cpu: number, tid: number, result: number): void;

  /** For `HARD_IRQ`, `which` is a label such as `IRQ 28 eth0`; for `SOFT_IRQ`, the vector; for `TIMER`, 0. */
  enterInterrupt(ns: number, cpu: number, level: number, which: number): void;
  leaveInterrupt(ns: number, cpu: number, level: number): void;

  /** `device` is the kernel's own number, major << 20 | minor. */
  issueRequest(ns: number, device: number, sector: number, bytes: number, operation: DiskOperation): void;
  completeRequest(ns: number, device: number, sector: number): void;

  /** A function or a slice. With `name` NONE the innermost one is left. */
  enterFunction(ns: number, cpu: number, tid: number, name: number): void;
  leaveFunction(ns: number, cpu: number, tid: number, name: number): void;
  sample(ns: number, cpu: number, tid: number, stack: number): void;

  /** The latest name is shown. It is cheap enough to call for every record that has one. */
  nameThread(ns: number, tid: number, name: number): void;
  nameDevice(device: number, name: number): void;
  setProcess(tid: number, pid: number): void;
  /** Events or whole packets are missing, somewhere in that stretch. It does not widen the trace. With
   * `startNs` NaN it starts where the CPU was last seen. */
  lose(cpu: number, startNs: number, endNs: number, events: number, packets: number): void;
}
