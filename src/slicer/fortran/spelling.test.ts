import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sentValues } from '../../testing/slicing';

const VARIABLES = { i: 7, do1: -3, end: 12 };

const OPERATIONS = [
  [(a, b) => `(${a}+(${b}))`, (a, b) => (a + b) | 0],
  [(a, b) => `(${a}-(${b}))`, (a, b) => (a - b) | 0],
  [(a, b) => `(${a})*(${b})`, Math.imul],
  [(a, b) => `(${a})/ior(${b},2)`, (a, b) => (a / (b | 2)) | 0],
  [(a, b) => `modulo(${a},ior(${b},2))`, (a, b) => (a - Math.floor(a / (b | 2)) * (b | 2)) | 0],
  [(a, b) => `max(${a},${b})`, Math.max],
  [(a, b) => `merge(1,0,${a}.lt.${b})`, (a, b) => Number(a < b)],
  [(a, b) => `ishft(${a},mod(${b},9))`, (a, b) => (b < 0 ? (a >>> -(b % 9)) | 0 : a << (b % 9))],
];

const { expression } = fc.letrec<{ expression: { text: string; value: number } }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.nat(1000).map((value) => ({ text: `${value}`, value })),
    fc.constantFrom(...Object.entries(VARIABLES).map(([text, value]) => ({ text, value }))),
    {
      weight: 4,
      arbitrary: fc
        .tuple(fc.constantFrom(...OPERATIONS), tie('expression'), tie('expression'))
        .map(([[write, compute], a, b]) => ({
          text: `${write(a.text, b.text)}`,
          value: Number(compute(a.value, b.value)),
        })),
    },
  ),
}));

const STYLES = {
  'a.f90': (pieces) => pieces.join('& ! remark\n  &'),
  'a.f': (pieces) => `      ${pieces.join('\nC remark\n     > ')}`,
  'a.for': (pieces) => `\t${pieces.join('\n\t1')}`,
};

const sending = (count) => `call mpi_send(a, ${count}, mpi_integer, 0, 0, mpi_comm_world, ierr)`;

test('an expression has its value in any form, case and line ending, wherever its lines break', () => {
  const style = fc.constantFrom(...Object.entries(STYLES));
  fc.assert(
    fc.property(
      expression,
      style,
      fc.integer({ min: 3, max: 60 }),
      fc.boolean(),
      ({ text, value }, [path, join], width, isOld) => {
        const settings = Object.entries(VARIABLES).map(([name, number]) => `${name} = ${number}`);
        const statements = ['use mpi', 'implicit integer (a-z)', ...settings, `a = ${text}`, sending(1), 'end'];
        const source = statements.map((each) => join(each.match(new RegExp(`.{1,${width}}`, 'g')))).join('\n');
        expect(sentValues({ [path]: isOld ? source.toUpperCase().replaceAll('\n', '\r\n') : source })).toEqual([value]);
      },
    ),
    { seed: 8, numRuns: 60 },
  );
});

test('assigning one section to another reads all of it before it writes', () => {
  const section = fc.record({ first: fc.integer({ min: 9, max: 12 }), step: fc.constantFrom(-2, -1, 1, 2) });
  fc.assert(
    fc.property(section, section, fc.nat(5), fc.integer({ min: -30, max: 30 }), (to, from, count, lower) => {
      const written = ({ first, step }) => `a(${lower + first}:${lower + first + (count - 1) * step}:${step})`;
      const before = Array.from({ length: 22 }, (_, index) => index);
      const after = [...before];
      for (let index = 0; index < count; index++)
        after[to.first + index * to.step] += 2 * before[from.first + index * from.step];
      const source = `use mpi
        integer, allocatable :: a(:)
        allocate (a(${lower}:${lower + 21}))
        a = [(i, i = 0, 21)]
        ${written(to)} = ${written(to)} + 2 * ${written(from)}
        ${sending(22)}
        end`;
      expect(sentValues({ 'a.f90': source })).toEqual(after);
    }),
    { seed: 8, numRuns: 30 },
  );
});
