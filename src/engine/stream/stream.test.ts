import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Scope } from '../../model/scope';
import { arbitraryOtf2Job } from '../../testing/arbitraryJob';
import { arbitraryRun } from '../../testing/arbitraryRun';
import { listFaults } from '../../testing/listings';
import { engineHere, inputsOf, readTrace } from '../../testing/openHere';
import { otf2Archive } from '../../testing/otf2/archive';
import { BCAST } from '../../testing/otf2/eventFile';
import { eventLine, headerLines, messageLine, pcfText, stateLine } from '../../testing/paraver';
import { jittered, seededRandom } from '../../testing/random';
import { ringTrace, written } from '../../testing/writtenTraces';
import { readExtent } from '../host/node/readFile';
import { load } from '../load';
import { Pool } from '../pool';
import { serveHere } from '../serve';

const engine = engineHere();
const ALWAYS = { mustStream: true, memoryBytes: 1e9 };
const [MAIN, WORK, IRECV, SEND, WAIT, BROADCAST] = [0, 1, 2, 3, 4, 5];
const STEP_NS = 10_000;

/** A ring whose receives are posted a step ahead and whose messages take `lag` steps, all with one tag. */
function ringArchive(ranks: number, steps: number, lag: number, seed: number) {
  const regions = ['main', 'work', 'MPI_Irecv', 'MPI_Send', 'MPI_Wait', 'MPI_Bcast'];
  const locations = Array.from({ length: ranks }, () => ({}));
  const random = seededRandom(seed);
  return otf2Archive({ chunkBytes: 400, regions, locations }, (events, rank) => {
    const envelope = (shift: number, step: number) => ({ peer: (rank + ranks + shift) % ranks, tag: 0, bytes: step });
    events.call(MAIN, rank, (steps + 2) * STEP_NS, () => {
      for (let step = 0; step < steps; step++) {
        const at = (step + 1) * STEP_NS;
        events.call(WORK, at, at + jittered(random, 4000, 0.2));
        events.call(IRECV, at + 5000, at + 5100, () => events.post(at + 5050, step));
        events.call(SEND, at + 5200, at + 5900, () => events.send(at + 5250, envelope(1, step)));
        events.call(WAIT, at + 6000, at + 7000, () => {
          if (step >= lag) events.receive(at + 6900, envelope(-1, step - lag), step - lag);
        });
        const from = at + 7100 + 200 * rank;
        const facts = { operation: BCAST, root: step % ranks, sentBytes: step };
        events.call(BROADCAST, from, at + 9900, () => events.collective(from + 10, at + 9890, facts));
      }
    });
  });
}

const ringParaver = (ranks: number, steps: number, gaps: number[]) => written(ringTrace(ranks, steps, gaps), 'paraver');

/** A few lines, all past the first quarter, go to the end of the file. */
function withLateLines(files, every: number) {
  const lines = new TextDecoder().decode(files['cut.prv']).trimEnd().split('\n');
  const isLate = (_, i: number) => i > lines.length / 4 && i % every === 0;
  return { ...files, 'cut.prv': [...lines.filter((line, i) => !isLate(line, i)), ...lines.filter(isLate)].join('\n') };
}

const gzipped = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`${name}.gz`, gzipSync(bytes)]));

const split = fc.record({ partBytes: fc.integer({ min: 100, max: 5000 }), workers: fc.integer({ min: 1, max: 3 }) });
const rings = fc.oneof(
  fc
    .tuple(fc.integer({ min: 2, max: 5 }), fc.integer({ min: 8, max: 30 }), fc.nat(2), fc.nat())
    .map((each) => ringArchive(...each)),
  fc
    .tuple(
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: 8, max: 20 }),
      fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 }),
      fc.boolean(),
    )
    .map(([ranks, steps, gaps, isPacked]) => (isPacked ? gzipped : Object)(ringParaver(ranks, steps, gaps))),
);

const byName = (rows, { names }) =>
  Object.fromEntries(rows.map(({ name, ...row }) => [`${row.track} ${names[name].text}`, row]));

