import { expect, test } from 'vitest';
import { table } from './terminal';

test('a table may have more rows than a call may have arguments', () => {
  const lines = table(Array.from({ length: 200_000 }, (_, row) => [`${row}`, 'x']));
  expect([lines[0], lines.at(-1)]).toEqual(['0       x', '199999  x']);
});
