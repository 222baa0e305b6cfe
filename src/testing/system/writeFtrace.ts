/** A recording as the text of tracefs's `trace` file. */
import { CLOCK_START_NS } from './ctfMetadata';
import {
  type Discards,
  EVENTS,
  isText,
  type KernelEvent,
  LEAVES,
  type Recording,
  RWBS,
  TEXTS,
  UPPER_HALF,
} from './kernelEvents';

export interface FtraceOptions {
  /** Of the fraction of a second. The kernel prints 6; with 9, the default, times are exact. */
  digits?: 6 | 9;
  discards?: Discards;
}

const HEADER = `# tracer: nop
#
#           TASK-PID     CPU#  ||||    TIMESTAMP  FUNCTION
#              | |         |   ||||       |         |
`;
const VECTORS = ['HI', 'TIMER', 'NET_TX', 'NET_RX', 'BLOCK', 'IRQ_POLL', 'TASKLET', 'SCHED', 'HRTIMER', 'RCU'];
const STATES = new Map([
  [LEAVES.runnable, 'R'],
  [LEAVES.preempted, 'R+'],
  [LEAVES.onDisk, 'D'],
  [LEAVES.dead, 'X'],
]);

const padded = (value: number, digits: number): string => String(value).padStart(digits, '0');
const hex = (value: number): string => BigInt.asUintN(64, BigInt(value)).toString(16);
const device = (number: number): string => `${number >>> 20},${number & 0xfffff}`;
const direction = (rwbs: number): string => (rwbs === RWBS.write ? 'WS' : 'R');

function pairs({ type, values }: KernelEvent): string[] {
  return type.fields.map(({ name, kind }, i) => {
    const value = values[i];
    if (isText(kind)) return `${name}=${TEXTS[value]}`;
    if (kind === 'heap' || kind === 'code') return `${name}=${hex(UPPER_HALF[kind])}${hex(value).padStart(8, '0')}`;
    if (name.endsWith('prio')) return `${name}=${value + 100}`;
    if (name === 'prev_state') return `${name}=${STATES.get(value) ?? 'S'} ==>`;
    return `${name.replace(/tid$/, 'pid')}=${name === 'target_cpu' ? padded(value, 3) : value}`;
  });
}

function message(event: KernelEvent): string {
  const { type, values } = event;
  const [a, b, c, d, e, f, g] = values;
  const [, side, call] = /^syscall_(entry|exit)_(.*)/.exec(type.name) ?? [];
  if (side === 'exit') return `sys_${call} -> 0x${hex(a)}`;
  if (side) return `sys_${call}(${type.fields.map(({ name }, i) => `${name}: ${hex(values[i])}`).join(', ')})`;
  const name = type.name.replace(/^(irq_(?=soft)|timer_|power_|kmem_(?!cache))/, '');
  switch (type) {
    case EVENTS.fork:
      return `${name}: comm=${TEXTS[a]} pid=${b} child_comm=${TEXTS[e]} child_pid=${f}`;
    case EVENTS.irqExit:
      return `${name}: irq=${a} ret=${b ? 'handled' : 'unhandled'}`;
    case EVENTS.softRaise:
    case EVENTS.softEntry:
    case EVENTS.softExit:
      return `${name}: vec=${a} [action=${VECTORS[a]}]`;
    case EVENTS.issue:
      return `${name}: ${device(a)} ${direction(f)} ${d} () ${b} + ${c} [${TEXTS[g]}]`;
    case EVENTS.complete:
      return `${name}: ${device(a)} ${direction(e)} () ${b} + ${c} [${d}]`;
    case EVENTS.rcu:
      return `${name}: ${TEXTS[a]}`;
    default:
      return `${name}: ${pairs(event).join(' ')}`;
  }
}

/** The state dump is LTTng's own. */
export const isInFtrace = ({ name }: { name: string }): boolean => !name.startsWith('lttng_');

export function writeFtrace(recording: Recording, options: FtraceOptions, append: (text: string) => void): void {
  const { digits = 9, discards } = options;
  const lost = new Array<number>(recording.cpus).fill(0);
  append(HEADER);
  recording.play((event) => {
    if (!isInFtrace(event.type)) return;
    const { cpu, tid, comm } = event;
    if (discards?.(event)) {
      lost[cpu]++;
      return;
    }
    if (lost[cpu] > 0) append(`CPU:${cpu} [LOST ${lost[cpu]} EVENTS]\n`);
    lost[cpu] = 0;
    const ns = CLOCK_START_NS + event.ns;
    const task = `${(tid === 0 ? '<idle>' : TEXTS[comm]).padStart(16)}-${String(tid).padEnd(7)}`;
    const time = `${Math.floor(ns / 1e9)}.${padded(ns % 1e9, 9).slice(0, digits)}`;
    append(`${task} [${padded(cpu, 3)}] .... ${time}: ${message(event)}\n`);
  });
}

export function ftraceText(recording: Recording, options: FtraceOptions = {}): string {
  const lines: string[] = [];
  writeFtrace(recording, options, (line) => lines.push(line));
  return lines.join('');
}