async function answers({ handle, info }, scope: Scope = {}) {
  return {
    summary: await engine.analyse(handle, 'summary', { scope }),
    profile: byName(await engine.analyse(handle, 'profile', { scope, by: 'name' }), info),
    matrix: await engine.analyse(handle, 'matrix', { scope }),
  };
}

const surveyed = ({ streamed: { summary, profile, matrix }, info }) => ({
  summary,
  profile: byName(profile, info),
  matrix,
});

async function cutText({ handle }, range) {
  let text = '';
  await engine.write(handle, { format: 'paraver', name: 'cut', range }, (_, bytes) => {
    text += new TextDecoder().decode(bytes);
  });
  // The header has the time of writing.
  return text.replace(/\(.*?\)/, '');
}

async function withBoth(files, options, check) {
  const whole = await engine.open(inputsOf(files), { workers: 1 });
  const streamed = await engine.open(inputsOf(files), { ...ALWAYS, ...options });
  await check(whole, streamed);
  for (const { handle } of [whole, streamed]) engine.close(handle);
}

test('the first pass gives the answers of a full load, for any split and any number of workers', () =>
  fc.assert(
    fc.asyncProperty(rings, split, (files, options) =>
      withBoth(files, options, async (whole, streamed) => {
        expect(surveyed(streamed)).toEqual(await answers(whole));
        expect(streamed.streamed.structure).toEqual(await engine.analyse(whole.handle, 'structure', { scope: {} }));
        const { spans, messages, collectives, counterSamples, events } = whole.info.counts;
        expect(streamed.info.excerpt.digest.counts).toEqual([spans, messages, collectives, counterSamples, events]);
        expect([streamed.info.originNs, streamed.info.rankCount]).toEqual([whole.info.originNs, whole.info.rankCount]);
        const [all, kept] = await Promise.all(
          [whole, streamed].map(({ handle }) => engine.analyse(handle, 'overview', {})),
        );
        const totalNs = all.categoryNs.reduce((a, b) => a + b);
        for (const [i, ns] of all.categoryNs.entries())
          expect(Math.abs(kept.categoryNs[i] - ns)).toBeLessThan(0.02 * totalNs);
      }),
    ),
    { seed: 1, numRuns: 8 },
  ));

test('records that come late are put where sorting would put them', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 60 }), split, (every, options) => {
      const window = { startNs: 700, endNs: 900 };
      return withBoth(
        withLateLines(ringParaver(3, 12, [7, 11, 13]), every),
        { ...options, window, marginNs: 300 },
        async (whole, streamed) => {
          expect(surveyed(streamed)).toEqual(await answers(whole));
          expect(await cutText(streamed, window)).toEqual(await cutText(whole, window));
        },
      );
    }),
    { seed: 4, numRuns: 6 },
  ));

test('late records cost no third pass', async () => {
  const inputs = inputsOf(withLateLines(ringParaver(3, 40, [7, 11, 13]), 50));
  const stages: string[] = [];
  const context = {
    pool: new Pool([serveHere('pool', readExtent).port]),
    shared: false,
    readExtent,
    signal: new AbortController().signal,
  };
  const onProgress = ({ stage, fraction }) => fraction === 1 && stages.push(stage);
  const { streamed } = await load(inputs, { ...ALWAYS, partBytes: 1e6 }, { ...context, onProgress });
  context.pool.close();
  expect(stages).toEqual(['unpacking', 'surveying', 'windowing']);
  const whole = await engine.open(inputs, { workers: 1 });
  expect(streamed.structure).toEqual(await engine.analyse(whole.handle, 'structure', { scope: {} }));
  engine.close(whole.handle);
});

