/** Drives the built API, so `npm run build` comes first. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { TABLE_NAMES, TABLE_SCHEMAS } from '../model/tables/schema';
import { fixturePath } from '../testing/fixtures';

const [API, CLI] = ['api', 'strobe'].map((name) => new URL(`../../dist-cli/${name}.js`, import.meta.url));
const WAITS = fixturePath('otf2/waits');
const sample = (name) => fileURLToPath(new URL(`../../public/samples/${name}`, import.meta.url));
const node = async (...args) => (await promisify(execFile)(process.execPath, args, { timeout: 50_000 })).stdout;

const { openTrace } = await import(/* @vite-ignore */ API.href);
const trace = await openTrace(WAITS);
afterAll(() => trace.close());

test.each([
  [[], {}],
  [['--from', '1s', '--to', '2s'], { startNs: 1e9, endNs: 2e9 }],
])('each analysis gives what the report does with %j', async (flags, window) => {
  const report = JSON.parse(await node(fileURLToPath(CLI), 'report', '--json', WAITS, ...flags));
  expect(Object.keys(report)).toEqual(expect.arrayContaining(['summary', 'waits', 'findings']));
  for (const [key, value] of Object.entries(report)) expect(await trace.analyse(key, window)).toEqual(value);
});

test('the tables have their columns, and the rows of the window', async () => {
  for (const name of TABLE_NAMES) {
    const { schema } = await trace.table(name);
    expect(schema.fields.map((field) => field.name)).toEqual(Object.keys(TABLE_SCHEMAS[name].columns));
  }
  const spans = (await trace.table('spans')).toArray();
  expect(spans.filter(({ name }) => name === 'MPI_Barrier')).toHaveLength(44);
  const inWindow = spans.filter((span) => span.start_ns < 2e9 && span.end_ns > 1e9);
  expect((await trace.table('spans', { startNs: 1e9, endNs: 2e9 })).numRows).toBe(inWindow.length);
});

test('wrong arguments are named', async () => {
  await expect(openTrace('absent.prv')).rejects.toThrow('absent.prv does not exist');
  await expect(openTrace(WAITS, { workers: 0 })).rejects.toThrow('workers must be');
  await expect(trace.table('span')).rejects.toThrow('no table "span". Choose from spans,');
  await expect(trace.analyse('toString')).rejects.toThrow('no analysis "toString"');
  await expect(trace.analyse('profile', { startNs: 9e9 })).rejects.toThrow('is no window of this trace');
});

test('a trace past the budget is refused', async () => {
  await expect(openTrace(WAITS, { memoryBytes: 1000 })).rejects.toThrow(
    /past the budget of 1 kB. The API holds a trace whole/,
  );
  await expect(openTrace(WAITS, { memoryBytes: 0 })).rejects.toThrow('memoryBytes must be');
});

test('totals give what needs no time, and a closed trace nothing', async () => {
  const totals = await openTrace(sample('monitored-64.tar.gz'));
  expect((await totals.analyse('matrix')).bytes).toHaveLength(64);
  await expect(totals.analyse('loops')).rejects.toThrow('cannot give loops');
  totals.close();
  await expect(totals.analyse('warnings')).rejects.toThrow('no longer open');
  await expect(totals.table('spans')).rejects.toThrow('no longer open');
});

test('a script ends by itself after closing, failing and aborting', async () => {
  const script = `
    import { openTrace } from ${JSON.stringify(API.href)};
    const [good, bad] = process.argv.slice(1);
    (await openTrace(good)).close();
    await openTrace(bad).catch(() => console.log('failed'));
    const stop = new AbortController();
    await openTrace(good, { signal: stop.signal, onProgress: () => stop.abort() }).catch(({ name }) => console.log(name));`;
  expect(await node('--input-type=module', '-e', script, WAITS, fixturePath('README.md'))).toBe('failed\nAbortError\n');
});
