import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evictions, isRecent, mergeAdditions, RECENT_LIMITS, readAdditions, writeAdditions } from './recent';

const OF_VERSION_1 = {
  v: 1 as const,
  key: '0a1b2c30d4e5f6',
  title: 'run.prv',
  bytes: 1000,
  fileCount: 3,
  openedAt: 1_790_000_000_000,
  hasFiles: true,
  view: 'v=1&tab=profile',
  additions: 'v=1&notes=late_again,5,5,0,,,,0',
};

const notes = (...texts: string[]) =>
  writeAdditions({
    notes: texts.map((text) => ({ text, startNs: 5, endNs: 5, lanes: [], aligned: false })),
    story: [],
  });

test('a record of version 1 is read, also with fields to come; a newer or damaged one is not', () => {
  expect([OF_VERSION_1, { ...OF_VERSION_1, more: 1 }].map(isRecent)).toEqual([true, true]);
  expect(readAdditions(OF_VERSION_1.additions).notes).toMatchObject([{ text: 'late again', startNs: 5 }]);
  expect([{ ...OF_VERSION_1, v: 2 }, { ...OF_VERSION_1, openedAt: 9e15 }, null, 'x'].some(isRecent)).toBe(false);
});

test('what stays is within the limits, and has the newest trace and all notes', () => {
  const record = fc.record({
    bytes: fc.integer({ min: 0, max: RECENT_LIMITS.bytesOfOne }),
    hasFiles: fc.boolean(),
    additions: fc.constantFrom('', notes('a')),
  });
  fc.assert(
    fc.property(fc.array(record, { minLength: 1, maxLength: 40, size: 'max' }), (records) => {
      const all = records.map((own, i) => ({ ...OF_VERSION_1, ...own, key: String(i), openedAt: i }));
      const { removed, emptied } = evictions(all);
      const whole = all.filter((own) => own.hasFiles && !removed.includes(own) && !emptied.includes(own));
      expect(whole.length).toBeLessThanOrEqual(RECENT_LIMITS.traces);
      expect(whole.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(RECENT_LIMITS.bytes);
      expect(removed.filter(({ additions }) => additions)).toEqual([]);
      expect([...removed, ...emptied]).not.toContain(all.at(-1));
    }),
    { seed: 1 },
  );
});

test('two tabs keep each other’s new notes, and one that was deleted stays so', () => {
  expect(mergeAdditions(notes('a', 'b'), notes('b', 'ours'), notes('a', 'b', 'theirs'))).toBe(
    notes('b', 'ours', 'theirs'),
  );
  expect(mergeAdditions(notes('a'), '', notes('a'))).toBe('');
});
