import { describe, expect, test } from 'vitest';
import { WAKEUP } from '../../model/trace';
import { listEventLines } from '../../testing/eventLines';
import { readTrace } from '../../testing/openHere';
import { listCounters, listFlows, listSpans } from '../../testing/perfetto/listing';
import { double, fixed64, packed, traceOf, zlibPacket } from '../../testing/perfetto/protobuf';

const read = (packets) => readTrace({ 'a.bin': traceOf(packets.flat(2)) });
const codes = ({ diagnostics }) => diagnostics.map(({ code, count }) => `${code} ${count}`);
const thread = (uuid, pid, tid, name) => ({ 10: 1, 60: { 1: uuid, 4: { 1: pid, 2: tid, 5: name } } });
const track = (uuid, name, parent, more = {}) => ({ 10: 1, 60: { 1: uuid, 2: name, 5: parent, ...more } });
const event = (ns, fields, more = {}) => ({ 8: ns, 10: 1, 11: fields, ...more });
const begin = (ns, uuid, name, more = {}) => event(ns, { 9: 1, 11: uuid, 23: name, ...more });
const end = (ns, uuid, more = {}) => event(ns, { 9: 2, 11: uuid, ...more });
const slice = (from, to, uuid, name, more = {}) => [begin(from, uuid, name, more), end(to, uuid)];
const MAIN = thread(1, 7, 7, 'main');

describe('tracks', () => {
  test('named ones lie beside their thread or process, and may be described late', async () => {
    const trace = await read([
      [end(30, 1), begin(10, 1, 'run'), slice(12, 14, 2, 'io'), slice(11, 40, 4, 'a'), slice(20, 50, 5, 'b')],
      [MAIN, thread(2, 7, 8, 'pool'), track(3, undefined, undefined, { 3: { 1: 7, 2: '/bin/app --fast' } })],
      [track(4, 'Frames', 3), track(5, 'Frames', 3)],
    ]);
    expect(listSpans(trace)).toEqual([
      'app 7 | Slices 0 | run 10-30',
      'app 7 | Frames 0 | a 11-40',
      'app 7 | Frames 1 | b 20-50',
      'pool 8 | Slices 0 | io 12-14',
    ]);
    expect(codes(trace)).toEqual([]);
  });

  test('without threads they are lanes, in the order that their parent asks for', async () => {
    const trace = await read([
      [track(1, 'GPU', undefined, { 11: 3 }), track(2, 'copy', 1, { 12: 2 }), track(3, 'render', 1, { 12: -1 })],
      [
        slice(1, 9, 2, 'a'),
        slice(2, 3, 2, 'b'),
        slice(4, 5, 3, 'c'),
        track(8, 'x', 9),
        track(9, 'y', 8),
        slice(1, 2, 8, 'd'),
      ],
    ]);
    expect(listSpans(trace)).toEqual([
      'GPU › render | Slices 0 | c 4-5',
      'GPU › copy | Slices 0 | a 1-9',
      'GPU › copy | Slices 1 | b 2-3',
      'y › x | Slices 0 | d 1-2',
    ]);
  });

  test('counters are whole or fractional, and two of one name stay apart', async () => {
    const value = (ns, uuid, fields) => event(ns, { 9: 4, 11: uuid, ...fields });
    const trace = await read([
      [MAIN, track(2, 'heap', 1, { 8: { 3: 3, 4: 1024 } }), track(3, 'heap', 1, { 8: {} })],
      [value(1, 2, { 30: -2 }), value(2, 3, { 44: double(0.5) }), slice(3, 4, 1, 'a', { 45: 3, 46: double(1.5) })],
    ]);
    expect(listCounters(trace)).toEqual(['main 7 | heap | -2048', 'main 7 | heap (2) | 0.5 1.5']);
    expect(trace.counters[0].unit).toBe('bytes');
  });

  test('a flow holds on to a begin, an instant or an end', async () => {
    const id = fixed64(2n ** 63n + 1n);
    const trace = await read([
      [MAIN, thread(2, 7, 8), slice(1, 2, 1, 'post', { 47: id }), event(3, { 9: 3, 11: 2, 23: 'ping', 47: id })],
      [begin(4, 2, 'outer'), begin(5, 2, 'inner'), end(6, 2, { 48: id }), end(7, 2)],
      [slice(8, 9, 1, 'after', { 47: id, 36: packed([5]) }), slice(10, 11, 2, 'old', { 42: 5 })],
    ]);
    expect(listFlows(trace)).toEqual(['post > ping', 'after > old', 'ping > inner']);
    expect(listEventLines(trace)).toEqual(['2 ping category=undefined']);
  });
});

