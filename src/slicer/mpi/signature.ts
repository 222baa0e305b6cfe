import type { Parameter, Routine } from '../ir/routine';
import { Refused } from '../refusal';
import { BASIC_TYPES, STATUS_BYTES } from './constants';
import { type Process, processOf } from './process';

export interface MpiRoutine extends Routine {
  /** What Fortran calls where its parameters differ, or null if it has no such routine. */
  fortran?: Routine | null;
}

const ROLES = new Map<string, Parameter['role']>([
  ['<', 'in'],
  ['>', 'out'],
  ['<>', 'inOut'],
]);

const POINTED_BYTES = new Map([
  ['int', 4],
  ['long', 8],
  ['status', STATUS_BYTES],
]);

/** A pair may have padding, which makes it at most twice as long. */
const REACH_BYTES = new Map(
  Object.values(BASIC_TYPES).map(({ handle, bytes, shape }) => [
    handle,
    shape === 'pair' ? 2 ** Math.ceil(Math.log2(bytes)) : bytes,
  ]),
);

function parameterOf(word: string, position: number, words: string[]): Parameter {
  if (word === 'int' || word === 'count') return { role: 'value', type: 'i32' };
  if (word === 'long') return { role: 'value', type: 'i64' };
  if (word === 'pointer') return { role: 'value', type: 'ptr' };
  if (word === 'places') return { role: 'in', type: 'ptr', placesData: true };
  if (word === 'address' || word === 'unused') return { role: word, type: 'ptr' };
  const [, arrow = '', what = '', extent] = /^([<>]*)(\w+)(\[\]|\[count\])?$/.exec(word) ?? [];
  if (what === 'send' || what === 'receive' || what === 'sendReceive') {
    if (extent !== '[count]') {
      const isCounted = words[position + 1] === 'int' && words[position + 2] === 'int';
      return { role: what, type: 'ptr', span: isCounted ? spanBy(position + 1) : undefined };
    }
    const at = words.indexOf('count', position);
    const bytes: Parameter['bytes'] = (known) => times(known[at], REACH_BYTES.get(known[at + 1] ?? 0));
    return { role: what, type: 'ptr', bytes, span: spanBy(at) };
  }
  const role = ROLES.get(arrow);
  const bytes = POINTED_BYTES.get(what);
  if (!role || !bytes) throw new TypeError(`no parameter is written ${word}`);
  if (extent === '[]') return { role, type: 'ptr' };
  const at = words.indexOf('count');
  return { role, type: 'ptr', bytes: (known) => (extent ? times(known[at], bytes) : bytes) };
}

/** By the count at this position and the datatype after it, which need not be valid where only a root heeds them. */
const spanBy =
  (at: number): Parameter['span'] =>
  (rank, values) => {
    const count = Number(values[at]);
    const type = processOf(rank).world.types.find(Number(values[at + 1]));
    return type && count > 0 ? (count - 1) * type.extent + type.trueUpper : 0;
  };

function times(count: number | undefined, bytes: number | undefined): number | undefined {
  return count === undefined || bytes === undefined ? undefined : count * bytes;
}

/**
 * A signature has a word for each parameter of the C binding.
 *
 * | Word | Parameter |
 * | --- | --- |
 * | `int`, `long`, `pointer`, `count` | a value |
 * | `<int`, `>long`, `<>status` | a pointer to one that is read, written, or both. An array ends in `[]` or `[count]`. |
 * | `send`, `receive`, `sendReceive` | a payload. With `[count]`, the next `count` and the datatype after it bound it. |
 * | `places` | an array that only says where a payload lies |
 * | `address`, `unused` | as those roles |
 */
function parametersOf(signature: string): Parameter[] {
  return signature.split(' ').filter(Boolean).map(parameterOf);
}

export type Body = (process: Process, ...values: number[]) => number | boolean | undefined;

export type Traits = Omit<MpiRoutine, 'name' | 'parameters' | 'run'>;

/** Of a call that leaves a span and never waits. */
export const STARTS: Traits = { communicates: true };

/** Of a call that leaves a span and may wait. */
export const BLOCKS: Traits = { communicates: true, blocks: true };

/** `name` lacks its `MPI_`. */
export function routine(name: string, signature: string, body: Body, traits: Traits = {}): MpiRoutine {
  const parameters = parametersOf(signature);
  const run: Routine['run'] = parameters.some(({ type }) => type === 'i64')
    ? (rank, ...values) => body(processOf(rank), ...values.map(Number))
    : (rank, ...values) => body(processOf(rank), ...(values as number[]));
  return { name: `MPI_${name}`, parameters, run, ...traits };
}

/** A query that is not simulated. It runs, and is refused, only if the communication depends on its answer. */
export function unanswered(name: string, signature: string): MpiRoutine {
  const refuse: Body = () => {
    throw new Refused('unsupported', `The communication depends on what MPI_${name} gives, which is not supported.`);
  };
  return routine(name, signature, refuse, { varies: 'environment' });
}