test('a send whose receive lies far outside the window, on either side, is not taken for unreceived, unless cancelled', () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: -30, max: 30 }),
      fc.nat(3),
      fc.boolean(),
      split,
      (lag, lost, cancels, options) => {
        const files = otf2Archive({ regions: ['main', 'MPI_Send', 'MPI_Recv'], locations: [{}, {}] }, (events, rank) =>
          events.call(0, 0, 2000, () => {
            for (let step = 0; step < 100 - rank * lost; step++) {
              const at = 500 + 10 * (step + rank * lag);
              const envelope = { peer: 1 - rank, tag: step % 3 };
              events.call(1 + rank, at, at + 5, () => events[rank ? 'receive' : 'send'](at + 2, envelope));
              if (!cancels || rank > 0) continue;
              // Each is cancelled three steps after it is made, so some are across an edge.
              if (step % 4 === 3) events.cancel(at + 6, 1);
              if (step % 4 === 0) events.call(1, at + 6, at + 8, () => events.send(at + 7, envelope, 1));
            }
          }),
        );
        const window = { startNs: 950, endNs: 1050 };
        return withBoth(files, { ...options, window, marginNs: 20 }, async (whole, streamed) => {
          expect(await cutText(streamed, window)).toEqual(await cutText(whole, window));
          expect(streamed.info.diagnostics).toEqual(whole.info.diagnostics);
        });
      },
    ),
    { seed: 5, numRuns: 16 },
  ));

test.each([
  ['sent before', 8500, 9500],
  ['received after', 900, 1500],
  ['in flight throughout', 4000, 5000],
])('a message that is %s a window and its margin still has its partner there', (_, startNs, endNs) => {
  const [from, to] = [{ task: 1 }, { task: 2 }];
  const call = (thread, id, fromNs, toNs) => [
    eventLine(thread, fromNs, [50000001, id]),
    eventLine(thread, toNs, [50000001, 0]),
  ];
  const times = { logicalSend: 1000, physicalSend: 1050, logicalReceive: 8800, physicalReceive: 9000 };
  const lines = [
    ...headerLines({ endNs: 10_000, cpusOfNodes: [2], tasks: [from, to].map(() => ({ threads: 1, node: 1 })) }),
    ...[from, to].map((thread) => stateLine(thread, 0, 10_000, 1)),
    ...call(from, 1, 1000, 1100),
    messageLine({ from, to, ...times, bytes: 64, tag: 7 }),
    ...call(to, 2, 8800, 9000),
  ];
  const pcf = pcfText({ 1: 'Running' }, [{ types: { 50000001: 'MPI' }, values: { 1: 'MPI_Send', 2: 'MPI_Recv' } }]);
  const files = { 'far.prv': `${lines.join('\n')}\n`, 'far.pcf': pcf };
  const window = { startNs, endNs };
  return withBoth(files, { window, marginNs: 100 }, async (whole, streamed) => {
    const scope = { ranges: [window] };
    const replay = await engine.analyse(streamed.handle, 'idealReplay', { scope });
    expect(replay).toEqual(await engine.analyse(whole.handle, 'idealReplay', { scope }));
    expect(replay.doubts).toEqual([]);
    if (startNs > 1100) expect((await engine.analyse(streamed.handle, 'waits', { scope })).gaps).toEqual([]);
  });
});

test('sends and receives without a partner are counted as in a full load', () =>
  fc.assert(
    fc.asyncProperty(arbitraryOtf2Job, async (files) => {
      fc.pre((await readTrace(files)).durationNs > 0);
      await withBoth(files, { window: 'none', workers: 1 }, async (whole, streamed) => {
        expect(listFaults(streamed.info)).toEqual(listFaults(whole.info));
      });
    }),
    { seed: 6, numRuns: 15, endOnFailure: true },
  ));

test('calls of any nesting have the profile of a full load', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRun, split, async (run, options) => {
      const regions = [...new Set(run.flatMap(({ calls }) => calls.map(({ name }) => name)))];
      const files = otf2Archive({ chunkBytes: 100, regions, locations: run.map(() => ({})) }, (events, rank) => {
        events.sendComplete(0, 0);
        // The last records are missing, so some calls are never left.
        for (const { kind, ns, span } of run[rank].records.slice(0, -2))
          if (kind !== 'state') events[kind](ns, regions.indexOf(span.name));
        events.sendComplete(run[rank].lastNs + 1, 0);
      });
      await withBoth(files, { ...options, window: 'none' }, async (whole, streamed) => {
        expect(surveyed(streamed)).toEqual(await answers(whole));
        expect(streamed.info.diagnostics).toEqual(whole.info.diagnostics);
      });
    }),
    { seed: 2, numRuns: 20 },
  ));