test('annotations of every type become arguments, those of the end too', async () => {
  let deep = { 4: 1 };
  for (let depth = 0; depth < 100; depth++) deep = { 12: deep };
  const annotations = [
    { 10: 'a"', 6: 'x\n"é' },
    { 10: 'big', 3: 2n ** 64n - 1n },
    { 10: 'neg', 4: -3 },
    { 10: 'at', 7: 255 },
    { 10: 'nan', 5: double(Number.NaN) },
    { 1: 1, 17: 2 },
    { 10: 'json', 9: '{ "k" : [1, "a \\" b"] }' },
    { 10: 'broken', 9: '1,"x":2' },
    { 10: 'map', 11: [{ 10: 'list', 12: [{ 2: true }, { 5: double(1.5) }, {}] }] },
  ];
  const interned = { 3: { 1: 1, 2: 'key' }, 29: { 1: 2, 2: 'value' }, 4: { 1: 1, 2: 'a.cc', 3: 'Post', 4: 9 } };
  const trace = await read([
    [
      MAIN,
      { ...begin(1, 1, 'a', { 4: annotations, 5: { 1: 1 } }), 12: interned },
      end(2, 1, { 4: { 10: 'd', ...deep } }),
    ],
  ]);
  expect(listSpans(trace)[0].replace(/^[^{]*/, '')).toBe(
    '{"a\\"":"x\\n\\"é","big":18446744073709551615,"neg":-3,"at":"0xff","nan":"NaN","key":"value",' +
      '"json":{"k":[1,"a \\" b"]},"broken":"1,\\"x\\":2","map":{"list":[true,1.5,null]},"posted_from":"Post (a.cc:9)",' +
      `"d":${'['.repeat(32)}null${']'.repeat(32)}}`,
  );
});

test('legacy events have their phases, and count microseconds from their thread', async () => {
  const legacy = (deltaUs, phase, name, more = {}, outer = {}) => ({
    10: 1,
    11: { 1: deltaUs, 22: 'cat', 23: name, 6: { 2: phase.charCodeAt(0), ...more }, ...outer },
  });
  const trace = await read([
    { 10: 1, 13: 1, 44: { 1: 7, 2: 8, 5: 'io', 6: 100 } },
    [legacy(0, 'B', 'outer'), legacy(1, 'X', 'whole', { 3: 2 }), legacy(1, 's', 'f', { 6: 4 }), legacy(2, 'E')],
    [legacy(1, 'b', 'load', { 6: 1 }), legacy(1, 'f', 'f', { 6: 4 }), legacy(1, 'X', 'next', { 3: 1 })],
    [legacy(2, 'e', 'load', { 6: 1, 19: 9 }), legacy(0, 'C', 'heap', {}, { 4: { 10: 'used', 3: 5 } })],
    [legacy(0, 'X', 'out', { 3: 1, 8: 3, 13: 2 }), legacy(2, 'X', 'in', { 3: 1, 8: 3, 13: 1, 19: 9 })],
  ]);
  expect(listSpans(trace, 100_000)).toEqual([
    'io 8 | Slices 0 | outer 0-4000',
    'io 8 | Slices 0 | next 7000-8000',
    'io 8 | Slices 0 | out 9000-10000',
    'io 8 | Slices 1 | whole 1000-3000',
    'io 8 | Async 0 | load 5000-9000',
    'Thread 9 | Slices 0 | in 11000-12000',
  ]);
  expect(listFlows(trace)).toEqual(['whole > next', 'out > in']);
  expect(listCounters(trace)).toEqual(['Process 7 | heap used | 5']);
  expect(codes(trace)).toEqual([]);
});

describe('clocks', () => {
  const snapshot = (times, more = {}) => ({
    10: 1,
    6: { 1: Object.entries(times).map(([id, ns]) => ({ 1: Number(id), 2: ns })) },
    ...more,
  });
  const on = (clock, packets, more = {}) => packets.map((packet) => ({ ...packet, 58: clock, ...more }));

  test('a time is converted by the latest snapshot before it, through other clocks too', async () => {
    const trace = await read([
      [MAIN, snapshot({ 6: 1000, 3: 100 }), snapshot({ 3: 100, 200: 0 }), on(3, slice(110, 210, 1, 'sleep'))],
      [on(200, slice(20, 30, 1, 'far')), snapshot({ 6: 5000, 3: 200 }), on(65, slice(1, 2, 1, 'private'))],
    ]);
    expect(listSpans(trace)).toEqual(['main 7 | Slices 0 | sleep 1010-5010', 'main 7 | Slices 1 | far 1020-1030']);
    expect(codes(trace)).toEqual(['no-time 2']);
  });

  test('machines meet by their wall clocks', async () => {
    const other = { 98: 4 };
    const trace = await read([
      [
        MAIN,
        snapshot({ 6: 1000, 1: 10n ** 18n }),
        snapshot({ 6: 50, 1: 10n ** 18n + 1n }, other),
        slice(1000, 1001, 1, 'a'),
      ],
      on(6, [thread(2, 7, 7, 'guest'), ...slice(60, 70, 2, 'b')], other),
    ]);
    expect(listSpans(trace)).toEqual(['main 7 | Slices 0 | a 1000-1001', 'guest 7 | Slices 0 | b 1011-1021']);
  });
});

describe('loss and damage', () => {
  test('after a loss, what needs state is skipped until the state is cleared', async () => {
    const named = (ns, more = {}) => [
      event(ns, { 9: 1, 11: 1, 10: 1 }, { 13: 2, ...more }),
      { ...end(ns + 1, 1), 13: 2 },
    ];
    const cleared = (name) => ({ 13: 3, 12: { 2: { 1: 1, 2: name } } });
    const trace = await read([
      MAIN,
      named(1, cleared('a')),
      named(3, { 42: true }),
      named(5, cleared('b')),
      named(7, { 13: 1 }),
    ]);
    expect(listSpans(trace).map((line) => line.split(' | ')[2])).toEqual(['a 1-2', 'b 5-6', '(no name) 7-8']);
    expect(codes(trace)).toEqual(['lost-packets 1', 'state-lost 2', 'unknown-name 1']);
  });

  test('reading goes on after bytes that are no packets, at the start too', async () => {
    const [first, second] = [traceOf([MAIN, ...slice(1, 2, 1, 'a')]), traceOf(slice(3, 4, 1, 'b'))];
    const noise = Buffer.from('\n\xff\xff\xff\x01 not a packet\n', 'latin1');
    const trace = await readTrace({ a: Buffer.concat([noise, first, noise, second]) });
    expect(listSpans(trace)).toHaveLength(2);
    expect(trace.diagnostics).toMatchObject([
      { code: 'not-packets', count: 2, first: { byte: 0, detail: '19 bytes' } },
    ]);
  });

  test('a real zstd frame is read, and one that asks for a huge window is not', async () => {
    const frame = Buffer.from(
      'KLUv/QRYTQMApAMKE0ABUAFaDUgBWAG6AQZyZXBlYXQKCkAFUAFaBEgCWAEKE0ALDxUZHyMpLTM3PUFHS1FVW19laW9zFgCAEEAPxAxQAfEBykAsgB6IGaAC4gOUgVgAPRAzQAXEBygDsQB6IGYltCIDf+e8XA==',
      'base64',
    );
    const greedy = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0);
    const trace = await read([MAIN, { 133: frame }, { 133: greedy }]);
    expect(listSpans(trace)).toHaveLength(12);
    expect(codes(trace)).toEqual(['bad-compression 1']);
  });

  test('a compressed packet that is cut short is reported', async () => {
    const whole = zlibPacket(Array.from({ length: 300 }, (_, i) => slice(10 * i, 10 * i + 5, 1, 'a')).flat())[50];
    const trace = await read([MAIN, { 50: whole.subarray(0, whole.length >> 1) }]);
    expect(codes(trace)[0]).toBe('bad-compression 1');
    expect(listSpans(trace).length).toBeGreaterThan(50);
  });
});

