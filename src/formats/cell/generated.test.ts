import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cell } from '../../analysis/cell/cell';
import { findings } from '../../analysis/findings/findings';
import { runToEnd } from '../../model/task';
import { readListing, throughStrobe } from '../../testing/cell/listing';
import { simulateCell } from '../../testing/cell/simulate';
import { mutate } from '../../testing/mutate';
import { readTrace } from '../../testing/openHere';
import { seededRandom } from '../../testing/random';
import { checkSound, traceOrRefusal } from '../../testing/soundness';

const upTo = (max: number) => fc.integer({ min: 1, max });
const programs = fc.record({
  seed: fc.nat(),
  spes: upTo(4),
  contexts: upTo(6),
  runs: upTo(3),
  blocks: upTo(5),
  isDoubleBuffered: fc.boolean(),
  lockWait: fc.nat(500),
});

it('finds bounds that hold every true offset, and counts the wraps', async () => {
  const property = fc.asyncProperty(programs, async (program) => {
    const { listing, runs } = simulateCell(program);
    const trace = await readListing(listing);
    checkSound(trace);
    expect([trace.diagnostics, trace.cell?.slackTicks]).toEqual([[], 0]);
    const found = runToEnd(cell(trace, { scope: {} }))?.runs ?? [];
    expect(found).toHaveLength(runs.length);
    for (const { ticks, ...truth } of runs) {
      const run = found.find(({ ctx, run }) => ctx === truth.ctx && run === truth.run);
      expect(run).toMatchObject(truth);
      expect(run?.loTicks).toBeLessThanOrEqual(ticks);
      expect(run?.hiTicks).toBeGreaterThanOrEqual(ticks);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('needs no more slack than the order lags behind the stamps', async () => {
  const slacks = [];
  for (let seed = 0; seed < 10; seed++) {
    const trace = await readListing(simulateCell({ seed, spes: 4, contexts: 4, compute: 50, jitter: 30 }).listing);
    checkSound(trace);
    slacks.push(trace.cell?.slackTicks ?? 0);
  }
  expect(Math.min(...slacks)).toBeGreaterThan(0);
  expect(Math.max(...slacks)).toBeLessThanOrEqual(30);
});

it('gives the same trace for any split', async () => {
  const property = fc.asyncProperty(programs, upTo(3000), upTo(3), async (program, partBytes, workers) => {
    const { listing } = simulateCell(program);
    expect(await readTrace({ 'run.cell': listing }, { partBytes, workers })).toEqual(await readListing(listing));
  });
  await fc.assert(property, { seed: 2, numRuns: 12 });
});

const SAMPLES = {
  listing: simulateCell({ contexts: 3, runs: 2, blocks: 2 }).listing,
  sputrace: [1, 2, 3, 4, 5, 6]
    .map(
      (i) =>
        `[0.00${i}000000] 7: spu_${i % 2 ? '' : 'un'}bind_context__enter (ctxthread = ${i > 2 ? 8 : 9}, spu = 1)\n`,
    )
    .join(''),
  switchLog: [0, 1, 2, 3, 4, 5].map((i) => `3.00${i}000000 2 ${i % 3} 0 ${i}000\n`).join(''),
};

it.each(Object.entries(SAMPLES))('gives a result or a plain error for a damaged %s', async (_, text) => {
  const alphabet = new TextEncoder().encode('0123456789abcdefx-=: \n#');
  let opened = 0;
  for (let seed = 0; seed < 50; seed++) {
    const damaged = mutate(new TextEncoder().encode(text), seededRandom(seed), alphabet);
    const trace = await traceOrRefusal(readTrace({ damaged }));
    if (!trace) continue;
    opened++;
    const report = runToEnd(cell(trace, { scope: {} }));
    for (const measure of Object.values(report?.measures ?? {})) expect(measure).toBeGreaterThanOrEqual(0);
    runToEnd(findings(trace, { scope: {}, structure: { loops: [], phases: [], flushes: [] } }));
    expect((await throughStrobe(trace)).cell).toEqual(trace.cell);
  }
  expect(opened).toBeGreaterThan(25);
});