test('any window has the cut and the answers of a full load', () =>
  fc.assert(
    fc.asyncProperty(rings, split, fc.nat(89), fc.integer({ min: 1, max: 10 }), (files, options, from, length) =>
      withBoth(files, { ...options, window: 'none' }, async (whole, first) => {
        const { durationNs } = whole.info;
        const range = {
          startNs: Math.floor((from * durationNs) / 100),
          endNs: Math.ceil(((from + length) * durationNs) / 100),
        };
        const marginNs = whole.info.format === 'otf2' ? 2.5 * STEP_NS : durationNs / 5;
        const direct = await engine.open(inputsOf(files), { ...ALWAYS, ...options, window: range, marginNs });
        const later = await engine.openWindow(first, range, options);
        const scope = { ranges: [range] };
        expect(await answers(direct, scope)).toEqual(await answers(whole, scope));
        expect(await answers(later, scope)).toEqual(await answers(whole, scope));
        expect(await cutText(direct, range)).toEqual(await cutText(whole, range));
        for (const { handle } of [direct, later]) engine.close(handle);
      }),
    ),
    { seed: 3, numRuns: 16 },
  ));

test('past the budget, loops come from the lanes that fit, and the representative iterations are opened', () =>
  withBoth(ringArchive(24, 200, 1, 1), { memoryBytes: 8e5 }, async (whole, { streamed, info }) => {
    const [full] = (await engine.analyse(whole.handle, 'structure', { scope: {} })).loops;
    const [loop] = streamed.structure.loops;
    expect(streamed.sampledLanes.length).toBeLessThan(5);
    expect(loop.boundariesNs).toEqual(full.boundariesNs);
    expect(info.excerpt).toMatchObject({ startNs: loop.representative.startNs, endNs: loop.representative.endNs });
    const everything = engine.open(inputsOf(ringArchive(24, 200, 1, 1)), { memoryBytes: 8e5, window: loop });
    await expect(everything).rejects.toThrow(
      /^A window of .* does not fit the memory budget of 800 kB\. Choose one of about/,
    );
  }));

test('if even one lane is past the budget, it is said where loops were looked for', async () => {
  const { streamed, handle } = await engine.open(inputsOf(ringArchive(2, 2000, 1, 1)), { memoryBytes: 4e5 });
  expect(streamed).toMatchObject({ isLoopSearchCut: true, summary: { messages: 4000 } });
  expect(streamed?.loopsIn?.endNs).toBeLessThan(1000 * STEP_NS);
  expect(streamed?.structure.loops[0].periodNs).toBe(STEP_NS);
  engine.close(handle);
});

test('a packed trace is judged by what it unpacks to', async () => {
  const files = ringParaver(4, 300, [10]);
  const inputs = inputsOf(gzipped(files));
  const memoryBytes = files['cut.prv'].length;
  expect(inputs[0].size).toBeLessThan(memoryBytes / 4);
  const opened = await Promise.all([1, 4].map((times) => engine.open(inputs, { memoryBytes: times * memoryBytes })));
  expect(opened.map(({ info }) => info.isStreamed)).toEqual([true, undefined]);
  expect(surveyed(opened[0])).toEqual(await answers(opened[1]));
  for (const { handle } of opened) engine.close(handle);
});

test('what cannot be streamed is refused by name', async () => {
  const json = JSON.stringify([{ ph: 'X', name: 'a', pid: 1, tid: 1, ts: 0, dur: 5 }]);
  await expect(engine.open(inputsOf({ 'a.json': json }), { memoryBytes: 10 })).rejects.toThrow(
    /past the budget of 10 B\. Only Paraver and OTF2 traces can be streamed, and this is Chrome JSON/,
  );
  const thread = { task: 1 };
  const header = headerLines({ endNs: 100, tasks: [{ threads: 1, node: 1 }], cpusOfNodes: [1] });
  const lines = [...header, stateLine(thread, 50, 60, 1), eventLine(thread, 10, [50000001, 1])];
  const inputs = inputsOf({ 'a.prv': lines.join('\n') });
  await expect(engine.open(inputs, { memoryBytes: 10 })).rejects.toThrow(
    /cannot be streamed: too many of its records are out/,
  );
  await expect(engine.open(inputs, ALWAYS)).rejects.toThrow(
    /cannot be streamed: the records of Rank 0 go back in time/,
  );
});
