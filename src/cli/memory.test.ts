import { expect, test } from 'vitest';
import { memorySize } from './memory';

test('sizes are decimal, unless their unit says otherwise', () => {
  expect(['500MB', '1.5 gb', '2G', '1GiB', '100kB'].map(memorySize)).toEqual([5e8, 1.5e9, 2e9, 2 ** 30, 1e5]);
  for (const text of ['', '2000000', '99kB', '-1GB', '1PB']) expect(() => memorySize(text)).toThrow('needs a unit');
});
