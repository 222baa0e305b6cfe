/** The pieces from which intrinsic procedures are declared. */
import { elementwise } from '../values/arrays';
import type { Code } from '../values/code';
import { constantNumber } from '../values/scalars';
import type { NumericType, Operand, Scalar } from '../values/types';

export interface Call {
  code: Code;
  /** In the order of the dummies. */
  values: (Operand | undefined)[];
  required(index: number): Operand;
}

export interface Intrinsic {
  dummies: string[];
  lower(call: Call): Operand;
}

export type Entries = [name: string, Intrinsic][];

/** Names and dummies are parted by blanks. */
export const intrinsic = (names: string, dummies: string, lower: Intrinsic['lower']): Entries =>
  names.split(' ').map((name) => [name, { dummies: dummies.split(' '), lower }]);

/** `apply` gets each argument that is given, of which the first `least` must be. */
export function elemental(
  names: string,
  dummies: string,
  apply: (code: Code, ...scalars: Scalar[]) => Scalar,
): Entries {
  const least = dummies.split(' ').filter((dummy) => !dummy.endsWith('?')).length;
  return intrinsic(names, dummies.replaceAll('?', ''), ({ code, values, required }) => {
    for (let index = 0; index < least; index++) required(index);
    const given = values.filter((value) => value !== undefined);
    return elementwise(code, given, (...scalars) => {
      let next = 0;
      return apply(code, ...(values.map((value) => value && scalars[next++]) as Scalar[]));
    });
  });
}

export const withKind = (type: NumericType, kind?: Operand): NumericType =>
  kind ? { base: type.base, kind: constantNumber(kind) } : type;
