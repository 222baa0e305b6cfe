/** Decides what a class of event means to the `SystemSink`, and which of its fields say so. */
import { BLOCKS, DIES, PREEMPTED } from '../../model/systemSink';
import { type Meaning, meaningOf } from '../linux/meanings';
import { js } from './decode/code';
import type { StreamDecoders } from './decode/decoders';
import type { Offer } from './decode/events';
import { WANTED } from './decode/runtime';

/** Registers for what any event may say. `OPERANDS` and those after it have the fields in `OPERANDS_OF`. */
export const CPU = WANTED;
export const TID = WANTED + 1;
export const PID = WANTED + 2;
export const THREAD_NAME = WANTED + 3;
export const OPERANDS = WANTED + 4;

export type Action =
  Meaning['kind'] | 'enterFunction' | 'leaveFunction' | 'switchIn' | 'switchOut' | 'ready' | 'nameThread' | 'enterIsr';

const OTHER_ACTIONS = new Map<string, Action>([
  ['lttng_ust_cyg_profile:func_entry', 'enterFunction'],
  ['lttng_ust_cyg_profile:func_exit', 'leaveFunction'],
  ['lttng_ust_cyg_profile_fast:func_entry', 'enterFunction'],
  ['lttng_ust_cyg_profile_fast:func_exit', 'leaveFunction'],
]);

const ZEPHYR_ACTIONS = new Map<string, Action>([
  ['thread_switched_in', 'switchIn'],
  ['thread_switched_out', 'switchOut'],
  ['thread_ready', 'ready'],
  ['thread_name_set', 'nameThread'],
  ['isr_enter', 'enterIsr'],
  ['isr_exit', 'leaveHardIrq'],
  ['isr_exit_to_scheduler', 'leaveHardIrq'],
]);

/** A field of the payload, by any of its names. */
interface Operand {
  form: 'number' | 'text' | 'address';
  names: string[];
  optional?: boolean;
}

const number = (...names: string[]): Operand => ({ form: 'number', names });
const optional = (name: string, form: Operand['form'] = 'number'): Operand => ({ form, names: [name], optional: true });

const WAKE = [number('tid', 'pid'), optional('comm', 'text')];
const ZEPHYR_THREAD = [number('thread_id'), optional('name', 'text')];

const OPERANDS_OF: Partial<Record<Action, Operand[]>> = {
  switch: [
    number('prev_tid', 'prev_pid'),
    optional('prev_comm', 'text'),
    number('next_tid', 'next_pid'),
    optional('next_comm', 'text'),
    number('prev_state'),
  ],
  waking: WAKE,
  wakeup: WAKE,
  wakeupNew: WAKE,
  // perf has only `child_pid`, and means the thread by it.
  fork: [
    number('child_tid', 'child_pid'),
    optional('child_comm', 'text'),
    optional('child_pid'),
    optional('child_tid'),
  ],
  exit: WAKE,
  describeThread: [number('tid'), optional('name', 'text'), optional('pid')],
  describeDevice: [number('dev'), optional('diskname', 'text')],
  enterNumberedCall: [number('id')],
  leaveCall: [optional('ret')],
  leaveNumberedCall: [optional('ret')],
  enterHardIrq: [number('irq'), optional('name', 'text')],
  enterSoftIrq: [number('vec')],
  issueRequest: [
    number('dev'),
    number('sector'),
    optional('bytes'),
    optional('nr_sector'),
    optional('rwbs'),
    optional('rwbs', 'text'),
  ],
  completeRequest: [number('dev'), number('sector')],
  enterFunction: [{ form: 'address', names: ['addr'] }],
  leaveFunction: [optional('addr', 'address')],
  switchIn: ZEPHYR_THREAD,
  switchOut: ZEPHYR_THREAD,
  ready: ZEPHYR_THREAD,
  nameThread: ZEPHYR_THREAD,
};

export interface Interpretation {
  action?: Action;
  /** Of the system call that it enters. */
  call: string;
  /** Bit n is set if register `WANTED + n` gets a value. */
  present: number;
}

