import { convert, element } from '../../ir/expressions';
import type { Comparison } from '../../ir/program';
import { INDEX, SCAN, type StringQuery, VERIFY } from '../library/strings';
import { snapshot } from '../values/assignment';
import type { Code } from '../values/code';
import { larger, minus, ONE, times, ZERO } from '../values/integers';
import { relation } from '../values/operators';
import { asScalar, conditionOf, indexOf, literal, locationOf, logical, newScalar, scalar } from '../values/scalars';
import { ask, codeOf, substring, trimmedLength } from '../values/strings';
import { character, INTEGER, lengthOf, type Operand, type Scalar } from '../values/types';
import { type Call, type Entries, elemental, intrinsic, withKind } from './intrinsic';

const BLANK = 32;

const search = (name: string, second: string, query: StringQuery): Entries =>
  elemental(name, `string ${second} back? kind?`, (code, string, other, back, kind) =>
    scalar(withKind(INTEGER, kind), ask(code, query, string, other, back ? conditionOf(back) : ZERO)),
  );

const ordering = (name: string, operator: Comparison): Entries =>
  elemental(name, 'string_a string_b', (code, first, second) => logical(relation(code, operator, first, second)));

function adjustLeft(code: Code, string: Scalar): Scalar {
  const blanks = code.hold(larger(ZERO, minus(ask(code, VERIFY, string, literal(' ')), ONE)));
  return asScalar(snapshot(code, substring(string, blanks, minus(lengthOf(string), blanks)), false, string.type));
}

function adjustRight(code: Code, string: Scalar): Scalar {
  const result = newScalar(code, string.type);
  const length = trimmedLength(code, string);
  const blanks = code.hold(minus(lengthOf(string), length));
  code.fill(locationOf(result), BLANK, blanks);
  code.copy(element(locationOf(result), blanks, 1), locationOf(string), length);
  return result;
}

function repeat({ code, required }: Call): Operand {
  const [string, count] = [required(0), code.hold(larger(ZERO, indexOf(required(1))))];
  const length = lengthOf(string);
  const result = newScalar(code, character(code.hold(times(length, count))));
  code.repeat(count, (index) =>
    code.copy(element(locationOf(result), times(index, length), 1), locationOf(string), length),
  );
  return result;
}

export const STRING_FUNCTIONS: Entries = [
  ...intrinsic('len', 'string kind', ({ values, required }) =>
    scalar(withKind(INTEGER, values[1]), lengthOf(required(0))),
  ),
  ...elemental('len_trim lnblnk', 'string kind?', (code, string, kind) =>
    scalar(withKind(INTEGER, kind), trimmedLength(code, string)),
  ),
  ...intrinsic('trim', 'string', ({ code, required }) => {
    const string = asScalar(required(0));
    return substring(string, ZERO, trimmedLength(code, string));
  }),
  ...elemental('adjustl', 'string', adjustLeft),
  ...elemental('adjustr', 'string', adjustRight),
  ...search('index', 'substring', INDEX),
  ...search('scan', 'set', SCAN),
  ...search('verify', 'set', VERIFY),
  ...intrinsic('repeat', 'string ncopies', repeat),
  ...intrinsic('new_line', 'a', () => literal('\n')),
  ...elemental('ichar iachar', 'c kind?', (_, c, kind) => scalar(withKind(INTEGER, kind), codeOf(c))),
  ...elemental('char achar', 'i kind?', (code, i) => {
    const result = newScalar(code, character(ONE));
    code.store(locationOf(result), convert('u8', indexOf(i)));
    return result;
  }),
  ...ordering('llt', '<'),
  ...ordering('lle', '<='),
  ...ordering('lgt', '>'),
  ...ordering('lge', '>='),
];
