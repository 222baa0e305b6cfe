/** Questions about types, shapes and associations, whose answers need no element. */
import { both, compare, constant, select } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { asArray, countOf, knownExtents, lowersOf, totalBytes } from '../values/arrays';
import { newTemporary, storeScalar } from '../values/assignment';
import { type Code, UNKNOWN_EXTENT } from '../values/code';
import { dataPointer, descriptorOf, isAllocated } from '../values/descriptors';
import { int, minus, NULL, numberOf, ONE, plus, times, ZERO } from '../values/integers';
import { constantNumber, indexOf, integer, logical, scalar } from '../values/scalars';
import {
  bytesOf,
  INTEGER,
  isNumeric,
  LONG,
  machineType,
  type NumericType,
  numeric,
  type Operand,
  rankOf,
} from '../values/types';
import { type Call, type Entries, intrinsic, withKind } from './intrinsic';

const REAL_MODELS = [
  { kind: 4, digits: 24, precision: 6, range: 37, maxexponent: 128 },
  { kind: 8, digits: 53, precision: 15, range: 307, maxexponent: 1024 },
  { kind: 10, digits: 64, precision: 18, range: 4931, maxexponent: 16384 },
  { kind: 16, digits: 113, precision: 33, range: 4931, maxexponent: 16384 },
];

const wholeRange = (kind: number): number => Math.floor((kind * 8 - 1) * Math.log10(2));

const modelOf = ({ kind }: NumericType): (typeof REAL_MODELS)[number] =>
  REAL_MODELS.find((model) => model.kind === kind) ?? fail(`There is no REAL of kind ${kind}.`);

export function hugeOf(type: NumericType): Expression {
  if (type.base === 'integer') return constant(machineType(type), 2n ** BigInt(type.kind * 8 - 1) - 1n);
  const { digits, maxexponent } = modelOf(type);
  return constant(machineType(type), (2 - 2 ** (1 - digits)) * 2 ** (maxexponent - 1));
}

const ofType = (name: string, answer: (type: NumericType) => number): Entries =>
  intrinsic(name, 'x', ({ required }) => integer(int(answer(numeric(required(0).type)))));

const limit = (name: string, answer: (type: NumericType) => Expression): Entries =>
  intrinsic(name, 'x', ({ required }) => scalar(required(0).type, answer(numeric(required(0).type))));

export function vectorOf(code: Code, type: NumericType, numbers: Expression[]): Operand {
  const vector = asArray(newTemporary(code, type, [int(numbers.length)]));
  numbers.forEach((number, index) => {
    storeScalar(code, vector.at([int(index)]), scalar(type, number));
  });
  return vector;
}

function onAxis({ code, values, required }: Call, answer: (axis: number) => Expression): Operand {
  const type = withKind(INTEGER, values[2]);
  const axes = asArray(required(0)).extents.map((_, axis) => axis);
  if (!values[1]) return vectorOf(code, type, axes.map(answer));
  const dim = code.share(indexOf(values[1]));
  const known = numberOf(dim);
  if (known !== undefined) return scalar(type, answer(axes[known - 1] ?? fail(`The array has no dimension ${known}.`)));
  return scalar(
    type,
    axes.reduce((rest, axis) => select(compare('==', dim, int(axis + 1)), answer(axis), rest), ZERO),
  );
}

function extentAt(array: Operand, axis: number): Expression {
  const extent = asArray(array).extents[axis];
  return extent === UNKNOWN_EXTENT ? fail('The last extent of an assumed-size array is asked for.') : extent;
}

function lowerAt(operand: Operand, axis: number): Expression {
  const array = asArray(operand);
  return select(compare('==', array.extents[axis], ZERO), ONE, lowersOf(array)[axis]);
}

function associated({ values: [, target], required }: Call): Operand {
  const pointer = required(0);
  const descriptor = descriptorOf(pointer);
  if (!target) return logical(isAllocated(descriptor));
  const address = (target.extents ? target.layout?.base : target.address) ?? fail('A target is expected here.');
  const shapes = knownExtents(target).map((extent, axis) => compare('==', extent, extentAt(pointer, axis)));
  return logical(
    [compare('==', dataPointer(descriptor.address), address), ...shapes].reduce(both, isAllocated(descriptor)),
  );
}

