import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ExpressionWriter, literal } from '../emit/expressions';
import { Scope } from '../emit/scope';
import { binary, constant, convert, read, unary } from '../ir/expressions';
import { Memory } from './memory';

const INTEGERS = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64'];
const MODEL = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shiftLeft: (a, b) => a << b,
  shiftRight: (a, b) => a >> b,
};

const wrapped = (type, value) => (type[0] === 'u' ? BigInt.asUintN : BigInt.asIntN)(Number(type.slice(1)), value);
const canonical = (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
const nearPowers = fc
  .tuple(fc.constantFrom(0n, 7n, 15n, 26n, 31n, 32n, 53n, 63n), fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n))
  .map(([bits, step, sign]) => sign * (2n ** bits + step));
const whole = fc.oneof(nearPowers, fc.bigInt(-(2n ** 63n), 2n ** 64n));

/** The value as generated code computes it, having checked that folding constants gives the same. */
function computed(make, ...constants) {
  const variables = constants.map(({ type }) => ({ type }));
  const scope = new Scope();
  const places = { register: (variable) => literal(constants[variables.indexOf(variable)].value) };
  const code = new ExpressionWriter(scope, new Memory(64), places).value(make(...variables.map(read)));
  const value = scope.run(`return ${code};`);
  expect(make(...constants).value).toBe(value);
  return value;
}

test('integer operations wrap as the machine does', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...INTEGERS),
      fc.constantFrom(...Object.keys(MODEL)),
      whole,
      whole,
      (type, operator, a, b) => {
        const isShift = operator.startsWith('shift');
        const [left, right] = [wrapped(type, a), isShift ? b & BigInt(type.slice(1) - 1) : wrapped(type, b)];
        fc.pre(right !== 0n || !/divide|remainder/.test(operator));
        const operands = [constant(type, left), constant(isShift ? 'i32' : type, right)];
        expect(computed((x, y) => binary(operator, x, y), ...operands)).toBe(
          canonical(wrapped(type, MODEL[operator](left, right))),
        );
        expect(computed((x) => unary('negate', x), operands[0])).toBe(canonical(wrapped(type, -left)));
        expect(computed((x) => unary('complement', x), operands[0])).toBe(canonical(wrapped(type, ~left)));
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('integers convert, and survive memory, exactly', () => {
  const memory = new Memory(64);
  const address = memory.allocate(8);
  fc.assert(
    fc.property(fc.constantFrom(...INTEGERS), fc.constantFrom(...INTEGERS), whole, (from, to, any) => {
      const value = wrapped(from, any);
      expect(computed((x) => convert(to, x), constant(from, value))).toBe(canonical(wrapped(to, value)));
      memory.store(from, address, canonical(value));
      expect(memory.load(from, address)).toBe(canonical(value));
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test.each([
  ['f64', -2.9, 'i32', -2],
  ['f64', -0.5, 'i64', 0],
  ['f64', 3e9, 'i32', -(2 ** 31)],
  ['f64', 3e9, 'u32', 3e9],
  ['f64', 2 ** 63, 'u64', 2n ** 63n],
  ['f64', 0.1, 'f32', 0.10000000149011612],
  ['i32', 16777217, 'f32', 16777216],
  ['i64', 2n ** 60n + 2n ** 36n + 1n, 'f32', 2 ** 60 + 2 ** 37],
])('%s %s as %s is %s', (from, value, to, expected) => {
  expect(computed((x) => convert(to, x), constant(from, value))).toBe(expected);
});
