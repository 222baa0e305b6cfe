import { tableFromIPC } from 'apache-arrow';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixturePath } from '../testing/fixtures';
import { engineHere, inputsOf } from '../testing/openHere';
import { Engine } from './engine';
import { findFiles } from './host/node/findFiles';
import { readExtent } from './host/node/readFile';
import { serveHere } from './serve';
import { Store } from './store';

const WAITS = findFiles([fixturePath('otf2/waits')]);
const PING_PONG = findFiles([fixturePath('paraver/ping-pong.prv')]);
const durationOf = async (engine, { handle }) => (await engine.analyse(handle, 'summary', { scope: {} })).durationNs;

/** An engine whose workers can be counted, and made to crash. */
function watchedEngine(canShareMemory, read = readExtent) {
  const running = new Set();
  const start = (role, onCrash) => {
    const { port, end } = serveHere(role, read);
    const worker = {
      role,
      port,
      end() {
        running.delete(worker);
        end();
      },
      crash() {
        end();
        onCrash('out of memory');
      },
    };
    running.add(worker);
    return worker;
  };
  onTestFinished(() => {
    for (const worker of running) worker.end();
  });
  return {
    engine: new Engine({ cores: 2, canShareMemory, start }),
    roles: () => [...running].map(({ role }) => role).sort(),
    crash: (wanted) => [...running].find(({ role }) => role === wanted).crash(),
  };
}

async function endTimes(engine, handle) {
  const parts = [];
  await engine.table(handle, 'spans', {}, (part) => void parts.push(tableFromIPC(part).getChild('end_ns').toArray()));
  return parts;
}

test('shared and copied columns give the same answers, with the indexes built early or late', async () => {
  const answers = async (engine, options) => {
    const { handle, info } = await engine.open(findFiles([fixturePath('otf2/eztrace.tar.gz')]), options);
    const lanes = [...info.lanes.keys()];
    const window = { startNs: 1e8, endNs: 5e8 };
    const request = { scope: { ranges: [window] }, by: 'site' };
    const results = await Promise.all([
      ...['summary', 'shares', 'profile', 'laneTable', 'matrix'].map((name) => engine.analyse(handle, name, request)),
      engine.query(handle, 'viewport', {
        level: 22,
        firstCell: 0,
        cellCount: 200,
        strips: lanes.map((lane) => ({ lanes: [lane] })),
        counters: [],
        events: lanes,
        messages: { window, lanes, most: 50 },
      }),
      endTimes(engine, handle),
    ]);
    engine.close(handle);
    return [info, results];
  };
  expect(await answers(engineHere(true), { forTimeline: true, workers: 3 })).toEqual(
    await answers(engineHere(false), {}),
  );
});

describe.each([true, false])('with shared memory: %s', (shared) => {
  test('several traces are open at once, and closing the last ends every worker', async () => {
    const { engine, roles } = watchedEngine(shared);
    const [first, second] = await Promise.all([engine.open(WAITS), engine.open(PING_PONG)]);
    expect([await durationOf(engine, first), await durationOf(engine, second)]).toEqual([3340362340, 2000]);
    engine.close(first.handle);
    await expect(durationOf(engine, first)).rejects.toThrow('no longer open');
    expect(await durationOf(engine, second)).toBe(2000);
    expect(roles()).toEqual(shared ? ['pool', 'pool', 'store'] : ['store']);
    engine.close(second.handle);
    expect(roles()).toEqual([]);
  });

  test('a viewport can be asked for again, since its answer takes none of the index along', async () => {
    const { engine } = watchedEngine(shared);
    const { handle } = await engine.open(findFiles([fixturePath('otf2/eztrace.tar.gz')]), { forTimeline: true });
    const request = { level: 23, firstCell: 0, cellCount: 256, strips: [{ lanes: [1] }], counters: [], events: [] };
    const first = await engine.query(handle, 'viewport', request);
    expect(first.cells.some(Boolean)).toBe(true);
    expect(await engine.query(handle, 'viewport', request)).toEqual(first);
  });

  test('a long analysis can be cancelled, and the trace stays open', async () => {
    const { engine } = watchedEngine(shared);
    const trace = await engine.open(PING_PONG);
    const controller = new AbortController();
    // Far more work than one slice: every range of every lane is a sweep of its own.
    const ranges = Array.from({ length: 1000 }, (_, ns) => ({ startNs: ns, endNs: ns + 1 }));
    const analysing = engine.analyse(
      trace.handle,
      'shares',
      { scope: { ranges, lanes: Array(5000).fill(1) } },
      controller.signal,
    );
    controller.abort();
    await expect(analysing).rejects.toThrow('Cancelled');
    expect(await durationOf(engine, trace)).toBe(2000);
  });

  test('a store that crashes fails the calls that wait, and the next trace gets a new one', async () => {
    const { engine, roles, crash } = watchedEngine(shared);
    const waiting = durationOf(engine, await engine.open(PING_PONG));
    crash('store');
    await expect(waiting).rejects.toThrow('There is not enough memory');
    expect(roles()).toEqual([]);
    expect(await durationOf(engine, await engine.open(PING_PONG))).toBe(2000);
  });
});

