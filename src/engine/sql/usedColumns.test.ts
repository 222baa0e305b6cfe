import { expect, test } from 'vitest';
import { TABLE_SCHEMAS } from '../../model/tables/schema';
import { usedColumns } from './usedColumns';

test.each([
  ['SELECT count(*) FROM spans', ['lane']],
  ['-- it\'s * of all\nSELECT NAME, sum("self_ns") * 2 FROM Spans GROUP BY ALL;', ['name', 'self_ns']],
  ['SELECT a.name FROM spans a JOIN spans AS b ON a.parent = b.span', ['name', 'span', 'parent']],
  ['WITH long AS (SELECT depth FROM spans WHERE dur_ns > 5) SELECT max(depth) FROM long', ['dur_ns', 'depth']],
  ['SELECT spans.name FROM spans JOIN lanes USING (lane)', ['lane', 'name']],
])('%s needs only what it names', (sql, columns) => {
  expect(usedColumns(sql, 'spans')).toEqual(columns);
});

test.each([
  'SELECT * FROM spans',
  'SELECT s.* EXCLUDE (name) FROM spans s',
  'SELECT count(*) FROM (SELECT DISTINCT * FROM spans)',
  'FROM spans',
  'WITH one AS (SELECT 1) FROM spans',
  'SELECT count(*) FROM (FROM spans UNION FROM spans)',
  'SELECT spans FROM spans',
  'SELECT count(DISTINCT s) FROM spans s',
  'SELECT s.hash() FROM spans AS s',
  'SELECT é FROM spans é',
  "SELECT s FROM spans AS 's'",
  'SELECT "left" FROM spans "left"',
  'SELECT "left" FROM spans AS "left"',
  'SELECT s FROM lanes, spans s',
  'SELECT j FROM (lanes JOIN spans USING (lane)) j',
  'SELECT b FROM spans s(a, b)',
  'SELECT #3 FROM spans',
  "SELECT max(COLUMNS('_ns')) FROM spans",
  'SELECT count(*) FROM spans NATURAL JOIN lanes',
  "SELECT count(*) FROM spans PIVOT (sum(dur_ns) FOR name IN ('a'))",
  "SELECT column_name FROM information_schema.columns WHERE table_name = 'spans'",
  "SELECT name FROM pragma_table_info('spans')",
  'DESCRIBE spans',
  'CREATE VIEW names AS SELECT name FROM spans',
  'SELECT 1; SUMMARIZE spans',
])('%s may need every column', (sql) => {
  expect(usedColumns(sql, 'spans')).toEqual(Object.keys(TABLE_SCHEMAS.spans.columns));
});
