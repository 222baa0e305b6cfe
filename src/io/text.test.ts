import { expect, test } from 'vitest';
import { open } from './testInputs';
import { readText, splitPath } from './text';

test('text is UTF-8 without its byte order mark', async () => {
  const { sources } = await open({ a: '\ufeffµs' });
  expect(await readText(sources[0])).toBe('µs');
});

test.each([
  ['a/b/c.d.prv', { folder: 'a/b', name: 'c.d.prv', stem: 'c.d', extension: '.prv' }],
  ['a.b/metadata', { folder: 'a.b', name: 'metadata', stem: 'metadata', extension: '' }],
  ['.hidden', { folder: '', name: '.hidden', stem: '.hidden', extension: '' }],
])('%s is split', (path, parts) => {
  expect(splitPath(path)).toEqual(parts);
});