function selectedRealKind({ values }: Call): Operand {
  const [precision, range] = [values[0], values[1]].map((value) => (value ? constantNumber(value) : 0));
  return integer(int(REAL_MODELS.find((model) => model.precision >= precision && model.range >= range)?.kind ?? -1));
}

function size(call: Call): Operand {
  const array = asArray(call.required(0));
  if (call.values[1]) return onAxis(call, (axis) => extentAt(array, axis));
  const type = withKind(INTEGER, call.values[2]);
  return scalar(type, type.kind === 8 ? totalBytes({ base: 'integer', kind: 1 }, knownExtents(array)) : countOf(array));
}

export const INQUIRIES: Entries = [
  ...intrinsic('kind', 'x', ({ required }) => {
    const { type } = required(0);
    return integer(isNumeric(type) ? int(type.kind) : ONE);
  }),
  ...intrinsic('selected_real_kind', 'p r radix', selectedRealKind),
  ...intrinsic('selected_int_kind', 'r', ({ required }) =>
    integer(int([1, 2, 4, 8, 16].find((kind) => wholeRange(kind) >= constantNumber(required(0))) ?? -1)),
  ),
  ...ofType('digits', (type) => (type.base === 'integer' ? type.kind * 8 - 1 : modelOf(type).digits)),
  ...ofType('range', (type) => (type.base === 'integer' ? wholeRange(type.kind) : modelOf(type).range)),
  ...ofType('precision', (type) => modelOf(type).precision),
  ...ofType('maxexponent', (type) => modelOf(type).maxexponent),
  ...ofType('minexponent', (type) => 3 - modelOf(type).maxexponent),
  ...ofType('radix', () => 2),
  ...limit('bit_size', ({ kind }) => int(kind * 8)),
  ...limit('huge', hugeOf),
  ...limit('tiny', (type) => constant('f64', 2 ** (2 - modelOf(type).maxexponent))),
  ...limit('epsilon', (type) => constant('f64', 2 ** (1 - modelOf(type).digits))),
  ...intrinsic('storage_size', 'a kind', ({ values, required }) =>
    scalar(withKind(INTEGER, values[1]), times(bytesOf(required(0).type), int(8))),
  ),
  ...intrinsic('sizeof c_sizeof', 'x', ({ required }) =>
    scalar(LONG, totalBytes(required(0).type, knownExtents(required(0)))),
  ),
  ...intrinsic('size', 'array dim kind', size),
  ...intrinsic('rank', 'a', ({ required }) => integer(int(rankOf(required(0))))),
  ...intrinsic('shape', 'source kind', ({ code, values, required }) =>
    vectorOf(code, withKind(INTEGER, values[1]), knownExtents(required(0))),
  ),
  ...intrinsic('lbound', 'array dim kind', (call) => onAxis(call, (axis) => lowerAt(call.required(0), axis))),
  ...intrinsic('ubound', 'array dim kind', (call) =>
    onAxis(call, (axis) => minus(plus(lowerAt(call.required(0), axis), extentAt(call.required(0), axis)), ONE)),
  ),
  ...intrinsic('allocated', 'array scalar', ({ values, required }) =>
    logical(isAllocated(descriptorOf(values[1] ?? required(0)))),
  ),
  ...intrinsic('associated', 'pointer target', associated),
  ...intrinsic('present', 'a', ({ required }) =>
    logical(required(0).presence ?? fail('PRESENT needs an optional dummy.')),
  ),
  ...intrinsic('null', 'mold', () => ({ type: INTEGER, address: NULL, isSentinel: true })),
  ...intrinsic('is_iostat_end', 'i', ({ required }) => logical(compare('==', indexOf(required(0)), int(-1)))),
  ...intrinsic('is_iostat_eor', 'i', ({ required }) => logical(compare('==', indexOf(required(0)), int(-2)))),
];
