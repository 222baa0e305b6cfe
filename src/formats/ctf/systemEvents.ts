/** Tells the `SystemSink` what decoded events mean. `interpretation.ts` says which field is in which register. */
import {
  BLOCKS,
  HARD_IRQ,
  PREEMPTED,
  SOFT_IRQ,
  type SystemSink,
  TIMER,
  WAKEUP_DONE,
  WAKEUP_NEW,
  WAKING,
} from '../../model/systemSink';
import { NONE } from '../../model/trace';
import { callName } from '../linux/callNumbers';
import { diskOperation } from '../linux/meanings';
import { WANTED } from './decode/runtime';
import { type Dialect, type Interpretation, OPERANDS, PID, THREAD_NAME } from './interpretation';

const SECTOR_BYTES = 512;
/** The bits of LTTng's `rwbs`, and the kernel's letters for them. */
const RWBS_FLAGS = Object.entries({ W: 1, D: 2, R: 4, F: 256 });
const ZEPHYR_IDLE = /^idle( \d+)?$/;

export const has = (present: number, register: number): boolean => (present & (1 << (register - WANTED))) !== 0;

/** A CPU's or a thread's number. */
export const idOf = (value: number): number => (value >= 0 && value < 2 ** 31 ? value | 0 : NONE);

export class SystemEvents {
  /** By row of the strings. */
  private readonly labels: number[] = [];
  /** By row of the handler's name plus one, and then by the IRQ's number. */
  private readonly irqLabels: Map<number, number>[] = [];
  private readonly numberedCalls = new Map<number, number>();
  private lastTid = NONE;
  private lastPid = NONE;

  constructor(
    private readonly system: SystemSink,
    private readonly dialect: Dialect,
    private readonly registers: Float64Array,
    private readonly strings: string[],
  ) {}

  /** Each packet tells all that it knows, so that it does not matter where parts start. */
  startPacket(): void {
    this.lastTid = NONE;
  }

  /** What the contexts say of the thread that recorded the event. */
  describe(ns: number, tid: number, present: number): void {
    this.name(ns, tid, present, THREAD_NAME);
    const pid = has(present, PID) ? idOf(this.registers[PID]) : NONE;
    if (pid === NONE || (tid === this.lastTid && pid === this.lastPid)) return;
    this.lastTid = tid;
    this.lastPid = pid;
    this.system.setProcess(tid, pid);
  }

  /** `call` is the label of the interpretation's. */
  act(ns: number, cpu: number, tid: number, meant: Interpretation, call: number): void {
    const { system, registers } = this;
    const { action, present } = meant;
    const first = has(present, OPERANDS) ? registers[OPERANDS] : Number.NaN;
    switch (action) {
      case 'enterCall':
        system.enterCall(ns, cpu, tid, call);
        break;
      case 'leaveCall':
      case 'leaveNumberedCall':
        system.leaveCall(ns, cpu, tid, first);
        break;
      case 'switch':
        this.switch(ns, cpu, idOf(first), idOf(registers[OPERANDS + 2]), present);
        break;
      case 'waking':
        this.wake(ns, cpu, tid, WAKING, idOf(first), present);
        break;
      case 'wakeup':
        this.wake(ns, cpu, tid, WAKEUP_DONE, idOf(first), present);
        break;
      case 'enterFunction':
        system.enterFunction(ns, cpu, tid, this.label(OPERANDS));
        break;
      case 'leaveFunction':
        system.leaveFunction(ns, cpu, tid, has(present, OPERANDS) ? this.label(OPERANDS) : NONE);
        break;
      default:
        this.actRarely(ns, cpu, tid, meant, first);
    }
  }

