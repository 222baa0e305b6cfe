/** Memory whose bytes are known while lowering: strings, and the arrays and records of constant expressions. */
import { addressOf, constant, load } from '../../ir/expressions';
import { BUILT_IN, type Expression, SCALAR_BYTES, type ScalarType, type Value } from '../../ir/program';
import { ACCESSORS } from '../../run/memory';
import { numberOf } from './integers';

export function constantMemory(data: Uint8Array): Expression {
  return addressOf({ name: '', at: BUILT_IN, bytes: data.length, storage: 'constant', data });
}

/** The bytes themselves, not a copy. */
export function knownBytes(address: Expression, length: number | undefined, offset = 0): Uint8Array | undefined {
  if (length === undefined) return undefined;
  if (address.kind === 'field') return knownBytes(address.base, length, offset + address.offset);
  if (address.kind === 'element') {
    const index = numberOf(address.index);
    return index === undefined ? undefined : knownBytes(address.base, length, offset + index * address.stride);
  }
  const data = address.kind === 'address' ? address.variable.data : undefined;
  return data && offset >= 0 && offset + length <= data.length ? data.subarray(offset, offset + length) : undefined;
}

export function fetch(type: ScalarType, address: Expression): Expression {
  const bytes = knownBytes(address, SCALAR_BYTES[type]);
  if (!bytes) return load(type, address);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (type === 'i64' || type === 'u64') return constant(type, view.getBigInt64(0, true));
  return constant(type, view[`get${ACCESSORS[type]}`](0, true));
}

export function encode(bytes: Uint8Array, type: ScalarType, value: Value): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (type === 'i64' || type === 'u64') view.setBigInt64(0, BigInt(value), true);
  else view[`set${ACCESSORS[type]}`](0, Number(value), true);
}