test('aligning that has failed can be tried again', async () => {
  const { engine } = watchedEngine(false);
  const trace = await engine.open(PING_PONG);
  vi.spyOn(Store.prototype, 'align').mockRejectedValueOnce(new Error('No room.'));
  await expect(engine.align(trace)).rejects.toThrow('No room.');
  expect(await engine.align(trace)).toBe(trace);
});

test('a dead worker of an open trace fails its own analysis and is replaced, but not for ever', async () => {
  const { engine, roles, crash } = watchedEngine(true);
  const lost = [];
  engine.onLoss = (handle) => lost.push(handle);
  const trace = await engine.open(PING_PONG, { workers: 1 });
  const waiting = durationOf(engine, trace);
  crash('pool');
  await waiting.catch(({ message }) => expect(message).toContain('There is not enough memory'));
  expect(await durationOf(engine, trace)).toBe(2000);
  expect([roles(), lost]).toEqual([['pool', 'store'], []]);
  for (let crashes = 0; crashes < 100 && lost.length === 0; crashes++) crash('pool');
  expect([roles(), lost]).toEqual([[], [trace.handle]]);
});

test('an allocation that fails is told as a want of memory', async () => {
  const { engine } = watchedEngine(true, async () => new ArrayBuffer(2 ** 50));
  await expect(engine.open(PING_PONG)).rejects.toThrow(/^There is not enough memory/);
});

describe('opening', () => {
  /** Reads never finish, so the opening is under way for as long as a test needs. */
  function stalled() {
    let onRead;
    const reading = new Promise((resolve) => {
      onRead = resolve;
    });
    return { reading, ...watchedEngine(true, () => new Promise(onRead)) };
  }

  test('reports progress that only moves forwards', async () => {
    const slowly = (extent) => new Promise((resolve) => setTimeout(() => resolve(readExtent(extent)), 30));
    const reports = [];
    const onProgress = (progress) => reports.push(progress);
    await watchedEngine(false, slowly).engine.open(PING_PONG, { partBytes: 60, workers: 1, onProgress });
    const stages = ['fetching', 'unpacking', 'reading', 'building'];
    const places = reports.map(({ stage, fraction }) => stages.indexOf(stage) + fraction);
    expect(reports.some(({ stage, fraction }) => stage === 'reading' && fraction < 1)).toBe(true);
    expect(reports.every(({ fraction }) => fraction >= 0 && fraction <= 1)).toBe(true);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  });

  test('can be cancelled, which ends its workers', async () => {
    const { engine, roles, reading } = stalled();
    const controller = new AbortController();
    const opening = engine.open(WAITS, { signal: controller.signal });
    await reading;
    controller.abort(new Error('Enough.'));
    await expect(opening).rejects.toThrow('Enough.');
    expect(roles()).toEqual([]);
  });

  test('fails with the cause if a worker crashes', async () => {
    const { engine, roles, reading, crash } = stalled();
    const opening = engine.open(WAITS);
    await reading;
    crash('pool');
    await expect(opening).rejects.toThrow('There is not enough memory');
    expect(roles()).toEqual([]);
  });

  test('of something else fails with a sentence, and leaves other traces open', async () => {
    const { engine } = watchedEngine(true);
    const trace = await engine.open(PING_PONG);
    await expect(engine.open(inputsOf({ 'notes.txt': 'hello' }))).rejects.toThrow('notes.txt is not a trace');
    expect(await durationOf(engine, trace)).toBe(2000);
  });

  test('takes the first of several runs, or the one that is asked for', async () => {
    const { engine } = watchedEngine(false);
    const both = [...PING_PONG, ...WAITS];
    const { runs, info } = await engine.open(both);
    expect([runs.length, info.format]).toEqual([2, 'otf2']);
    expect((await engine.open(both, { run: 'ping-pong.prv' })).info.format).toBe('paraver');
    await expect(engine.open(both, { run: 'other.prv' })).rejects.toThrow(/no run other\.prv.*ping-pong\.prv/);
  });
});
