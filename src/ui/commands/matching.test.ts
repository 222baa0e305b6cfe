import { expect, test } from 'vitest';
import { matchEntries } from './matching';

const entries = [
  { title: 'Rank 12', kind: 'Lane' },
  { title: 'Rank 21', kind: 'Lane in nœud-é' },
  { title: 'Rank 1', kind: 'Lane' },
  { title: 'Expand all ranks (.*)', kind: 'Lanes' },
];

test.each([
  ['', [0, 1, 2, 3]],
  [' RANK  1', [2, 0, 1]],
  ['ranks exp', [3]],
  ['21 ud-e', [1]],
  ['.*', [3]],
  ['nothing', []],
])('%j finds its entries, the closest first', (query, expected) => {
  expect(matchEntries(entries, query).map((entry) => entries.indexOf(entry))).toEqual(expected);
});
