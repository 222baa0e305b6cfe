import { expose } from 'comlink';
import { afterAll, expect, test } from 'vitest';
import { arrowStreams } from '../../model/arrow';
import { startDuckDB } from '../../testing/duckDb';
import { makeTrace } from '../../testing/makeTrace';
import { Database } from './database';
import { SqlSession } from './sqlSession';

const trace = makeTrace(2, ({ call }) => {
  call(0, 'a', 0, 9, () => call(0, 'b', 1, 2));
  call(1, 'a', 0, 3);
});

const session = new SqlSession(
  async (name, choice, onPart) => {
    for (const part of arrowStreams(trace, name, choice)) await onPart(part);
  },
  () => {
    const { port1, port2 } = new MessageChannel();
    expose(new Database(startDuckDB()), port2);
    return { port: port1, end: () => port1.close() };
  },
);
afterAll(() => session.end());

const rowsOf = async (sql, lanes) => (await session.run(sql, { scope: { lanes } })).rows;

test('a query gets the columns that earlier ones left out, and a prepared one those of the present scope', async () => {
  expect(await rowsOf('SELECT count(*) FROM spans', [0, 1])).toEqual([[3]]);
  expect(await rowsOf('SELECT sum(self_ns) FROM spans', [0, 1])).toEqual([[12]]);
  expect(await rowsOf('SELECT count(DISTINCT é) FROM spans é WHERE depth = 0', [0, 1])).toEqual([[2]]);
  await rowsOf('PREPARE kinds AS SELECT count(*) FROM (SELECT DISTINCT * FROM spans)', [0, 1]);
  expect(await rowsOf('SELECT count(*) FROM spans', [0])).toEqual([[2]]);
  expect(await rowsOf('EXECUTE kinds', [0])).toEqual([[2]]);
  expect(await rowsOf('EXECUTE kinds', [1])).toEqual([[1]]);
}, 60_000);
