import { expect, test } from 'vitest';
import { engineHere, inputsOf } from '../testing/openHere';
import { skewedRunFiles } from '../testing/skewedRun';

const run = (aheadNs: number) =>
  inputsOf(
    Object.fromEntries(
      skewedRunFiles({
        seed: 1,
        ranks: 3,
        iterations: 300,
        strides: [1, -1],
        collectives: [],
        clock: (rank, ns) => ns + aheadNs * rank,
      }),
    ),
  );

test.each([true, false])('recorded and aligned traces are open side by side (shared memory: %s)', async (shared) => {
  const engine = engineHere(shared);
  const recorded = await engine.open(run(5e6), { workers: 1, forTimeline: true });
  const aligned = await engine.align(recorded);
  expect(aligned.recorded).toBe(recorded);
  expect(await engine.align(recorded)).toBe(aligned);
  expect((recorded.info.durationNs - aligned.info.durationNs) / 1e7).toBeCloseTo(1, 2);

  const answers = await Promise.all(
    [recorded, aligned, recorded, aligned].map(({ handle }) => engine.analyse(handle, 'clocks', { repair: false })),
  );
  expect(answers.map(({ violations }) => violations)).toEqual([900, 0, 900, 0]);

  // The last rank's lane starts 10 ms in as recorded, and at once when aligned.
  const request = { level: 21, firstCell: 0, cellCount: 1, strips: [{ lanes: [5] }], counters: [], events: [] };
  const views = await Promise.all([recorded, aligned].map(({ handle }) => engine.query(handle, 'viewport', request)));
  expect(views.map(({ cells }) => cells[0] !== 0)).toEqual([false, true]);

  engine.close(aligned.handle);
  await expect(engine.analyse(recorded.handle, 'summary', { scope: {} })).rejects.toThrow('no longer open');
});

test('a trace without violations is its own aligned form', async () => {
  const engine = engineHere();
  const trace = await engine.open(run(0));
  expect(await engine.align(trace)).toBe(trace);
  engine.close(trace.handle);
});