const versionOf = (text: string): number =>
  [0, 1, 2].reduce((sum, i) => 1000 * sum + (Number.parseInt(text.split('.')[i], 10) || 0), 0);

/** How the tracer of one stream says things. */
export class Dialect {
  readonly isZephyr: boolean;
  /** As `uname -m` gives it, or empty. */
  readonly architecture: string;
  private readonly hasOldCallNames: boolean;
  /** perf may record each call twice, by its name and by its number. */
  private readonly hasNamedCalls: boolean;
  /** The scheduler's events use the kernel's own ids, which differ from the virtual ones in a container. */
  private readonly trustsVirtualIds: boolean;
  private readonly deadState: number;

  constructor({ events, kit }: StreamDecoders) {
    const names = new Set([...events.values()].map(({ name }) => name));
    this.isZephyr = names.has('thread_switched_in');
    this.hasOldCallNames = names.has('exit_syscall');
    this.hasNamedCalls = [...names].some((name) => name.startsWith('syscalls:sys_enter_'));
    this.trustsVirtualIds = !names.has('sched_switch');
    const env = (key: string) => kit.schema.env.get(key);
    this.architecture = `${env('machine') ?? ''}`;
    const kernel = versionOf(`${env('kernel_release') ?? env('release')}`);
    const tracer = versionOf(`${env('tracer_major')}.${env('tracer_minor')}.${env('tracer_patchlevel')}`);
    // Linux 4.14 moved TASK_DEAD, and began to report other bits than it keeps. LTTng followed a year later.
    const isRaw = env('tracer_name') === 'lttng-modules' && tracer < versionOf('2.10.9');
    this.deadState = kernel < versionOf('4.14') ? 64 : isRaw ? 128 : 16;
  }

  /** How a thread leaves its CPU, by `prev_state`. 16 and 32 are EXIT_DEAD and EXIT_ZOMBIE. */
  leaving(state: number): number {
    const low = state & 0xff;
    if (low === 0) return PREEMPTED;
    return low === this.deadState || low === 16 || low === 32 ? DIES : BLOCKS;
  }

  /** Sends the fields that an event's meaning needs to their registers. Without one of them it has no meaning. */
  interpret(name: string, offers: Offer[]): Interpretation {
    let present = 0;
    const find = ({ form, names }: Operand, isContext: boolean) =>
      names.flatMap((wanted) => offers.filter((o) => o.name === wanted && o.isContext === isContext && o[form]))[0];
    const send = (register: number, form: Operand['form'], offer: Offer | undefined) => {
      if (!offer?.[form]) return;
      offer.line.push(js`r[${register}]=${offer[form]};`);
      present |= 1 << (register - WANTED);
    };
    const context = (...names: string[]) => find(number(...names), true);
    const isVirtual = this.trustsVirtualIds && !context('tid');
    send(CPU, 'number', context('cpu_id') ?? find(number('perf_cpu'), false));
    send(TID, 'number', context(isVirtual ? 'vtid' : 'tid') ?? find(number('perf_tid'), false));
    if (present & (1 << (TID - WANTED))) {
      send(PID, 'number', (isVirtual ? context('vpid', 'pid') : context('pid')) ?? find(number('perf_pid'), false));
      send(THREAD_NAME, 'text', find(optional('procname', 'text'), true));
    }

    const meaning = meaningOf(name, this.hasOldCallNames);
    const action = meaning?.kind ?? (this.isZephyr ? ZEPHYR_ACTIONS : OTHER_ACTIONS).get(name);
    const operands = (action && OPERANDS_OF[action]) ?? [];
    const isRepeat = this.hasNamedCalls && (action === 'enterNumberedCall' || action === 'leaveNumberedCall');
    if (isRepeat || operands.some((operand) => !operand.optional && !find(operand, false)))
      return { call: '', present };
    for (const [i, operand] of operands.entries()) send(OPERANDS + i, operand.form, find(operand, false));
    return { action, call: meaning && 'call' in meaning ? meaning.call : '', present };
  }
}
