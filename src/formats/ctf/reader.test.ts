import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { findFiles } from '../../engine/host/node/findFiles';
import { readBlobExtent } from '../../io/blob';
import { concat } from '../../io/bytes';
import { openSources } from '../../io/openSources';
import { FaultLog } from '../../model/diagnostics';
import { listEvents } from '../../testing/ctf/listEvents';
import { PACKET_HEAD_BYTES, simpleTrace } from '../../testing/ctf/simpleTrace';
import { fixturePath } from '../../testing/fixtures';
import { listFaults } from '../../testing/listings';
import { inputsOf, readTrace } from '../../testing/openHere';
import { ctf } from './reader';

const EVENT_BYTES = 12;
const packet = (times, more = {}) => ({ events: times.map((ns) => [ns, 'tick']), ...more });
const timesOf = (trace) => listEvents(trace).map(({ ns }) => Number(ns));
const runsIn = async (files, read = readBlobExtent) =>
  ctf.findRuns(await openSources(inputsOf(files), { read, onDamage() {} }));

async function partsOf(files, partBytes, read) {
  const [run] = await runsIn(files, read);
  const parts = [];
  for await (const { label } of (await run.plan(new FaultLog())).parts(partBytes)) parts.push(label);
  return parts;
}

/** The trace, once it is seen to be the same in parts of one packet, and from gzip. */
async function readEveryWay(files) {
  const trace = await readTrace(files);
  const packed = Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${path}.gz`, gzipSync(bytes)]));
  expect(await readTrace(files, { partBytes: 1, workers: 2 })).toEqual(trace);
  expect(await readTrace(packed, { partBytes: 1 })).toEqual(trace);
  return trace;
}

describe('the plan', () => {
  const packets = (cpu, count, first = 0) =>
    Array.from({ length: count }, (_, i) => packet([first + i], { cpu, sequence: first + i }));

  test('lists streams by CPU, joins rotated files, and balances parts', async () => {
    const files = simpleTrace({ a: packets(10, 1), b_0: packets(2, 2, 50), b_1: packets(2, 50), empty: [] });
    const parts = await partsOf(files, 24 * (PACKET_HEAD_BYTES + EVENT_BYTES));
    expect(parts.map(({ stream, file, packets }) => `${stream} ${file} ${packets.length / 2}`)).toEqual([
      '0 b_1 25',
      '0 b_1 25',
      '0 b_0 2',
      '1 a 1',
    ]);
    expect(listFaults(await readEveryWay(files))).toEqual({});
  });

  test('reads no packet header past the first if the index is sound, and hops if it is not', async () => {
    const files = simpleTrace(
      { s: [...packets(0, 60), packet([70], { discarded: 2, sequence: 61 })] },
      { index: true },
    );
    const { 'trace/index/s.idx': index, ...bare } = files;
    let bytesRead = 0;
    const counting = (extent) => {
      if (extent.file.size === files['trace/s'].length) bytesRead += extent.size;
      return readBlobExtent(extent);
    };
    const expected = await partsOf(bare, 1000);
    expect(await partsOf(files, 1000, counting)).toEqual(expected);
    expect(bytesRead).toBe(2048);
    for (const damaged of [
      index.slice(0, -72),
      index.with(16 + 72 + 15, 0),
      index.with(16 + 72 + 24, 1),
      index.with(15, 0),
    ])
      expect(await partsOf({ ...bare, 'trace/index/s.idx': damaged }, 1000)).toEqual(expected);
  });

  test('reads once the packets that two snapshots share', async () => {
    const trace = await readEveryWay({
      ...simpleTrace({ s: packets(0, 4) }, { folder: 'session/snapshot-1/kernel' }),
      ...simpleTrace({ s: packets(0, 4, 2) }, { folder: 'session/snapshot-2/kernel' }),
    });
    expect([trace.title, timesOf(trace), listFaults(trace)]).toEqual([
      'session',
      [0, 1, 2, 3, 4, 5],
      { 'packet-repeated': 2 },
    ]);
  });
});

describe('several traces', () => {
  const one = (folder, options, times = [5]) =>
    simpleTrace({ s: times.map((ns) => packet([ns])) }, { folder, ...options });

  test('share one axis, and a host if they have its name and boot', async () => {
    const env = { tracer_name: 'lttng-modules', tracer_major: 2, tracer_minor: 13 };
    const files = {
      ...one('r/b/kernel', { uuid: '1', env: { ...env, hostname: 'vm' }, offsetSeconds: 1_700_000_002 }),
      ...one('r/b/ust/uid/0/64-bit', {
        uuid: '2',
        env: { hostname: 'vm', domain: 'ust' },
        offsetSeconds: 1_700_000_001,
      }),
      ...one('r/c/kernel', { uuid: '3', boot: 'c', env: { hostname: 'vm' }, offsetSeconds: 1_700_000_000 }),
      ...one('r/d/kernel', { uuid: '4', boot: 'd', env: { hostname: 'db' }, offsetSeconds: 1_700_000_003 }),
    };
    const [run, ...others] = await runsIn(files);
    expect(others).toEqual([]);
    expect((await run.plan(new FaultLog())).layout).toMatchObject({
      title: 'r',
      creator: 'lttng-modules 2.13',
      hosts: ['db', 'vm (b)', 'vm (c)'],
    });
    expect((await partsOf(files, 1000)).map(({ host, file }) => `${host} ${file[0]}`)).toEqual([
      '0 d',
      '1 b',
      '1 b',
      '2 c',
    ]);
    expect(await readTrace(files)).toMatchObject({
      originNs: 1_700_000_000_000_000_005n,
      durationNs: 3e9,
      cpuCount: 3,
    });
  });

  test('are separate runs if over an hour lies between them', async () => {
    const runs = await runsIn({
      ...one('day/long/kernel', { uuid: '1' }, [0, 9000e9]),
      ...one('day/long/ust', { uuid: '2', offsetSeconds: 12_000 }),
      ...one('day/later/kernel', { uuid: '3', offsetSeconds: 16_000 }),
    });
    expect(runs.map(({ path }) => path)).toEqual(['day/long', 'day/later/kernel']);
  });

  test('are told apart by their UUIDs if their folders are lost, and their indexes are no streams', async () => {
    const hosts = ['a', 'b'].map((hostname, i) =>
      simpleTrace({ s: [packet([5 + i])] }, { folder: 'kernel', uuid: hostname, env: { hostname }, index: true }),
    );
    const inputs = hosts.flatMap((files) =>
      inputsOf(Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path.replace(/.*\//, ''), bytes]))),
    );
    const [run, ...others] = await ctf.findRuns(await openSources(inputs, { read: readBlobExtent, onDamage() {} }));
    const faults = new FaultLog();
    const plan = await run.plan(faults);
    const parts = [];
    for await (const { label } of plan.parts(1000)) parts.push(`${label.host} ${label.file}`);
    expect([others, plan.layout.hosts, parts, faults.tallies()]).toEqual([[], ['a', 'b'], ['0 s', '1 s'], []]);
  });

  test('open without one whose metadata is empty', async () => {
    const trace = await readTrace({ ...one('r/kernel'), ...one('r/ust'), 'r/ust/metadata': '' });
    expect(timesOf(trace)).toEqual([5]);
    expect(trace.diagnostics[0].message).toMatch(/left out.*r\/ust\/metadata cannot be read.*it is empty/);
  });
});

describe('a stream', () => {
  const three = () => simpleTrace({ s: [packet([1, 2]), packet([3, 4]), packet([5, 6])] });
  const SIZE = PACKET_HEAD_BYTES + 2 * EVENT_BYTES;
  const changed = (change) => ({ ...three(), 'trace/s': change(three()['trace/s']) });

  test.each([
    [
      (bytes) => bytes.slice(0, -5),
      [1, 2, 3, 4, 5],
      'stream-cut-off',
      3 * SIZE - 12,
      '7 bytes of an event dropped, 5 bytes of its packet missing',
    ],
    [
      (bytes) => bytes.slice(0, 2 * SIZE + 50),
      [1, 2, 3, 4],
      'stream-cut-off',
      2 * SIZE,
      "50 bytes of a packet's header dropped",
    ],
    [(bytes) => concat([bytes, new Uint8Array(3e6)]), [1, 2, 3, 4, 5, 6], 'zero-padding', 3 * SIZE, '3,000,000 bytes'],
    [(bytes) => bytes.with(SIZE, 0), [1, 2, 5, 6], 'packet-damaged', SIZE, `${SIZE} bytes`],
    [
      (bytes) => bytes.with(SIZE + 96, 9),
      [1, 2, 3, 5, 6],
      'event-damaged',
      SIZE + 96,
      '12 bytes dropped, as no class of event has the id 9',
    ],
    [
      (bytes) => bytes.with(SIZE + 107, 9),
      [1, 2, 3, 5, 6],
      'event-damaged',
      SIZE + 96,
      expect.stringContaining('104 days'),
    ],
  ])('keeps its whole events, and says what it dropped (%#)', async (change, times, code, byte, detail) => {
    const trace = await readEveryWay(changed(change));
    expect(timesOf(trace)).toEqual(times);
    expect(trace.diagnostics[0]).toMatchObject({ code, count: 1, first: { file: 's', byte, detail } });
  });

  test('without packets ends where only zeros are left, even if 0 is an id', async () => {
    const metadata = `typealias integer { size = 8; } := u8; trace { byte_order = be; };
      stream { event.header := struct { u8 timestamp; u8 id; }; }; event { name = e; };`;
    const trace = await readTrace({ metadata, dump: concat([Uint8Array.of(1, 0, 2, 0), new Uint8Array(100)]) });
    expect(timesOf(trace)).toEqual([1, 2]);
    expect(trace.diagnostics).toMatchObject([{ code: 'zero-padding', first: { byte: 4, detail: '100 bytes' } }]);
  });

  test('tells where events and packets were lost', async () => {
    const packets = [
      packet([0, 10], { discarded: 100, sequence: 7 }),
      packet([20, 30], { discarded: 103, sequence: 8 }),
      packet([60, 70], { discarded: 104, sequence: 11, end: 0 }),
    ];
    const trace = await readEveryWay(simpleTrace({ s: packets }, { index: true }));
    expect(trace.losses).toMatchObject([
      { startNs: 10, endNs: 30, events: 3, packets: 0 },
      { startNs: 30, endNs: 60, events: 0, packets: 2 },
      { startNs: 30, endNs: 70, events: 1, packets: 0 },
    ]);
    expect(listFaults(trace)).toEqual({ 'events-lost': 4, 'packets-lost': 2 });
  });

  test("is trusted over its packets' bounds", async () => {
    const trace = await readEveryWay(
      simpleTrace({ s: [packet([5, 20], { begin: 10, end: 90 }), packet([30, 50], { end: 40 })] }),
    );
    expect([timesOf(trace), listFaults(trace)]).toEqual([[5, 20, 30, 50], {}]);
  });

  test('whose clock falls back, within a packet or between two, goes on from where it was', async () => {
    const trace = await readEveryWay(
      simpleTrace({ s: [packet([100, 110, 5, 7]), packet([9, 12]), packet([1, 3]), packet([4])] }, { index: true }),
    );
    expect(timesOf(trace)).toEqual([100, 110, 110, 112, 114, 117, 117, 119, 120]);
    expect(listFaults(trace)).toEqual({ 'clock-falls-back': 2 });
  });

  test('of another trace, or a file that is none, is left out', async () => {
    const other = simpleTrace({ s: [packet([9])] }, { uuid: 'c' })['trace/s'];
    const strays = {
      'trace/t': other,
      'trace/README': 'Recorded on a Monday.',
      'trace/core': new Uint8Array(99).fill(1),
      'trace/.DS_Store': '\0\x01',
    };
    const trace = await readTrace({ ...three(), ...strays });
    expect([timesOf(trace).length, listFaults(trace)]).toEqual([6, { 'foreign-file': 3 }]);
  });

  test('without its metadata is explained, and a Python package is no trace', async () => {
    await expect(readTrace({ chan_0: three()['trace/s'] })).rejects.toThrow(/chan_0 is one file of a CTF trace/);
    expect(await runsIn({ 'x.dist-info/METADATA': 'Metadata-Version: 2.1\n', 'x.dist-info/RECORD': 'x' })).toEqual([]);
  });
});

describe('recorded traces', () => {
  test('barectf, with bit fields and small packets, is read as babeltrace2 reads it', async () => {
    const trace = await readTrace(fixturePath('ctf/migration.tar.gz'));
    expect(trace).toMatchObject({
      title: 'migration',
      originNs: 1700000000123467173n,
      durationNs: 181605328,
      cpuCount: 3,
      diagnostics: [],
    });
    expect(listEvents(trace)).toHaveLength(7773);
    expect(await readTrace(fixturePath('ctf/migration.tar.gz'), { partBytes: 2000, workers: 3 })).toEqual(trace);
  });

  test('LTTng-UST accounts for every event that the program emitted', async () => {
    const trace = await readTrace(fixturePath('ctf/discarded.tar.gz'));
    const events = listEvents(trace);
    expect(events[0]).toMatchObject({
      ns: 1798196539709447607n,
      fields: { addr: '4199797', call_site: '139795697807946' },
    });
    expect(trace.losses.reduce((sum, { events }) => sum + events, events.length)).toBe(159_308);
  });

  test('naming any file of a trace opens its folder', async () => {
    const folder = fixturePath('ctf/clock-restart');
    const trace = await readTrace(folder);
    expect([listEvents(trace).length, listFaults(trace)]).toEqual([210, { 'clock-falls-back': 1 }]);
    for (const name of ['metadata', 'chan_0']) expect(await readTrace(`${folder}/${name}`)).toEqual(trace);
    expect(findFiles([`${folder}/chan_0`]).map(({ companion }) => companion)).toEqual([false, true]);
  });
});