describe('with kernel events', () => {
  const bundle = (cpu, events, more = {}) => ({ 10: 2, 1: { 1: cpu, 2: events, ...more } });
  const kernel = (ns, tid, payload) => ({ 1: ns, 2: tid, ...payload });
  const toggle = (ns, from, to) => kernel(ns, from, { 4: { 2: from, 4: 1, 5: 'comm', 6: to } });
  const print = (ns, text) => kernel(ns, 8, { 3: { 2: `${text}\n` } });

  test('a thread has its slices, states, flows and wake-ups together', async () => {
    const trace = await read([
      { 10: 3, 2: { 1: { 1: 7, 3: ['/bin/app', '-v'] }, 2: { 1: 8, 3: 7 } } },
      bundle(0, [toggle(10, 0, 8), kernel(13, 8, { 20: { 2: 7 } }), toggle(20, 8, 7), toggle(30, 7, 0)]),
      [thread(1, 7, 7), thread(2, 7, 8, 'a long thread name'), track(3, 'Loads', 2), slice(11, 25, 3, 'load')],
      [slice(12, 15, 2, 'post', { 47: fixed64(1n) }), slice(21, 22, 1, 'run', { 48: fixed64(1n) })],
    ]);
    expect(listSpans(trace).filter((line) => line.startsWith('a long'))).toEqual([
      'a long thread name 8 | Loads 0 | load 11-25',
      'a long thread name 8 | Slices 0 | post 12-15',
      'a long thread name 8 | Thread state 0 | Running 10-20',
      'a long thread name 8 | Thread state 0 | Blocked 20-30',
    ]);
    expect(trace.lanes.slice(-2).map(({ name }) => name)).toEqual(['app 7', 'a long thread name 8']);
    expect(listFlows(trace)).toEqual(['post > run']);
    expect(trace.batches.at(-1).sent.kind[1]).toBe(WAKEUP);
  });

  test('atrace markers, system calls and frequencies are understood, and losses are kept', async () => {
    const markers = ['B|7|draw', 'S|7|load|1', 'S|7|load|2', 'C|7|queue|3', 'F|7|load|1', 'F|7|load|2', 'E|7'];
    const others = [{ 329: { 1: 63 } }, { 330: { 1: 63, 2: 9 } }, { 11: { 1: 1_800_000, 2: 0 } }, { 600: { 1: 1 } }];
    const trace = await read([
      { 10: 1, 45: { 1: { 4: 'aarch64' } } },
      bundle(
        0,
        markers.map((text, i) => print(i + 1, text)),
      ),
      bundle(
        0,
        others.map((payload, i) => kernel(10 + i, 8, payload)),
        { 3: true },
      ),
    ]);
    expect(listSpans(trace)).toEqual([
      'Process 7 | Async 0 | load 2-5',
      'Process 7 | Async 1 | load 3-6',
      'Thread 8 | Functions 0 | draw 1-7',
      'Thread 8 | System calls 0 | read 10-11',
    ]);
    expect(listCounters(trace)).toEqual([
      'CPU 0 | Frequency | 1.8',
      'Process 7 | queue | 3',
      'Thread 8 | Read by system calls | 9',
    ]);
    expect(listEventLines(trace).at(-1)).toBe('12 ftrace_event_600');
    expect(trace.losses).toMatchObject([{ startNs: 6, endNs: 9 }]);
  });
});
