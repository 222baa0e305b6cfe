/** The simulated computer: its clock, its CPUs and threads, and the tracer. */
import FlatQueue from 'flatqueue';
import { seededRandom } from '../random';
import { blankEvent, type EventType, type KernelEvent, textId } from './kernelEvents';
import type { Program, ThreadSpec, Workload } from './workload';

/** Code that takes time. It yields nanoseconds, and emits its events in between. */
export type Steps = Generator<number, void, void>;

export const DEFAULT_PRIORITY = 20;

export class Thread {
  readonly comm: number;
  readonly priority: number;
  readonly program: Program;
  steps?: Steps;
  /** Where it runs, waits or last ran. */
  cpu: Cpu;
  /** Of its current step. */
  leftNs = 0;
  /** A value of `LEAVES` once it has asked to leave its CPU. */
  leaves = 0;
  isBlocked = false;
  /** In a step that nothing may interrupt. */
  isAtomic = false;
  requestsInFlight = 0;

  constructor(
    readonly tid: number,
    readonly pid: number,
    readonly allowed: Cpu[],
    spec: ThreadSpec,
  ) {
    this.comm = textId(spec.name.slice(0, 15));
    this.priority = spec.priority ?? DEFAULT_PRIORITY;
    this.program = spec.program;
    this.cpu = allowed[tid % allowed.length];
  }
}

export class Cpu {
  readonly idleComm: number;
  current: Thread | undefined;
  readonly queue: Thread[] = [];
  /** Handlers, by the time at which they are due. */
  readonly interrupts = new FlatQueue<Steps>();
  /** Threads that have died here and are not freed yet. */
  readonly dead: Thread[] = [];
  switchedNs = 0;
  mustSwitch = false;
  canBeInterrupted = false;

  constructor(readonly id: number) {
    this.idleComm = textId(`swapper/${id}`);
  }

  get load(): number {
    return this.queue.length + (this.current ? 1 : 0);
  }
}

export class Machine {
  /** The tracer starts at 0. */
  now: number;
  eventCount = 0;
  readonly cpus: Cpu[];
  /** When each CPU takes its next step. */
  readonly dueNs: Float64Array;
  readonly threads = new Set<Thread>();
  readonly random: () => number;
  /** The one that is taking a step. */
  cpu: Cpu;
  private nextTid = 1000;
  private readonly event = blankEvent();

  constructor(
    readonly workload: Required<Workload>,
    private readonly listener: (event: KernelEvent) => void,
  ) {
    this.now = -workload.warmUpNs;
    this.cpus = Array.from({ length: workload.cpus }, (_, id) => new Cpu(id));
    this.cpu = this.cpus[0];
    this.dueNs = new Float64Array(workload.cpus).fill(this.now);
    this.random = seededRandom(workload.seed);
  }

  addThread(spec: ThreadSpec, pid?: number): Thread {
    const tid = spec.tid ?? this.nextTid++;
    const thread = new Thread(tid, pid ?? tid, spec.cpus?.map((id) => this.cpus[id]) ?? this.cpus, spec);
    this.threads.add(thread);
    return thread;
  }

  /** Fields past the ninth are 0. */
  emit(type: EventType, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0): void {
    const { values } = this.event;
    values[0] = a;
    values[1] = b;
    values[2] = c;
    values[3] = d;
    values[4] = e;
    values[5] = f;
    values[6] = g;
    values[7] = h;
    values[8] = i;
    this.send(type);
  }

  emitAll(type: EventType, values: number[]): void {
    this.event.values.set(values);
    this.send(type);
  }

  private send(type: EventType): void {
    if (this.now < 0 || this.eventCount >= this.workload.maxEvents) return;
    const { event, cpu } = this;
    event.ns = this.now;
    event.cpu = cpu.id;
    event.tid = cpu.current?.tid ?? 0;
    event.comm = cpu.current?.comm ?? cpu.idleComm;
    event.type = type;
    this.eventCount++;
    this.listener(event);
  }

  /** Cuts short what a CPU is doing, if it can be, so that it looks at its queues by then. */
  alert(cpu: Cpu, ns: number): void {
    if (cpu.canBeInterrupted) this.dueNs[cpu.id] = Math.min(this.dueNs[cpu.id], ns);
  }

  interrupt(cpu: Cpu, ns: number, handler: Steps): void {
    const dueNs = Math.max(Math.round(ns), this.now + 1);
    cpu.interrupts.push(handler, dueNs);
    this.alert(cpu, dueNs);
  }

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  /** Within a third of `meanNs`. */
  about(meanNs: number): number {
    return Math.ceil((meanNs * (2 + 2 * this.random())) / 3);
  }

  /** Log-logistic: one in a hundred takes over 4.6 times the median, and one in ten thousand over 21 times. */
  heavyTailed(medianNs: number): number {
    const share = this.random();
    return 1 + Math.floor(medianNs * Math.min(200, Math.cbrt(share / (1 - share))));
  }
}
