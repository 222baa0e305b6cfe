import { appendFileSync, cpSync, mkdtempSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fixturePath } from '../../../testing/fixtures';
import { engineHere } from '../../../testing/openHere';
import { findFiles } from './findFiles';

/** A trace that is longer than its head, with a log beside it. */
function traceOnDisk() {
  const folder = mkdtempSync(join(tmpdir(), 'strobe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [trace, log] = [join(folder, 'run.prv'), join(folder, 'run.log')];
  cpSync(fixturePath('paraver/ping-pong.prv'), trace);
  appendFileSync(trace, '# a comment\n'.repeat(1000));
  writeFileSync(log, 'still running\n'.repeat(1000));
  return { trace, log, files: findFiles([trace]) };
}

test.each([
  ['rewritten', (path) => utimesSync(path, 1e9, 1e9), 'run.prv changed while'],
  ['grown', (path) => appendFileSync(path, '# more\n'), 'run.prv changed while'],
  ['cut short', (path) => truncateSync(path, 5000), 'run.prv became shorter while'],
  ['removed', (path) => rmSync(path), 'run.prv was moved or removed while'],
])('a trace that is %s after it was found is not read', async (_, change, words) => {
  const { trace, files } = traceOnDisk();
  change(trace);
  await expect(engineHere(true).open(files)).rejects.toThrow(words);
});

test('a log that grows beside the trace does no harm', async () => {
  const { log, files } = traceOnDisk();
  appendFileSync(log, 'done\n');
  expect((await engineHere(true).open(files)).info.durationNs).toBe(2000);
});
