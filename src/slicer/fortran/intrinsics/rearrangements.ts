/** Functions that move elements and bytes about. */
import { binary, both, compare, select } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import {
  asArray,
  countOf,
  dot,
  elementOf,
  forEachIndex,
  knownExtents,
  packedAt,
  packedStrides,
  shuffledReads,
} from '../values/arrays';
import { contiguousBase, newTemporary, snapshot, storeScalar } from '../values/assignment';
import type { Code } from '../values/code';
import { int, larger, minus, numberOf, ONE, plus, smaller, times, ZERO } from '../values/integers';
import { conditionOf, converted, indexOf, integer, literal, locationOf, partsOf, scalar } from '../values/scalars';
import { type ArrayValue, bytesOf, isNumeric, type Operand, rankOf, type Scalar } from '../values/types';
import { type Call, type Entries, elemental, intrinsic } from './intrinsic';
import { axisOf } from './reductions';

const MAX_RANK = 15;

function choice(condition: Expression, first: Scalar, second: Scalar): Scalar {
  const { type } = first;
  if (!isNumeric(type)) return { type, address: select(condition, locationOf(first), locationOf(second)) };
  const others = partsOf(converted(type, second));
  return scalar(type, ...partsOf(first).map((part, index) => select(condition, part, others[index])));
}

const flattened = (code: Code, array: Operand): ArrayValue =>
  asArray(packedAt(array.type, contiguousBase(code, array), [code.hold(countOf(array))]));

function elementsOf(vector: Operand): Scalar[] {
  const array = asArray(vector);
  const count = numberOf(array.extents[0]) ?? fail('The length of a shape must be a constant.');
  if (count < 1 || count > MAX_RANK) fail(`A shape must have from 1 to ${MAX_RANK} elements.`);
  return Array.from({ length: count }, (_, index) => array.at([int(index)]));
}

function reshape({ code, values: [, , pad, order], required }: Call): Operand {
  const source = flattened(code, required(0));
  const extents = elementsOf(required(1)).map((extent) => code.hold(indexOf(extent)));
  const axes = order
    ? elementsOf(order).map((dim) => axisOf(source, dim, extents.length))
    : extents.map((_, axis) => axis);
  const strides = packedStrides(axes.map((axis) => extents[axis]));
  const padding = pad && flattened(code, pad);
  const at = (indices: Expression[]): Scalar => {
    const position = code.share(
      dot(
        axes.map((axis) => indices[axis]),
        strides,
      ),
    );
    if (!padding) return source.at([position]);
    const beyond = binary('remainder', larger(ZERO, minus(position, source.extents[0])), padding.extents[0]);
    return choice(compare('<', position, source.extents[0]), source.at([position]), padding.at([beyond]));
  };
  return { type: source.type, extents, at, reads: shuffledReads([required(0), ...(pad ? [pad] : [])]) };
}

function shifted({ code, required }: Call, dim: Operand | undefined, boundary?: Operand): Operand {
  const array = asArray(required(0));
  const shift = snapshot(code, required(1));
  const axis = dim ? axisOf(array, dim) : 0;
  const extents = knownExtents(array);
  const extent = extents[axis];
  const at = (indices: Expression[]): Scalar => {
    const others = indices.toSpliced(axis, 1);
    const moved = code.share(plus(indices[axis], indexOf(elementOf(shift, others))));
    const wrapped = binary('remainder', plus(binary('remainder', moved, extent), extent), extent);
    const inside = array.at(indices.with(axis, code.share(wrapped)));
    if (!boundary) return inside;
    return choice(both(compare('>=', moved, ZERO), compare('<', moved, extent)), inside, elementOf(boundary, others));
  };
  return { type: array.type, extents, at, reads: shuffledReads([array, ...(boundary ? [boundary] : [])]) };
}

function endOffShift(call: Call): Operand {
  const { type } = call.required(0);
  const boundary = call.values[2] ?? (isNumeric(type) ? integer(ZERO) : snapshot(call.code, literal(''), false, type));
  return shifted(call, call.values[3], boundary);
}

function pack({ code, values: [, , vector], required }: Call): Operand {
  const array = asArray(required(0));
  const mask = required(1);
  const result = asArray(vector ? snapshot(code, vector) : newTemporary(code, array.type, [countOf(array)]));
  const count = code.cell(ZERO);
  forEachIndex(code, array.extents, (indices) =>
    code.when(conditionOf(elementOf(mask, indices)), () => {
      storeScalar(code, result.at([count.get()]), array.at(indices));
      count.set(plus(count.get(), ONE));
    }),
  );
  return vector ? result : { ...result, extents: [count.get()] };
}

function unpack({ code, required }: Call): Operand {
  const [vector, mask] = [asArray(required(0)), asArray(required(1))];
  const result = asArray(newTemporary(code, vector.type, knownExtents(mask)));
  const count = code.cell(ZERO);
  forEachIndex(code, result.extents, (indices) => {
    const take = (): void => {
      storeScalar(code, result.at(indices), vector.at([count.get()]));
      count.set(plus(count.get(), ONE));
    };
    code.when(conditionOf(mask.at(indices)), take, () =>
      storeScalar(code, result.at(indices), elementOf(required(2), indices)),
    );
  });
  return result;
}

function spread({ code, required }: Call): Operand {
  const source = required(0);
  const axis = axisOf(source, required(1), rankOf(source) + 1);
  const extents = knownExtents(source).toSpliced(axis, 0, code.hold(larger(ZERO, indexOf(required(2)))));
  const at = (indices: Expression[]): Scalar => elementOf(source, indices.toSpliced(axis, 1));
  return { type: source.type, extents, at, reads: shuffledReads([source]) };
}

function transpose({ required }: Call): Operand {
  const matrix = asArray(required(0));
  const extents = knownExtents(matrix).toReversed();
  return {
    type: matrix.type,
    extents,
    at: (indices) => matrix.at(indices.toReversed()),
    reads: shuffledReads([matrix]),
  };
}

function transfer({ code, values: [, , size], required }: Call): Operand {
  const [source, mold] = [required(0), required(1)];
  const given = code.hold(times(countOf(source), bytesOf(source.type)));
  const each = bytesOf(mold.type);
  const fitting = (): Expression => binary('divide', plus(given, minus(each, ONE)), each);
  const result = newTemporary(code, mold.type, size ? [indexOf(size)] : mold.extents ? [fitting()] : []);
  code.copy(
    contiguousBase(code, result),
    contiguousBase(code, source),
    smaller(given, code.share(times(countOf(result), each))),
  );
  return result;
}

export const REARRANGEMENTS: Entries = [
  ...elemental('merge', 'tsource fsource mask', (code, first, second, mask) =>
    choice(code.share(conditionOf(mask)), first, second),
  ),
  ...intrinsic('reshape', 'source shape pad order', reshape),
  ...intrinsic('cshift', 'array shift dim', (call) => shifted(call, call.values[2])),
  ...intrinsic('eoshift', 'array shift boundary dim', endOffShift),
  ...intrinsic('pack', 'array mask vector', pack),
  ...intrinsic('unpack', 'vector mask field', unpack),
  ...intrinsic('spread', 'source dim ncopies', spread),
  ...intrinsic('transpose', 'matrix', transpose),
  ...intrinsic('transfer', 'source mold size', transfer),
];
