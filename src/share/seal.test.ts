import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readFragment, writeFragment } from './fragment';
import { seal, writeSealedFragment } from './linkTo';
import { MOST_FIELD_CHARACTERS } from './seal';
import { DEFAULT_VIEW } from './view';

const plain = { ...DEFAULT_VIEW, window: { startNs: 1000, endNs: 250000 }, hidden: ['r1', 'r12'], tab: 'profile' };
const long = { ...plain, counters: Array.from({ length: 60 }, (_, i) => `Level ${i} cache misses`), signal: 'mpi' };

test('a short view stays readable, and a long one is packed', () => {
  expect(writeSealedFragment(plain)).toMatch(/^v=1&n=44&window=1000,250000&hidden=r1,r12&tab=profile&sum=\w{7}$/);
  expect(writeSealedFragment(long).length).toBeLessThan(writeFragment(long).length / 3);
});

test('a link holds nothing that a chat program would end it at', () => {
  const view = { ...plain, eventFilter: "name ~ 'a*' and !(x)" };
  expect(writeSealedFragment(view)).toMatch(/^[\w=&-]+[a-z\d]$/);
  expect(readFragment(writeSealedFragment(view))).toEqual({ view });
});

describe.each([
  ['empty', DEFAULT_VIEW],
  ['plain', plain],
  ['packed', long],
])('a link whose view is %s', (_, view) => {
  const fragment = writeSealedFragment(view);

  test.each(['', '.', '),'])('is read with "%s" after it', (after) => {
    expect(readFragment(fragment + after)).toEqual({ view });
  });

  test('tells that it was cut short at any length, and gives no field that was cut', () => {
    for (let length = 1; length < fragment.length; length++) {
      const read = readFragment(fragment.slice(0, length));
      expect(read.problem, fragment.slice(0, length)).toMatch(/cut short/);
      for (const [key, value] of Object.entries(read.view))
        expect([view[key], DEFAULT_VIEW[key]]).toContainEqual(value);
    }
    expect(readFragment(fragment.slice(0, -3)).view).toEqual(view);
  });

  test('never gives another view in silence once a character is changed', () => {
    const changes = fc.tuple(fc.integer({ min: 6, max: fragment.length - 1 }), fc.constantFrom(...'09Az-_&=%, é'));
    fc.assert(
      fc.property(changes, ([at, character]) => {
        const read = readFragment(fragment.slice(0, at) + character + fragment.slice(at + 1));
        if (!read.problem) expect(read.view).toEqual(view);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

test.each(['lens=wide', 'foldStyle=woven'])('%s in a whole link is of a newer version', (field) => {
  expect(readFragment(`v=1&${seal(`${field}&tab=fold`)}`)).toEqual({
    view: { ...DEFAULT_VIEW, tab: 'fold' },
    problem: expect.stringContaining('newer Strobe'),
  });
});

test('a link that unpacks to too much is refused', () => {
  const fragment = `v=1&${seal(`tab=${'a'.repeat(2 * MOST_FIELD_CHARACTERS)}`)}`;
  expect(fragment.length).toBeLessThan(8000);
  expect(readFragment(fragment)).toEqual({ view: DEFAULT_VIEW, problem: expect.stringContaining('too large') });
});

test('a costly field that comes many times is read once', () => {
  const { view } = readFragment(`v=1&${seal('hidden=r0-250000&'.repeat(100_000))}`);
  expect(view.hidden).toHaveLength(250_001);
});

test.each(['marks', 'counters', 'sorted'])('an endless list of %s is left out', (key) => {
  expect(readFragment(`v=1&${key}=${'1,'.repeat(30_000)}1,1`).problem).toContain(`left out: ${key}`);
});
