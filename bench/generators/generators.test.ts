import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { traceInfo } from '../../src/analysis/summary/traceInfo';
import { readTrace } from '../../src/testing/openHere';
import { checkSound } from '../../src/testing/soundness';
import { writeExtraeParaver } from './extraeParaver';
import { SPANS_PER_ITERATION, writeHaloOtf2 } from './haloOtf2';

async function generated(write) {
  const folder = mkdtempSync(join(tmpdir(), 'strobe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  write(folder);
  const trace = await readTrace(folder);
  checkSound(trace);
  expect([trace.rankCount, trace.diagnostics]).toEqual([16, []]);
  for (const { sent } of trace.batches) {
    expect(sent.sendNs.every((ns, row) => ns < sent.receiveNs[row])).toBe(true);
    expect([...sent.sendSpan, ...sent.postSpan, ...sent.receiveSpan]).not.toContain(-1);
  }
  return traceInfo(trace);
}

test('the OTF2 trace is a flawless run of the size asked for', async () => {
  const { counts } = await generated((folder) => writeHaloOtf2(folder, 16, 10));
  expect(counts).toMatchObject({ spans: 16 * (9 + 10 * SPANS_PER_ITERATION), messages: 16 * 10 * 4 });
});

test('the Paraver trace is a flawless run with counters and callers', async () => {
  const { counts, counters } = await generated((folder) => writeExtraeParaver(folder, 16, 3e5));
  expect(counters).toHaveLength(8);
  expect(Math.min(counts.sites, counts.messages, counts.collectives)).toBeGreaterThan(30);
});
