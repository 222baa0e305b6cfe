import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cell } from '../../analysis/cell/cell';
import { runToEnd } from '../../model/task';
import { readListing, throughStrobe } from '../../testing/cell/listing';
import { simulateCell } from '../../testing/cell/simulate';
import { Dice } from '../../testing/fuzz/mutate/dice';
import { mutateText } from '../../testing/fuzz/mutate/text';
import { readTrace } from '../../testing/openHere';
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

it('keeps its measures sound, and its runs in a .strobe file, whatever the damage', async () => {
  const { listing } = simulateCell({ contexts: 3, runs: 2, blocks: 2 });
  let opened = 0;
  for (let seed = 0; seed < 50; seed++) {
    const trace = await traceOrRefusal(readListing(mutateText(listing, new Dice([seed]))));
    if (!trace) continue;
    opened++;
    const report = runToEnd(cell(trace, { scope: {} }));
    for (const measure of Object.values(report?.measures ?? {})) expect(measure).toBeGreaterThanOrEqual(0);
    expect((await throughStrobe(trace)).cell).toEqual(trace.cell);
  }
  expect(opened).toBeGreaterThan(25);
});
