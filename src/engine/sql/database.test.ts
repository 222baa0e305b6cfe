import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { arrowStreams } from '../../model/arrow';
import { TABLE_NAMES } from '../../model/tables/schema';
import { startDuckDB } from '../../testing/duckDb';
import { makeTrace } from '../../testing/makeTrace';
import { EXAMPLES, textOf } from '../../ui/panels/sql/examples';
import { Database } from './database';

const NAME = `x'); DROP TABLE spans; --`;

const trace = makeTrace(2, ({ call, lane, sink }) => {
  call(0, NAME, 0, 9, () => call(0, 'MPI_Send', 1, 2, () => lane(0).send(1, 1, 0, 7, 64, Number.NaN)));
  call(1, 'MPI_Recv', 0, 3, () => lane(1).receive(3, 0, 0, 7, 64, Number.NaN));
  for (const start of [10, 11, 12]) call(0, 'work', 10 * start, 10 * start + (start === 12 ? 90 : 1));
  call(1, 'MPI_Barrier', 5, 6, () => lane(1).collective(6, 0));
  lane(1).read(7, sink.defineReading({ counters: [{ name: 'heap', mode: 'level' }] }), Float64Array.of(2.5), 1);
  const mark = sink.defineReading({ event: { name: 'mark', fields: [{ name: 'n', type: 'number' }] } });
  lane(1).read(8, mark, Float64Array.of(3), 1);
});

const database = new Database(startDuckDB());
const rowsOf = async (sql) => (await database.query(sql)).rows;

beforeAll(async () => {
  for (const name of TABLE_NAMES) {
    const [part] = arrowStreams(trace, name, { boundariesNs: [Float64Array.of(0, 4, 9)] });
    await database.load(name, part, true);
  }
}, 60_000);

test('names stay text, and what is missing is null', async () => {
  expect(
    await rowsOf('SELECT name, self_ns, parent FROM spans WHERE lane = 0 AND start_ns < 9 ORDER BY depth'),
  ).toEqual([
    [NAME, 8, undefined],
    ['MPI_Send', 1, 0],
  ]);
});

test.each(EXAMPLES)('the example "$title" gives rows', async (example) => {
  expect((await rowsOf(textOf(example))).length).toBeGreaterThan(0);
});

test('arg reads a key as JSON.parse does', async () => {
  const key = fc.constantFrom('a', 'b', 'In msg', 'a.b');
  const text = fc.string({ unit: fc.constantFrom(...'a":,{}[]\\\n é😀'), maxLength: 6 });
  const leaf = fc.oneof(text, fc.integer(), fc.constantFrom(null, true, 1.5));
  const within = (inner) => fc.oneof(inner, fc.array(inner, { maxLength: 2 }), fc.dictionary(key, inner));
  const objects = fc.sample(fc.dictionary(key, fc.oneof(leaf, within(within(leaf)))), { seed: 9, numRuns: 300 });
  const escaped = (json) => json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const texts = objects.map((object) => `('${escaped(JSON.stringify(object))}')`);
  const shown = (value) =>
    typeof value === 'string' ? value : value == null ? undefined : escaped(JSON.stringify(value));
  expect(await rowsOf(`SELECT arg(json, 'a'), arg(json, 'a.b') FROM (VALUES ${texts}) given(json)`)).toEqual(
    objects.map((object) => [shown(object.a), shown(object['a.b'])]),
  );
  expect(await rowsOf(`SELECT arg(arg('{"a":{"n":5},"n":1}', 'a'), 'n'), arg('{"n":1,"n":2}', 'n')`)).toEqual([
    ['5', '2'],
  ]);
  expect(await rowsOf(`SELECT arg(args, 'n')::INT + 1 FROM events`)).toEqual([[4]]);
  expect(await rowsOf(`SELECT count(arg(args, 'n')) FROM spans`)).toEqual([[0]]);
});

test('values of every type come out plain and exact', async () => {
  const sql = `SELECT sum(depth), 1.25, 9007199254740993, true, [1::BIGINT, 2], {'a': [-0.5]}, MAP {'k': 1::BIGINT}, DATE '2020-01-02' FROM spans`;
  expect(await rowsOf(sql)).toEqual([
    [1, 1.25, '9007199254740993', 'true', '[1,2]', '{"a":[-0.5]}', '{"k":1}', '2020-01-02T00:00:00.000Z'],
  ]);
});

test('the last of several statements answers, and a long result is cut', async () => {
  expect(await rowsOf('CREATE VIEW two AS SELECT 2; SELECT * FROM two;')).toEqual([[2]]);
  const { rows, isCut } = await database.query('SELECT * FROM range(1e12::BIGINT)');
  expect([rows.length, isCut]).toEqual([100_000, true]);
});

test('a loaded table is replaced, and later parts are added', async () => {
  const [part] = arrowStreams(trace, 'counters');
  expect([await database.load('counters', part, true), await database.load('counters', part, false)]).toEqual([1, 2]);
});

test.each([
  [`SELECT * FROM read_csv('missing.csv')`, /disabled/],
  [`COPY spans TO 'spans.csv'`, /disabled/],
  [`ATTACH 'other.db'`, /disabled/],
  ['SET enable_external_access = true', /locked/],
])('no query reaches a file: %s', async (sql, message) => {
  await expect(database.query(sql)).rejects.toThrow(message);
});
