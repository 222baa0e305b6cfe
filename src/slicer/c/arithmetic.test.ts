import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sentValues } from '../../testing/slicing';

const TYPES = [8, 16, 32, 64].flatMap((bits) => [true, false].map((isSigned) => ({ bits, isSigned })));
const INT = { bits: 32, isSigned: true };

const nameOf = ({ bits, isSigned }) => `${isSigned ? '' : 'u'}int${bits}_t`;
const wrap = (type, value) => (type.isSigned ? BigInt.asIntN : BigInt.asUintN)(type.bits, value);
const promote = (type) => (type.bits < 32 ? INT : type);

function common(first, second) {
  const [a, b] = [promote(first), promote(second)];
  if (a.bits === b.bits) return { bits: a.bits, isSigned: a.isSigned && b.isSigned };
  return a.bits > b.bits ? a : b;
}

const ARITHMETIC = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

const COMPARISONS = { '<': (a, b) => a < b, '>=': (a, b) => a >= b, '==': (a, b) => a === b };

/** A term has its C text, and its type and value by the standard's rules. Signed overflow wraps. */
function combine(operator, left, right) {
  if (operator === '<<' || operator === '>>') {
    const type = promote(left.type);
    const count = right.value & 31n;
    const value = wrap(type, operator === '<<' ? left.value << count : left.value >> count);
    return { text: `(${left.text} ${operator} (${right.text} & 31))`, type, value };
  }
  const type = common(left.type, right.type);
  const [a, b] = [wrap(type, left.value), wrap(type, right.value)];
  if (b === 0n && '/%'.includes(operator)) return left;
  const text = `(${left.text} ${operator} ${right.text})`;
  if (operator in COMPARISONS) return { text, type: INT, value: BigInt(COMPARISONS[operator](a, b)) };
  return { text, type, value: wrap(type, ARITHMETIC[operator](a, b)) };
}

const type = fc.constantFrom(...TYPES);

// Adding `argc - 1` hides a value from constant folding.
const leaf = fc
  .tuple(type, fc.oneof(fc.bigInt(-9n, 9n), fc.bigInt(-(2n ** 63n), 2n ** 63n)), fc.boolean())
  .map(([type, value, isHidden]) => ({
    text: `(${nameOf(type)})(${BigInt.asUintN(64, value)}UL${isHidden ? ' + argc - 1' : ''})`,
    type,
    value: wrap(type, value),
  }));

const { term } = fc.letrec((tie) => ({
  term: fc.oneof(
    { maxDepth: 4 },
    leaf,
    fc
      .tuple(type, tie('term'))
      .map(([type, { text, value }]) => ({ text: `(${nameOf(type)})${text}`, type, value: wrap(type, value) })),
    fc.tuple(fc.constantFrom('-', '~'), tie('term')).map(([operator, { text, type, value }]) => ({
      text: `(${operator}${text})`,
      type: promote(type),
      value: wrap(promote(type), operator === '-' ? -value : ~value),
    })),
    {
      weight: 5,
      arbitrary: fc
        .tuple(
          fc.constantFrom('<<', '>>', ...Object.keys(ARITHMETIC), ...Object.keys(COMPARISONS)),
          tie('term'),
          tie('term'),
        )
        .map((parts) => combine(...parts)),
    },
  ),
}));

test('integer expressions have the values that the standard gives them', () => {
  const agrees = fc.property(fc.array(term, { minLength: 30, maxLength: 30 }), (terms) => {
    const text = `#include <mpi.h>
      int main(int argc, char **argv) {
        long values[] = {${terms.map(({ text }) => text).join(',\n')}};
        MPI_Send(values, ${terms.length}, MPI_LONG, 0, 0, MPI_COMM_WORLD);
      }`;
    expect(sentValues({ 'a.c': text }).map(BigInt)).toEqual(terms.map(({ value }) => BigInt.asIntN(64, value)));
  });
  fc.assert(agrees, { seed: 8, numRuns: 12 });
});