  /** Apart from `act`, so that the compiler spends its budget for inlining on the commonest events. */
  private actRarely(ns: number, cpu: number, tid: number, { action, present }: Interpretation, first: number): void {
    const { system, registers } = this;
    switch (action) {
      case 'enterHardIrq':
        system.enterInterrupt(ns, cpu, HARD_IRQ, this.irqLabel(first, present));
        break;
      case 'leaveHardIrq':
        system.leaveInterrupt(ns, cpu, HARD_IRQ);
        break;
      case 'enterSoftIrq':
        system.enterInterrupt(ns, cpu, SOFT_IRQ, first | 0);
        break;
      case 'leaveSoftIrq':
        system.leaveInterrupt(ns, cpu, SOFT_IRQ);
        break;
      case 'enterTimer':
        system.enterInterrupt(ns, cpu, TIMER, 0);
        break;
      case 'leaveTimer':
        system.leaveInterrupt(ns, cpu, TIMER);
        break;
      case 'wakeupNew':
        this.wake(ns, cpu, tid, WAKEUP_NEW, idOf(first), present);
        break;
      case 'issueRequest':
        this.issue(ns, first, present);
        break;
      case 'completeRequest':
        system.completeRequest(ns, first, registers[OPERANDS + 1]);
        break;
      case 'enterNumberedCall':
        system.enterCall(ns, cpu, tid, this.callLabel(first));
        break;
      case 'describeDevice':
        if (has(present, OPERANDS + 1)) system.nameDevice(first, this.label(OPERANDS + 1));
        break;
      case 'enterIsr':
        system.enterInterrupt(ns, cpu, HARD_IRQ, system.label('ISR'));
        break;
      case 'fork':
      case 'exit':
      case 'describeThread': {
        const thread = idOf(first);
        if (thread === NONE) return;
        this.name(ns, thread, present, OPERANDS + 1);
        if (action === 'exit') system.exit(ns, thread);
        if (action === 'fork') system.fork(ns, thread);
        const hasProcess = has(present, OPERANDS + 2) && (action !== 'fork' || has(present, OPERANDS + 3));
        if (hasProcess && idOf(registers[OPERANDS + 2]) !== NONE)
          system.setProcess(thread, registers[OPERANDS + 2] | 0);
        return;
      }
      default:
        this.actForZephyr(ns, cpu, action, first, present);
    }
  }

  /** Zephyr records a switch in two halves, and knows a thread by its address. */
  private actForZephyr(ns: number, cpu: number, action: Interpretation['action'], id: number, present: number): void {
    const { system } = this;
    const isIdle = has(present, OPERANDS + 1) && ZEPHYR_IDLE.test(this.strings[this.registers[OPERANDS + 1]]);
    const thread = id & 0x7fffffff;
    if (isIdle || thread === 0) return;
    this.name(ns, thread, present, OPERANDS + 1);
    if (action === 'switchIn') system.switch(ns, cpu, 0, PREEMPTED, thread);
    else if (action === 'switchOut') system.switch(ns, cpu, thread, BLOCKS, 0);
    else if (action === 'ready') system.wake(ns, cpu, NONE, WAKEUP_DONE, thread);
  }

  private label(register: number): number {
    const { labels } = this;
    const row = this.registers[register] | 0;
    while (labels.length <= row) labels.push(NONE);
    if (labels[row] === NONE) labels[row] = this.system.label(this.strings[row]);
    return labels[row];
  }

  private name(ns: number, tid: number, present: number, register: number): void {
    if (tid > 0 && has(present, register)) this.system.nameThread(ns, tid, this.label(register));
  }

  private switch(ns: number, cpu: number, previous: number, next: number, present: number): void {
    if (previous === NONE || next === NONE) return;
    this.name(ns, previous, present, OPERANDS + 1);
    this.name(ns, next, present, OPERANDS + 3);
    this.system.switch(ns, cpu, previous, this.dialect.leaving(this.registers[OPERANDS + 4]), next);
  }

  private wake(ns: number, cpu: number, tid: number, step: number, woken: number, present: number): void {
    if (woken === NONE) return;
    this.name(ns, woken, present, OPERANDS + 1);
    this.system.wake(ns, cpu, tid, step, woken);
  }

  private callLabel(number: number): number {
    const label = this.numberedCalls.get(number) ?? this.system.label(callName(this.dialect.architecture, number));
    this.numberedCalls.set(number, label);
    return label;
  }

  private irqLabel(irq: number, present: number): number {
    const row = has(present, OPERANDS + 1) ? this.registers[OPERANDS + 1] | 0 : NONE;
    this.irqLabels[row + 1] ??= new Map();
    const byNumber = this.irqLabels[row + 1];
    let label = byNumber.get(irq);
    if (label === undefined) {
      label = this.system.label(row === NONE ? `IRQ ${irq}` : `IRQ ${irq} ${this.strings[row]}`);
      byNumber.set(irq, label);
    }
    return label;
  }

  private issue(ns: number, device: number, present: number): void {
    const operand = (i: number) => (has(present, OPERANDS + i) ? this.registers[OPERANDS + i] : 0);
    // Older tracers leave `bytes` 0 for all but SCSI commands.
    const bytes = operand(2) || SECTOR_BYTES * operand(3);
    const rwbs = has(present, OPERANDS + 5)
      ? this.strings[operand(5)]
      : RWBS_FLAGS.reduce((letters, [letter, flag]) => (operand(4) & flag ? letters + letter : letters), '');
    this.system.issueRequest(ns, device, operand(1), bytes, diskOperation(rwbs));
  }
}
