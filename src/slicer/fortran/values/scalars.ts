import { savedBytes } from '../../../model/sourceText';
import { addressOf, constant, convert, element, truth } from '../../ir/expressions';
import { type Expression, SCALAR_BYTES } from '../../ir/program';
import { fail } from '../fault';
import type { Code } from './code';
import { constantMemory, encode, fetch, knownBytes } from './constants';
import { int, numberOf, ONE } from './integers';
import {
  bytesOf,
  character,
  INTEGER,
  isNumeric,
  LOGICAL,
  lengthOf,
  machineType,
  type NumericType,
  numeric,
  type Operand,
  type Scalar,
  type Type,
} from './types';

/** The parts are converted to the type. */
export function scalar(type: Type, ...parts: Expression[]): Scalar {
  return { type, parts: parts.map((part) => convert(machineType(type), part)) };
}

export const integer = (value: Expression): Scalar => scalar(INTEGER, value);

export const logical = (value: Expression): Scalar => scalar(LOGICAL, value);

export function literal(text: string): Scalar {
  const data = savedBytes(text);
  return { type: character(int(data.length)), address: constantMemory(data) };
}

export function asScalar(operand: Operand): Scalar {
  return operand.extents ? fail('An array stands where a scalar must.') : operand;
}

export function locationOf(operand: Operand): Expression {
  return asScalar(operand).address ?? fail('A variable is expected here.');
}

export function knownText(operand: Operand): Uint8Array | undefined {
  return knownBytes(locationOf(operand), numberOf(lengthOf(operand)));
}

function partAddresses(type: Type, address: Expression): Expression[] {
  return type.base === 'complex' ? [address, element(address, ONE, type.kind)] : [address];
}

export function partsOf(operand: Operand): Expression[] {
  const { type, parts } = asScalar(operand);
  return parts ?? partAddresses(type, locationOf(operand)).map((address) => fetch(machineType(type), address));
}

/** The real part of a complex number. */
export const rawOf = (operand: Operand): Expression => partsOf(operand)[0];

export const indexOf = (operand: Operand): Expression => convert('i32', rawOf(operand));

/** An `i32`, 0 or 1. */
export const conditionOf = (operand: Operand): Expression => truth(rawOf(operand));

export function constantNumber(operand: Operand): number {
  return numberOf(rawOf(operand)) ?? fail('A constant is expected here.');
}

/** The first bytes of a constant, read as another type, as BOZ and Hollerith constants are. */
function reinterpreted(type: NumericType, value: Scalar): Scalar {
  const data = new Uint8Array(32).fill(32);
  if (value.isBits) {
    const bits = rawOf(value);
    if (bits.kind === 'constant') encode(data, bits.type, bits.value);
  } else data.set((knownText(value) ?? fail('A string stands where a number must.')).subarray(0, data.length));
  return { type, parts: partsOf({ type, address: constantMemory(data) }) };
}

export function converted(to: Type, operand: Operand): Scalar {
  const type = numeric(to);
  const value = asScalar(operand);
  if (value.type.base === 'character' || (value.isBits && type.base === 'real')) return reinterpreted(type, value);
  const [first, second = constant(first.type, 0)] = partsOf(value);
  if (type.base === 'complex') return scalar(type, first, second);
  return scalar(type, type.base === 'logical' && value.type.base !== 'logical' ? truth(first) : first);
}

export function storeNumber(code: Code, target: Scalar, source: Scalar): void {
  const parts = partsOf(converted(target.type, source));
  const values = parts.length > 1 ? parts.map((part) => code.share(part)) : parts;
  partAddresses(target.type, locationOf(target)).forEach((address, index) => {
    code.store(address, values[index]);
  });
}

export function newScalar(code: Code, type: Type): Scalar {
  if (!isNumeric(type) || type.base === 'complex' || code.isFolding)
    return { type, address: code.scratch(bytesOf(type)) };
  const machine = machineType(type);
  return { type, address: addressOf(code.local('', SCALAR_BYTES[machine], machine)) };
}

/** Where the value is, if need be in a temporary. */
export function inMemory(code: Code, value: Scalar): Expression {
  if (value.address) return value.address;
  const copy = newScalar(code, value.type);
  storeNumber(code, copy, value);
  return locationOf(copy);
}

/** A number as it is now. Of a string or a record, only the place is fixed. */
export function settled(code: Code, value: Scalar): Scalar {
  const { type, isBits, reads } = value;
  if (isNumeric(type)) return { type, isBits, parts: partsOf(value).map((part) => code.hold(part)) };
  return { type, reads, address: code.hold(locationOf(value)) };
}
