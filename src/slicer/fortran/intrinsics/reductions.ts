/** Functions that combine the elements of an array, all of them or those along one dimension. */
import { both, compare, either, not, unary } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { asArray, elementOf, elementwise, forEachIndex, knownExtents } from '../values/arrays';
import { newTemporary, storeScalar } from '../values/assignment';
import type { Code } from '../values/code';
import { int, ONE, plus, ZERO } from '../values/integers';
import { arithmetic, operation, relation } from '../values/operators';
import {
  asScalar,
  conditionOf,
  constantNumber,
  converted,
  integer,
  logical,
  partsOf,
  rawOf,
  scalar,
  settled,
} from '../values/scalars';
import {
  type ArrayValue,
  INTEGER,
  type NumericType,
  numeric,
  type Operand,
  rankOf,
  type Scalar,
} from '../values/types';
import { hugeOf, vectorOf } from './inquiries';
import { type Call, type Entries, intrinsic, withKind } from './intrinsic';
import { conjugate, squareRoot } from './numbers';

/** The elements that one result is made of. */
interface Run {
  rank: number;
  forEach(visit: (element: Scalar, indices: Expression[]) => void): void;
}

export function axisOf(array: Operand, dim: Operand, rank = rankOf(array)): number {
  const axis = constantNumber(dim) - 1;
  return axis >= 0 && axis < rank ? axis : fail(`The array has no dimension ${axis + 1}.`);
}

/** Computed at once, so that it is not again for each use of an element. */
function tabulated(
  code: Code,
  type: NumericType,
  extents: Expression[],
  at: (indices: Expression[]) => Scalar,
): Operand {
  if (extents.length === 0) return at([]);
  const result = asArray(newTemporary(code, type, extents));
  forEachIndex(code, result.extents, (indices) => storeScalar(code, result.at(indices), at(indices)));
  return result;
}

function reduce(
  code: Code,
  array: ArrayValue,
  type: NumericType,
  [dim, mask]: Call['values'],
  combine: (run: Run) => Operand,
): Operand {
  const extents = knownExtents(array);
  const runOf = (shape: Expression[], complete: (indices: Expression[]) => Expression[]): Run => ({
    rank: shape.length,
    forEach: (visit) =>
      forEachIndex(code, shape, (indices) => {
        const all = complete(indices);
        code.when(mask ? conditionOf(elementOf(mask, all)) : ONE, () => visit(array.at(all), indices));
      }),
  });
  if (!dim) return combine(runOf(extents, (indices) => indices));
  const axis = axisOf(array, dim);
  return tabulated(code, type, extents.toSpliced(axis, 1), (outer) => {
    const result = combine(runOf([extents[axis]], ([index]) => outer.toSpliced(axis, 0, index)));
    return elementOf(result, [ZERO]);
  });
}

/** A mask may stand in the place of `dim`. */
const dimAndMask = ([first, second]: Call['values']): Call['values'] =>
  first?.type.base === 'logical' ? [undefined, first] : [first, second];

function accumulate(
  code: Code,
  start: Scalar,
  run: Run['forEach'],
  step: (sofar: Scalar, next: Scalar) => Scalar,
): Scalar {
  const cells = partsOf(start).map((part) => code.cell(part));
  const current = (): Scalar => scalar(start.type, ...cells.map((cell) => cell.get()));
  run((element) => {
    const next = partsOf(settled(code, converted(start.type, step(current(), element))));
    cells.forEach((cell, index) => {
      cell.set(next[index]);
    });
  });
  return current();
}

type Step = (code: Code, sofar: Scalar, next: Scalar) => Scalar;

const sumStep: Step = (code, sofar, next) =>
  sofar.type.base === 'logical' ? operation(code, '.or.', sofar, next) : arithmetic(code, 'add', sofar, next);

const numberIn = (type: NumericType, value: number): Scalar => converted(type, integer(int(value)));

function folded(name: string, dummies: string, start: (type: NumericType) => Scalar, step: Step): Entries {
  return intrinsic(name, dummies, ({ code, values, required }) => {
    const array = asArray(required(0));
    const first = start(numeric(array.type));
    const isCount = name === 'count';
    const type = isCount ? withKind(INTEGER, values[2]) : numeric(first.type);
    return reduce(code, array, type, isCount ? [values[1]] : dimAndMask(values.slice(1)), ({ forEach }) =>
      accumulate(code, converted(type, first), forEach, (sofar, next) => step(code, sofar, next)),
    );
  });
}

function lowest(type: NumericType): Scalar {
  const negative = unary('negate', hugeOf(type));
  return scalar(type, type.base === 'integer' ? unary('complement', hugeOf(type)) : negative);
}

const keeping =
  (operator: '<' | '>'): Step =>
  (code, sofar, next) => {
    const best = code.cell(rawOf(sofar));
    const value = settled(code, next);
    code.when(relation(code, operator, value, sofar), () => best.set(rawOf(value)));
    return scalar(sofar.type, best.get());
  };

