/** What a file says of its tracks, processes and threads. */
import type { Counter } from '../../model/trace';
import { NONE } from '../../model/trace';
import type { TrackNumbers } from './trackNumbers';
import { fieldsOf, textOf, type Wire } from './wire';

/** A process has the `tid` `NONE`. */
export interface Task {
  pid: number;
  tid: number;
  name: string;
}

export interface CounterKind extends Omit<Counter, 'name'> {
  name?: string;
  factor: number;
  isIncremental: boolean;
}

export const BY_TIME = 2;
export const BY_RANK = 3;

export interface Descriptor {
  parent?: number;
  name?: string;
  task?: Task;
  counter?: CounterKind;
  childOrder?: number;
  rank?: number;
}

/** Some programs give their whole command line as its first word. */
const programOf = (word: string): string =>
  word.startsWith('/') || word.startsWith('./')
    ? (word.split(' ')[0].split('/').at(-1) as string)
    : word.split(' -')[0];

export function readProcess(outer: Wire, commandField = 2, nameField = 6): Task {
  let [pid, name] = [0, ''];
  let program: string | undefined;
  for (const wire of fieldsOf(outer)) {
    if (wire.field === 1) pid = wire.low;
    else if (wire.field === commandField) program ??= programOf(textOf(wire));
    else if (wire.field === nameField) name = textOf(wire);
  }
  return { pid, tid: NONE, name: name || (program ?? '') };
}

export function readThread(outer: Wire, pidField = 1, tidField = 2, nameField = 5): Task & { referenceUs: number } {
  const thread = { pid: 0, tid: 0, name: '', referenceUs: Number.NaN };
  for (const wire of fieldsOf(outer)) {
    if (wire.field === pidField) thread.pid = wire.low;
    else if (wire.field === tidField) thread.tid = wire.low;
    else if (wire.field === nameField) thread.name = textOf(wire);
    else if (wire.field === 6) thread.referenceUs = wire.signed;
  }
  return thread;
}

export function* readProcessTree(outer: Wire): Generator<Task> {
  for (const wire of fieldsOf(outer)) {
    if (wire.field === 1) yield readProcess(wire, 3, NONE);
    else if (wire.field === 2) yield readThread(wire, 3, 1, 2);
  }
}

const UNITS = [undefined, 'ns', undefined, 'bytes'];
const BUILT_IN: Partial<CounterKind>[] = [
  {},
  { name: 'Thread time', unit: 'ns', mode: 'total' },
  { name: 'Instructions', role: 'instructions', mode: 'total' },
];

function readCounter(outer: Wire): CounterKind {
  const counter: CounterKind = { mode: 'level', factor: 1, isIncremental: false };
  for (const wire of fieldsOf(outer)) {
    if (wire.field === 1) Object.assign(counter, BUILT_IN[wire.low]);
    else if (wire.field === 3) counter.unit ??= UNITS[wire.low];
    else if (wire.field === 4) counter.factor = wire.signed || 1;
    else if (wire.field === 5) counter.isIncremental = wire.low !== 0;
    else if (wire.field === 6) counter.unit = textOf(wire);
  }
  return counter;
}

/** It has only the keys that the message gives, so that it can be laid over an earlier one. */
export function readTrack(outer: Wire, tracks: TrackNumbers): [track: number, Descriptor] {
  let uuid = { high: 0, low: 0 };
  const descriptor: Descriptor = {};
  for (const wire of fieldsOf(outer)) {
    const { field, high, low } = wire;
    if (field === 1) uuid = { high, low };
    else if (field === 2 || field === 10 || field === 13) descriptor.name = textOf(wire);
    else if (field === 3) descriptor.task ??= readProcess(wire);
    else if (field === 4) descriptor.task = readThread(wire);
    else if (field === 5 && (high !== 0 || low !== 0)) descriptor.parent = tracks.ofUuid(wire);
    else if (field === 8) descriptor.counter = readCounter(wire);
    else if (field === 11) descriptor.childOrder = low;
    else if (field === 12) descriptor.rank = low;
  }
  return [tracks.ofUuid(uuid), descriptor];
}

/** The `machine` of a `SystemInfo`'s `utsname`. */
export function readArchitecture(outer: Wire): string | undefined {
  for (const info of fieldsOf(outer)) {
    if (info.field === 1) for (const wire of fieldsOf(info)) if (wire.field === 4) return textOf(wire);
  }
  return undefined;
}
