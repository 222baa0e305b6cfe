import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { findStructure } from '../../../analysis/loops/findStructure';
import { runToEnd } from '../../../model/task';
import { dataSetOf, readDataSet } from '../../../testing/exportedTables';
import { fixturePath } from '../../../testing/fixtures';
import { readTrace } from '../../../testing/openHere';
import { otf2Archive } from '../../../testing/otf2/archive';
import { exportShare } from './exportShare';
import { FileTeam } from './fileTeam';
import { findFiles } from './findFiles';

const [WAITS, PING_PONG] = ['otf2/waits', 'paraver/ping-pong.prv'].map(fixturePath);

const root = mkdtempSync(join(tmpdir(), 'strobe-shares-'));
afterAll(() => rmSync(root, { recursive: true }));

function emptyFolder() {
  const folder = mkdtempSync(join(root, 'case-'));
  return { folder, output: join(folder, 'run.parquet') };
}

const start = (paths, options) =>
  paths.map((path, index) => exportShare({ index, size: paths.length }, findFiles([path]), options));

test('a data set replaces one of more parts, whatever a killed job left behind', async () => {
  const { folder, output } = emptyFolder();
  await Promise.all(start([WAITS, WAITS, WAITS], { output, iterations: true }));
  const whole = await readTrace(WAITS);
  const [{ boundariesNs }] = runToEnd(findStructure(whole, { scope: {} })).loops;
  expect(await readDataSet(output)).toEqual(dataSetOf(whole, { boundariesNs: [boundariesNs] }));
  mkdirSync(join(folder, '.run.parquet.meeting'));
  for (const note of ['a', 'b', 'b=.gone.part']) writeFileSync(join(folder, '.run.parquet.meeting', note), '');
  const [first, second] = await Promise.all(start([PING_PONG, PING_PONG], { output, from: 300 }));
  expect(second).toBeUndefined();
  expect(await readDataSet(output)).toEqual(
    dataSetOf(await readTrace(PING_PONG), { scope: { ranges: [first.range] } }),
  );
  expect(readdirSync(folder)).toEqual(['run.parquet']);
});

test.each([0, 1])('process %i gives up if the other never comes, and leaves nothing', async (index) => {
  const { folder, output } = emptyFolder();
  const lonely = exportShare({ index, size: 2 }, findFiles([PING_PONG]), { output, patienceMs: 50 });
  await expect(lonely).rejects.toThrow(`Process ${1 - index} of 2 did not join`);
  expect(readdirSync(folder)).toEqual([]);
});

test('when one process fails the others do too, and leave nothing', async () => {
  const { folder, output } = emptyFolder();
  const waiting = exportShare({ index: 0, size: 2 }, findFiles([PING_PONG]), { output });
  const failing = await FileTeam.meet({ index: 1, size: 2 }, output, []);
  await failing.abandon(new Error('The disk is full.'));
  await expect(waiting).rejects.toThrow('Another process failed');
  expect(readdirSync(folder)).toEqual([]);
});

test('processes that were given different traces say so', async () => {
  const outcomes = await Promise.allSettled(start([WAITS, PING_PONG], emptyFolder()));
  expect(outcomes.map(({ reason }) => reason.message).join()).toContain('different traces');
});

test('what cannot be shared out is refused by name', async () => {
  const { folder, output } = emptyFolder();
  const refusal = (path) => expect(exportShare({ index: 0, size: 2 }, findFiles([path]), { output })).rejects;
  writeFileSync(join(folder, 'run.prv.gz'), gzipSync(readFileSync(PING_PONG)));
  writeFileSync(join(folder, 'chrome.json'), '[{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":1}]');
  await refusal(join(folder, 'run.prv.gz')).toThrow('run.prv.gz is packed with gzip');
  await refusal(fixturePath('otf2/eztrace.tar.gz')).toThrow('packed with gzip');
  await refusal(join(folder, 'chrome.json')).toThrow('Chrome JSON format, which cannot be shared out');
  await refusal(fixturePath('strobe/version-1-story.strobe')).toThrow('.strobe format');

  const archive = otf2Archive({ regions: ['work'], locations: [{}] }, (events) => {
    for (let ns = 0; ns < 1000; ns += 2) events.call(0, ns, ns + 1);
  });
  mkdirSync(join(folder, 'traces'));
  for (const [path, bytes] of Object.entries(archive)) {
    writeFileSync(join(folder, path), path.endsWith('.evt') ? gzipSync(bytes) : bytes);
  }
  const outcomes = await Promise.allSettled(start(Array(2).fill(join(folder, 'traces.otf2')), { output }));
  expect(outcomes.map(({ reason }) => reason.message).join()).toContain('packed with gzip');
});