/** Where the last element is that `wins` accepts. It is told whether any was accepted before. */
function locate(
  code: Code,
  type: NumericType,
  run: Run,
  wins: (element: Scalar, isFound: Expression) => Expression,
): Operand {
  const places = Array.from({ length: run.rank }, () => code.cell(ZERO));
  run.forEach((element, indices) => {
    code.when(wins(element, compare('!=', places[0].get(), ZERO)), () => {
      places.forEach((place, axis) => {
        place.set(plus(indices[axis], ONE));
      });
    });
  });
  return vectorOf(
    code,
    type,
    places.map((place) => place.get()),
  );
}

function extremeLocation(name: string, operator: '<' | '>'): Entries {
  return intrinsic(name, 'array dim mask kind back', ({ code, values, required }) => {
    const array = asArray(required(0));
    const type = withKind(INTEGER, values[3]);
    const beats = values[4] && constantNumber(values[4]) ? (`${operator}=` as const) : operator;
    return reduce(code, array, type, dimAndMask(values.slice(1)), (run) => {
      const best = code.cell(rawOf(numberIn(numeric(array.type), 0)));
      return locate(code, type, run, (element, isFound) => {
        const value = code.hold(rawOf(element));
        const wins = code.hold(either(not(isFound), compare(beats, value, best.get())));
        code.when(wins, () => best.set(value));
        return wins;
      });
    });
  });
}

function findLocation({ code, values, required }: Call): Operand {
  const type = withKind(INTEGER, values[4]);
  const wanted = settled(code, asScalar(required(1)));
  const isBackward = values[5] ? conditionOf(values[5]) : ZERO;
  return reduce(code, asArray(required(0)), type, dimAndMask(values.slice(2)), (run) =>
    locate(code, type, run, (element, isFound) =>
      both(either(isBackward, not(isFound)), relation(code, '==', element, wanted)),
    ),
  );
}

const product = (code: Code, left: Scalar, right: Scalar): Scalar =>
  operation(code, left.type.base === 'logical' ? '.and.' : '*', left, right);

function sumOf(code: Code, terms: ArrayValue, dim?: Operand): Operand {
  const type = numeric(terms.type);
  return reduce(code, terms, type, [dim], ({ forEach }) =>
    accumulate(code, numberIn(type, 0), forEach, (sofar, next) => sumStep(code, sofar, next)),
  );
}

function matrixProduct({ code, required }: Call): Operand {
  const [left, right] = [asArray(required(0)), asArray(required(1))];
  const rows = knownExtents(left).slice(0, -1);
  const [inner, ...columns] = knownExtents(right);
  const at = ([k, ...outer]: Expression[]): Scalar =>
    product(code, left.at([...outer.slice(0, rows.length), k]), right.at([k, ...outer.slice(rows.length)]));
  const extents = [inner, ...rows, ...columns];
  const { type } = code.probing(() => at(extents.map(() => ZERO)));
  return sumOf(code, { type, extents, at }, integer(ONE));
}

export const REDUCTIONS: Entries = [
  ...folded('sum', 'array dim mask', (type) => numberIn(type, 0), sumStep),
  ...folded('product', 'array dim mask', (type) => numberIn(type, 1), product),
  ...folded('maxval', 'array dim mask', lowest, keeping('>')),
  ...folded('minval', 'array dim mask', (type) => scalar(type, hugeOf(type)), keeping('<')),
  ...folded('any', 'mask dim', () => logical(ZERO), sumStep),
  ...folded('all', 'mask dim', () => logical(ONE), product),
  ...folded(
    'count',
    'mask dim kind',
    () => integer(ZERO),
    (code, sofar, next) => sumStep(code, sofar, integer(conditionOf(next))),
  ),
  ...folded(
    'iany',
    'array dim mask',
    (type) => numberIn(type, 0),
    (code, sofar, next) => arithmetic(code, 'or', sofar, next),
  ),
  ...folded(
    'iall',
    'array dim mask',
    (type) => numberIn(type, -1),
    (code, sofar, next) => arithmetic(code, 'and', sofar, next),
  ),
  ...extremeLocation('maxloc', '>'),
  ...extremeLocation('minloc', '<'),
  ...intrinsic('findloc', 'array value dim mask kind back', findLocation),
  ...intrinsic('dot_product', 'vector_a vector_b', ({ code, required }) =>
    sumOf(
      code,
      asArray(elementwise(code, [required(0), required(1)], (left, right) => product(code, conjugate(left), right))),
    ),
  ),
  ...intrinsic('norm2', 'x dim', ({ code, values, required }) => {
    const squares = asArray(elementwise(code, [required(0)], (x) => product(code, x, x)));
    return elementwise(code, [sumOf(code, squares, values[1])], (sum) => squareRoot(code, sum));
  }),
  ...intrinsic('matmul', 'matrix_a matrix_b', matrixProduct),
];
