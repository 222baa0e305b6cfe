import fc from 'fast-check';
import { expect, it } from 'vitest';
import { codesOf } from '../../testing/chrome';
import { fixturePath } from '../../testing/fixtures';
import { readTrace } from '../../testing/openHere';
import { checkSound } from '../../testing/soundness';
import { profileByName, WHOLE_GAPS, windowedTraces, written } from '../../testing/writtenTraces';

const textOf = (trace) => new TextDecoder().decode(written(trace, 'chrome')['cut.json']);

const essence = (trace) => ({
  lanes: trace.lanes.map(({ key, name, kind, parent, rank }) => [key, name, kind, parent, rank]),
  communicators: trace.communicators,
  batches: trace.batches.map(({ sent, collectives: { span, ...collectives }, counters }) => ({
    sent: [sent.sendNs, sent.receiveNs, sent.bytes, sent.peer, sent.tag, sent.communicator, sent.kind].map((column) =>
      Array.from(column, Math.round),
    ),
    collectives: Object.entries(collectives)
      .map(([key, column]) => [key, ...column])
      .sort(),
    counters: Object.fromEntries(counters.map(({ counter, value }) => [trace.counters[counter].name, [...value]])),
  })),
});

it.each(['paraver/ping-pong.prv', 'otf2/waits'])('writes %s so that it reads back the same', async (name) => {
  const trace = await readTrace(fixturePath(name));
  const back = await readTrace(written(trace, 'chrome'), { partBytes: 2000 });
  checkSound(back);
  expect(essence(back)).toEqual(essence(trace));
  const profile = profileByName(back);
  for (const [key, [count, totalNs]] of Object.entries(profileByName(trace))) {
    expect(profile[key][0]).toBe(count);
    expect(Math.abs(profile[key][1] - totalNs)).toBeLessThanOrEqual(count);
  }
  expect(codesOf(back)).toEqual([]);
});

it('gives other viewers named threads whose slices nest, and flows that end inside slices', async () => {
  const { traceEvents } = JSON.parse(textOf(await readTrace(fixturePath('paraver/ping-pong.prv'))));
  const of = (ph) => traceEvents.filter((record) => record.ph === ph);
  const slices = of('X').map(({ tid, ts, dur }) => ({
    tid,
    from: Math.round(1000 * ts),
    to: Math.round(1000 * (ts + dur)),
  }));
  const named = of('M').filter(({ name }) => name === 'thread_name');
  expect(new Set(named.map(({ tid }) => tid))).toEqual(new Set(slices.map(({ tid }) => tid)));
  const crosses = (a, b) => a.tid === b.tid && a.from < b.from && b.from < a.to && a.to < b.to;
  expect(slices.filter((a) => slices.some((b) => crosses(a, b)))).toEqual([]);
  expect(of('f').length).toBeGreaterThan(0);
  for (const { tid, ts } of [...of('s'), ...of('f')]) {
    const ns = Math.round(1000 * ts);
    expect(slices.some((slice) => slice.tid === tid && slice.from <= ns && ns < slice.to)).toBe(true);
  }
});

it('keeps the profile of any trace', async () => {
  await fc.assert(
    fc.asyncProperty(windowedTraces(WHOLE_GAPS), async ([trace]) => {
      expect(profileByName(await readTrace({ 'a.json': textOf(trace) }))).toMatchObject(profileByName(trace));
    }),
    { numRuns: 15, seed: 4 },
  );
});

it('keeps arguments, async slices and flows', async () => {
  const ids = { pid: 1, tid: 1, cat: 'c' };
  const trace = await readTrace({
    'a.json': JSON.stringify([
      { ph: 'X', name: 'say "é"', ...ids, ts: -5, dur: 9.5, args: { a: [1] } },
      { ph: 's', name: 'm', id: 1, ...ids, ts: -4 },
      { ph: 'f', name: 'm', id: 1, ...ids, ts: 2, bp: 'e' },
      { ph: 'b', name: 'job', id: 1, ...ids, ts: 0, args: { b: 2 } },
      { ph: 'e', name: 'job', id: 1, ...ids, ts: 8 },
    ]),
  });
  const { batches, names, tracks, originNs } = await readTrace(written(trace, 'chrome'));
  expect(trace).toMatchObject({ batches, names, tracks, originNs });
});
