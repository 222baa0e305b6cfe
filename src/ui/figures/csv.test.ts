import { csvParseRows } from 'd3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvCell } from '../../model/csv';
import { csvFile } from './csv';
import { pagedSheet, sheetOf } from './sheet';

const RUNS = { seed: 7, numRuns: 200 };
const never = new AbortController().signal;
const rowsOf = async (sheet) => csvParseRows(await (await csvFile(sheet, never, () => {})).text());

const text = fc.string({ unit: fc.constantFrom(...'=+-@"\',;\t\r\n aµ1'), maxLength: 6 });

test('any text and any number come back from a CSV reader, and no text starts a formula', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, fc.double({ noNaN: true, noDefaultInfinity: true }))), async (rows) => {
      const [headers, ...read] = await rowsOf(
        sheetOf(rows, [
          ['=Name', ([name]) => name],
          ['Total (ns)', ([, ns]) => ns],
        ]),
      );
      expect(headers).toEqual(["'=Name", 'Total (ns)']);
      expect(read).toHaveLength(rows.length);
      rows.forEach(([name, ns], i) => {
        expect([name, `'${name}`]).toContain(read[i][0]);
        expect(read[i][0]).not.toMatch(/^\s*[=+\-@]/);
        expect(Number(read[i][1]) === ns).toBe(true);
      });
    }),
    RUNS,
  );
});

test('only text that could be a formula is marked, and what is unknown is empty', () => {
  expect(['a-b', '-5', -5, Number.NaN, Infinity, undefined, 'say "hi"'].map(csvCell)).toEqual([
    'a-b',
    "'-5",
    '-5',
    '',
    '',
    '',
    '"say ""hi"""',
  ]);
});

test('a table of many pages is written whole and in order', async () => {
  const numbers = Uint32Array.from({ length: 25_001 }, (_, i) => i);
  const [, ...read] = await rowsOf(sheetOf(numbers, [['N', (n) => n]]));
  expect(read.map(([n]) => Number(n))).toEqual([...numbers]);
});

test('writing can be stopped, and a source that runs dry is an error', async () => {
  const stopping = new AbortController();
  const endless = pagedSheet(1e12, async () => [1], [['N', (n) => n]]);
  await expect(csvFile(endless, stopping.signal, () => stopping.abort())).rejects.toThrow(/abort/);
  await expect(rowsOf(pagedSheet(3, async (first) => (first ? [] : [1]), []))).rejects.toThrow('after 1 of its 3 rows');
});
