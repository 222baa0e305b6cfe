import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat } from '../../io/bytes';
import { pushTo } from '../../model/lists';
import { tableFileName } from '../../model/tables/files';
import { TABLE_NAMES } from '../../model/tables/schema';
import { arbitraryRanges, arbitraryRun, traceOf } from '../../testing/arbitraryRun';
import { rowsOfArrow, rowsOfCsv, rowsOfParquet, rowsOfTrace } from '../../testing/exportedTables';
import { fixturePath } from '../../testing/fixtures';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { writeTables } from './writeTables';

function written(trace, as, choice = {}) {
  const chunks = new Map();
  for (const step of writeTables(trace, { format: 'tables', as, choice })) {
    if (typeof step !== 'number') pushTo(chunks, step.fileName, step.bytes);
  }
  return (table) => concat(chunks.get(tableFileName(table, as)));
}

const asText = (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value ?? '')]));

async function expectSameTables(trace, choice) {
  const [arrow, parquet, csv] = ['arrow', 'parquet', 'csv'].map((as) => written(trace, as, choice));
  for (const table of TABLE_NAMES) {
    const rows = rowsOfTrace(trace, table, choice);
    expect(new TextDecoder().decode(arrow(table))).toMatch(/^ARROW1.*ARROW1$/s);
    expect(rowsOfArrow(arrow(table))).toEqual(rows);
    expect(await rowsOfParquet(parquet(table))).toEqual(rows);
    expect(rowsOfCsv(csv(table))).toEqual(rows.map(asText));
  }
}

test('every format holds the rows that SQL sees', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRun, arbitraryRanges, (run, ranges) =>
      expectSameTables(traceOf(run), { scope: { ranges }, boundariesNs: [Float64Array.of(5, 20, 60)] }),
    ),
    { seed: 1, numRuns: 15 },
  ));

test('so it is with messages, collectives, counters and events', async () =>
  expectSameTables(await readTrace(fixturePath('otf2/every-record')), {}));

test('a long table is written in several chunks that read as one', async () => {
  const count = 70_000;
  const trace = makeTrace(1, ({ call }) => {
    for (let i = 0; i < count; i++) call(0, `f${i % 3}`, 2 * i, 2 * i + 1);
  });
  const readers = { arrow: rowsOfArrow, parquet: rowsOfParquet, csv: rowsOfCsv };
  for (const [as, read] of Object.entries(readers)) {
    const rows = await read(written(trace, as)('spans'));
    expect(rows.length).toBe(count);
    expect(rows.every((row, i) => Number(row.start_ns) === 2 * i && row.name === `f${i % 3}`)).toBe(true);
  }
});

test('a name stays text in CSV, and is exact in Parquet', async () => {
  const name = '=cmd("é",\n1)';
  const trace = makeTrace(1, ({ call }) => call(0, name, 0, 1));
  expect(rowsOfCsv(written(trace, 'csv')('spans'))[0].name).toBe(`'${name}`);
  expect((await rowsOfParquet(written(trace, 'parquet')('spans')))[0].name).toBe(name);
});
