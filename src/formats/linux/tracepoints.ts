import {
  BLOCKS,
  DIES,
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
import { ByteTable } from './byteTable';
import { callName } from './callNumbers';
import type { EventType } from './eventTypes';
import { type Fields, KEY } from './fields';
import type { Head } from './head';
import { diskOperation, leavingOf } from './meanings';
import { code, decode } from './scan';
import type { TextContext } from './textPlan';

const [R, X, Z, OLD_DEAD] = [...'RXZx'].map(code);
const SECTOR_BYTES = 512;

/** A 32-bit kernel prints an error as `0xfffffff5`. No call returns so many bytes. */
const signedResult = (result: number): number => (result > 2 ** 32 - 4096 && result < 2 ** 32 ? result | 0 : result);

/** Whether the meaning of an event lies in its fields, and not in its name alone. */
export const needsFields = ({ kind }: EventType): boolean =>
  kind !== undefined &&
  kind !== 'enterCall' &&
  kind !== 'leaveHardIrq' &&
  kind !== 'leaveSoftIrq' &&
  kind !== 'enterTimer' &&
  kind !== 'leaveTimer';

/** Tells the sink what the kernel's tracepoints say. */
export class Tracepoints {
  /** The sink's label for a stretch of the part. */
  readonly labels: ByteTable;
  private readonly irqLabels: ByteTable;
  private readonly callLabels = new Map<number, number>();

  /** A value that reaches `cutAt`, the end of a file without a final newline, may have lost digits. */
  constructor(
    private readonly system: SystemSink,
    private readonly fields: Fields,
    private readonly context: TextContext,
    private readonly cutAt: number,
  ) {
    this.labels = new ByteTable(fields.bytes, (from, to) => system.label(decode(fields.bytes, from, to)));
    this.irqLabels = new ByteTable(fields.bytes, () => {
      const name = fields.find(KEY.name);
      const text = name === NONE ? '' : decode(fields.bytes, fields.from[name], fields.to[name]);
      return system.label(`IRQ ${fields.numberOf(KEY.irq)} ${text}`.trimEnd());
    });
  }

  /** Fails if the current fields lack what the event must have. */
  tell(type: EventType, ns: number, { cpu, tid, isInInterrupt }: Head): boolean {
    const { system, fields } = this;
    // The thread that an interrupt came upon woke no one, any more than the idle task does.
    const waker = isInInterrupt ? 0 : tid;
    switch (type.kind) {
      case 'switch':
        return this.switch(ns, cpu);
      case 'waking':
        return this.wake(ns, cpu, waker, WAKING);
      case 'wakeup':
        return this.wake(ns, cpu, waker, WAKEUP_DONE);
      case 'wakeupNew':
        return this.wake(ns, cpu, tid, WAKEUP_NEW);
      case 'fork': {
        const child = this.thread(ns, KEY.child_pid, KEY.child_comm);
        system.fork(ns, child);
        return child !== NONE;
      }
      case 'rename':
        return this.thread(ns, KEY.pid, KEY.newcomm) !== NONE;
      case 'exit': {
        const exiting = this.thread(ns, KEY.pid, KEY.comm);
        if (exiting !== NONE) system.exit(ns, exiting);
        return exiting !== NONE;
      }
      case 'enterCall':
        type.callLabel ??= system.label(type.call);
        system.enterCall(ns, cpu, tid, type.callLabel);
        return true;
      case 'enterNumberedCall':
        return this.context.hasNamedCalls || this.enterNumberedCall(ns, cpu, tid);
      case 'leaveCall':
      case 'leaveNumberedCall':
        if (type.kind === 'leaveNumberedCall' && this.context.hasNamedCalls) return true;
        system.leaveCall(ns, cpu, tid, signedResult(fields.numberOf(KEY.ret)));
        return fields.find(KEY.ret) !== NONE;
      case 'enterHardIrq':
        if (Number.isNaN(fields.numberOf(KEY.irq))) return false;
        system.enterInterrupt(ns, cpu, HARD_IRQ, this.irqLabels.get(fields.from[0], fields.to[fields.count - 1]));
        return true;
      case 'enterSoftIrq': {
        const vector = fields.numberOf(KEY.vec);
        if (vector !== (vector & 0xff)) return false;
        system.enterInterrupt(ns, cpu, SOFT_IRQ, vector);
        return true;
      }
      case 'enterTimer':
        system.enterInterrupt(ns, cpu, TIMER, 0);
        return true;
      case 'leaveHardIrq':
      case 'leaveSoftIrq':
      case 'leaveTimer':
        system.leaveInterrupt(
          ns,
          cpu,
          type.kind === 'leaveTimer' ? TIMER : type.kind === 'leaveSoftIrq' ? SOFT_IRQ : HARD_IRQ,
        );
        return true;
      case 'issueRequest':
      case 'completeRequest':
        return this.request(ns, type.kind === 'issueRequest');
      default:
        return true;
    }
  }

  /** The thread with the id under one key, or `NONE`. It gets the name under the other. */
  private thread(ns: number, idKey: number, nameKey: number): number {
    const { fields } = this;
    const field = fields.find(idKey);
    if (field === NONE || (fields.to[field] === this.cutAt && idKey !== KEY.child_pid)) return NONE;
    const tid = fields.number(field);
    if (tid !== (tid & 0x7fffffff)) return NONE;
    const name = tid === 0 ? NONE : fields.find(nameKey);
    if (name !== NONE) this.system.nameThread(ns, tid, this.labels.get(fields.from[name], fields.to[name]));
    return tid | 0;
  }

  private switch(ns: number, cpu: number): boolean {
    const previous = this.thread(ns, KEY.prev_pid, KEY.prev_comm);
    const next = this.thread(ns, KEY.next_pid, KEY.next_comm);
    const state = this.fields.find(KEY.prev_state);
    if (previous === NONE || next === NONE || state === NONE) return false;
    this.system.switch(ns, cpu, previous, this.leaving(state), next);
    return true;
  }

  private leaving(field: number): number {
    const bits = this.fields.number(field);
    if (!Number.isNaN(bits)) return leavingOf(bits);
    const letter = this.fields.bytes[this.fields.from[field]];
    return letter === R ? PREEMPTED : letter === X || letter === Z || letter === OLD_DEAD ? DIES : BLOCKS;
  }

  private wake(ns: number, cpu: number, tid: number, step: number): boolean {
    const woken = this.thread(ns, KEY.pid, KEY.comm);
    if (woken !== NONE) this.system.wake(ns, cpu, tid, step, woken);
    return woken !== NONE;
  }

  private enterNumberedCall(ns: number, cpu: number, tid: number): boolean {
    const number = this.fields.numberOf(KEY.id);
    if (Number.isNaN(number)) return false;
    let label = this.callLabels.get(number);
    if (label === undefined) {
      label = this.system.label(callName(this.context.architecture, number));
      this.callLabels.set(number, label);
    }
    this.system.enterCall(ns, cpu, tid, label);
    return true;
  }

  private request(ns: number, isIssue: boolean): boolean {
    const { fields, system } = this;
    const device =
      fields.find(KEY.dev) === NONE
        ? fields.numberOf(KEY.major) * 2 ** 20 + fields.numberOf(KEY.minor)
        : fields.numberOf(KEY.dev);
    const sectors = fields.numberOf(KEY.nr_sector);
    const given = fields.numberOf(KEY.sector);
    // A flush has no sectors. It is issued at sector 0, and completes at 2^64 - 1.
    const sector = sectors === 0 && !(given >= 0) ? 0 : given;
    const rwbs = fields.find(KEY.rwbs);
    if (!(device >= 0 && device < 2 ** 32 && sector >= 0 && sectors >= 0) || rwbs === NONE) return false;
    if (isIssue) {
      const operation = diskOperation(decode(fields.bytes, fields.from[rwbs], fields.to[rwbs]));
      system.issueRequest(ns, device, sector, sectors * SECTOR_BYTES, operation);
    } else system.completeRequest(ns, device, sector);
    return true;
  }
}
