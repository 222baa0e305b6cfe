import { expect, test } from 'vitest';
import { CHROME_EXPORT_VERSION } from '../../model/chromeExport';
import { checkHeader } from './exported';

test.each([
  ['abc', [-1, 0, -1], true],
  ['aba', [-1, 0, -1], false],
  ['abc', [-1, -1, 0], false],
  ['abc', [-1, 2, -1], false],
])('an export with the keys %s and the parents %j is trusted: %s', (keys, parents, isSound) => {
  const lanes = parents.map((parent, i) => ({ key: keys[i], name: 'n', kind: 'thread', parent, rank: -1, clock: -1 }));
  const header = { version: CHROME_EXPORT_VERSION, lanes, kinds: [], counters: [], communicators: [] };
  expect(checkHeader(header) !== undefined).toBe(isSound);
});
