import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NAME_ACTIONS } from '../model/naming';
import { readFragment, writeFragment } from './fragment';
import { readSavedView, savedViewOf, settingsOf, writeSavedView } from './savedView';
import { DEFAULT_VIEW, PROFILE_GROUPINGS } from './view';

const text = fc.string({ unit: 'grapheme', minLength: 1 });
const rule = fc.record(
  { action: fc.constantFrom(...NAME_ACTIONS), pattern: fc.string(), label: text, colour: fc.constant('#0a1B2c') },
  { requiredKeys: ['action', 'pattern'] },
);
const settings = fc.record(
  {
    search: text,
    nameRules: fc.array(rule),
    leastBytes: fc.nat(),
    mostBytes: fc.nat(),
    tags: fc.array(
      fc.tuple(fc.integer({ min: -5, max: 5 }), fc.nat(3)).map(([least, more]) => [least, least + more]),
      { minLength: 1 },
    ),
    profileBy: fc.constantFrom(...PROFILE_GROUPINGS),
    profileArgument: text,
    profilePerName: fc.boolean(),
    track: text,
  },
  { requiredKeys: [] },
);

test('a view comes back from its file and from its link, and leaves nothing of the one before', () => {
  fc.assert(
    fc.property(settings, settings, (own, before) => {
      const view = { ...DEFAULT_VIEW, ...own };
      const saved = readSavedView(writeSavedView(savedViewOf('Mine', { ...view, top: 'r3' }, [])));
      expect({ ...DEFAULT_VIEW, ...before, ...settingsOf(saved, []) }).toEqual(view);
      expect(readFragment(writeFragment(view))).toEqual({ view });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a communicator is found by its name in another trace', () => {
  const listed = (...names) => names.map((name, communicator) => ({ name, communicator }));
  const saved = savedViewOf('Mine', { ...DEFAULT_VIEW, communicator: 2 }, listed('World', 'Row', 'Row'));
  expect(settingsOf(saved, listed('Row', 'World', 'Column', 'Row')).communicator).toBe(3);
  expect(settingsOf(saved, listed('World', 'Column', 'Column')).communicator).toBeUndefined();
});

const HEAD = { format: 'strobe-view', version: 1, name: 'Mine' };

test('a file needs only its head', () => {
  expect({ ...DEFAULT_VIEW, ...settingsOf(readSavedView(JSON.stringify(HEAD)), []) }).toEqual(DEFAULT_VIEW);
});

test.each([
  ['{"format":', /not JSON/],
  [{ traceEvents: [] }, /no saved view/],
  [{ ...HEAD, version: 2 }, /newer Strobe/],
  [{ ...HEAD, names: [{ action: 'colour', pattern: 'a', colour: 'url(x)' }] }, /names\.0\.colour.*#rrggbb/],
  [{ ...HEAD, messages: { tags: '9-5' } }, /messages\.tags/],
  [{ ...HEAD, names: new Array(300).fill({ action: 'hide', pattern: 'a' }) }, /damaged at names/],
  [{ ...HEAD, names: [{ action: 'hide' }] }, /damaged at names.0.pattern. It is missing/],
])('a file that is no view is refused with its cause', (file, cause) => {
  expect(() => readSavedView(typeof file === 'string' ? file : JSON.stringify(file))).toThrow(cause);
});

test.each(['nameRules=hide,a', 'nameRules=colour,a,,red', 'tags=x'])('a link with %s says what is damaged', (field) => {
  expect(readFragment(`v=1&${field}`)).toMatchObject({ view: DEFAULT_VIEW, problem: expect.stringMatching(/damaged/) });
});
