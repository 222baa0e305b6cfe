/** The built-in operations, on packed items. */
import { SCALAR_BYTES, type ScalarType, type Value } from '../ir/program';
import { isFloat, isLong, narrow, operate } from '../run/arithmetic';
import { ACCESSORS } from '../run/memory';
import { type BasicType, OPERATIONS } from './constants';

/** Sets `total` to `total op next`, item by item. */
export type Reduction = (total: Uint8Array, next: Uint8Array) => void;

type Combine = (left: Value, right: Value) => Value;

interface Cell {
  get(view: DataView, at: number): Value;
  set(view: DataView, at: number, value: Value): void;
}

function cellOf(type: ScalarType): Cell {
  if (isLong(type)) {
    return {
      get: (view, at) => narrow(type === 'i64' ? view.getBigInt64(at, true) : view.getBigUint64(at, true)),
      set: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
    };
  }
  const [get, set] = [`get${ACCESSORS[type]}`, `set${ACCESSORS[type]}`] as const;
  return { get: (view, at) => view[get](at, true), set: (view, at, value) => view[set](at, Number(value), true) };
}

const ANY_SCALAR: Partial<Record<string, Combine>> = {
  MAX: (left, right) => (left > right ? left : right),
  MIN: (left, right) => (left < right ? left : right),
};

const LOGICAL: Partial<Record<string, Combine>> = {
  LAND: (left, right) => Number(left !== 0 && right !== 0),
  LOR: (left, right) => Number(left !== 0 || right !== 0),
  LXOR: (left, right) => Number((left !== 0) !== (right !== 0)),
};

const ARITHMETIC = new Map([
  ['SUM', 'add'],
  ['PROD', 'multiply'],
  ['BAND', 'and'],
  ['BOR', 'or'],
  ['BXOR', 'xor'],
] as const) as Map<string, 'add' | 'multiply' | 'and' | 'or' | 'xor'>;

function combineOf(name: string, type: ScalarType): Combine | undefined {
  // Storing the sum rounds or wraps it.
  if (name === 'SUM' && !isLong(type)) return (left, right) => Number(left) + Number(right);
  const operator = isFloat(type) && name !== 'PROD' ? undefined : ARITHMETIC.get(name);
  if (operator) return (left, right) => operate(operator, type, left, right);
  return ANY_SCALAR[name] ?? (isFloat(type) ? undefined : LOGICAL[name]);
}

function each(itemBytes: number, step: (total: DataView, next: DataView, at: number) => void): Reduction {
  const viewOf = ({ buffer, byteOffset, length }: Uint8Array) => new DataView(buffer, byteOffset, length);
  return (total, next) => {
    const [left, right] = [viewOf(total), viewOf(next)];
    for (let at = 0; at < total.length; at += itemBytes) step(left, right, at);
  };
}

function locate(name: string, valueType: ScalarType, indexType: ScalarType, itemBytes: number): Reduction {
  const [value, index, indexAt] = [cellOf(valueType), cellOf(indexType), SCALAR_BYTES[valueType]];
  return each(itemBytes, (total, next, at) => {
    const [left, right] = [value.get(total, at), value.get(next, at)];
    const rightIndex = index.get(next, at + indexAt);
    const isBetter = name === 'MAXLOC' ? right > left : right < left;
    if (!isBetter && !(right === left && rightIndex < index.get(total, at + indexAt))) return;
    value.set(total, at, right);
    index.set(total, at + indexAt, rightIndex);
  });
}

function multiplyComplex(type: ScalarType): Reduction {
  const [{ get, set }, half] = [cellOf(type), SCALAR_BYTES[type]];
  const times = (left: Value, right: Value) => Number(operate('multiply', type, left, right));
  return each(2 * half, (total, next, at) => {
    const [a, b, c, d] = [get(total, at), get(total, at + half), get(next, at), get(next, at + half)];
    set(total, at, times(a, c) - times(b, d));
    set(total, at + half, times(a, d) + times(b, c));
  });
}

/** Undefined if the operation does not apply to the type. */
export function reductionOf(operation: number, { scalar, shape, index, bytes }: BasicType): Reduction | undefined {
  const name = OPERATIONS[operation - 1];
  if (!scalar) return undefined;
  if (index) return name === 'MAXLOC' || name === 'MINLOC' ? locate(name, scalar, index, bytes) : undefined;
  if (shape === 'complex' && name !== 'SUM') return name === 'PROD' ? multiplyComplex(scalar) : undefined;
  const combine = combineOf(name, scalar);
  const { get, set } = cellOf(scalar);
  return (
    combine && each(SCALAR_BYTES[scalar], (total, next, at) => set(total, at, combine(get(total, at), get(next, at))))
  );
}
