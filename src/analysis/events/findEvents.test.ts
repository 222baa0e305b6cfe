import { describe, expect, test } from 'vitest';
import { BLOCKS } from '../../model/systemSink';
import { runToEnd } from '../../model/task';
import { NONE } from '../../model/trace';
import { makeSystem } from '../../testing/makeSystem';
import { makeTrace } from '../../testing/makeTrace';
import { seededRandom } from '../../testing/random';
import { eventCounts } from './eventCounts';
import { findEvents } from './findEvents';
import { sampleCounts } from './sampleCounts';

const NAMES = ['tick', 'tock', 'tick', 'rare'];
const FIELDS = [
  { name: 'at', type: 'number', role: 'position' },
  { name: 'n', type: 'number' },
  { name: 'word', type: 'text' },
];

/** Many events share an instant. Each is known by its position. */
function randomRun(seed, count) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const events = [];
  const ticking = [0, 0.02, 0.5, 1][seed % 4];
  const trace = makeTrace(3, ({ sink, lane }) => {
    const readings = NAMES.map((name, i) =>
      sink.defineReading({ event: { name, fields: FIELDS.slice(0, i === 2 ? 2 : 3) } }),
    );
    lane(0).touch(0);
    for (let position = 0, ns = 0; position < count; position++, ns += random() < ticking ? 1 : 0) {
      const kind = random() < 0.02 ? 3 : below(3);
      const [n, word] = [
        random() < 0.1 ? Number.NaN : below(100),
        kind === 2 ? undefined : ['up', 'down', undefined][below(3)],
      ];
      const event = { ns, lane: below(3), position, name: NAMES[kind], n, word };
      const values = Float64Array.of(position, n, word ? sink.defineText(word) : NONE);
      lane(event.lane).read(ns, readings[kind], values, kind === 2 ? 2 : 3);
      events.push(event);
    }
  });
  return { trace, below, events: events.sort((a, b) => a.ns - b.ns || a.lane - b.lane) };
}

const FILTERS = {
  '': () => true,
  'name=tick': ({ name }) => name === 'tick',
  'n<50': ({ n }) => n < 50,
  'n=7': ({ n }) => n === 7,
  '-n>=3': ({ n }) => !(n >= 3),
  'word!=up (rare or n>80)': ({ word, name, n }) => word === 'down' && (name === 'rare' || n > 80),
  'n>100': () => false,
};

test('every page, place and count is that of the sorted list of all events', () => {
  for (let seed = 0; seed < 20; seed++) {
    const { trace, events, below } = randomRun(seed, [64, 97, 400, 1500, 33][seed % 5]);
    const edges = Array.from({ length: 4 }, () => below(trace.durationNs + 2)).sort((a, b) => a - b);
    const ranges = [0, 2].map((i) => ({ startNs: edges[i], endNs: edges[i + 1] }));
    const isInRange = ({ ns }, { startNs, endNs }) =>
      startNs < Math.min(endNs, trace.durationNs) && ns >= startNs && (ns < endNs || endNs >= trace.durationNs);
    for (const scope of [{}, { lanes: [2, 0] }, { ranges }]) {
      for (const [filter, passes] of Object.entries(FILTERS)) {
        const wanted = events
          .filter(passes)
          .filter(({ lane }) => scope.lanes?.includes(lane) ?? true)
          .filter((event) => scope.ranges?.some((range) => isInRange(event, range)) ?? true);
        const place = { ns: below(trace.durationNs + 2), lane: below(4) };
        const atPlace = wanted.filter(({ ns, lane }) => (ns - place.ns || lane - place.lane) < 0).length;
        for (const from of [0, below(wanted.length), Math.max(0, wanted.length - 1), wanted.length + 5, place]) {
          const page = runToEnd(findEvents(trace, { scope, filter, from, count: 20 }));
          const first = from === place ? atPlace : from;
          expect([page.total, page.first, page.events.map(({ position }) => position)]).toEqual([
            wanted.length,
            first,
            wanted.slice(first, first + 20).map(({ position }) => position),
          ]);
        }
        const counts = runToEnd(eventCounts(trace, { scope, filter }));
        expect(counts.flatMap(({ name, count }) => Array(count).fill(name)).sort()).toEqual(
          wanted.map(({ name }) => name).sort(),
        );
      }
    }
  }
});

describe('a long filtered list', () => {
  const { trace, events } = randomRun(3, 400_000);
  const request = { scope: {}, filter: '-n<10 -word=up', count: 5 };
  const wanted = events.filter(({ n, word }) => !(n < 10) && word !== 'up');
  const withColumns = (change) => ({
    ...trace,
    batches: trace.batches.map((batch) => ({
      ...batch,
      events: batch.events.map((series) => ({ ...series, ...change(series) })),
    })),
  });
  const forget = (copy) => {
    for (const batch of copy.batches) for (const { fields } of batch.events) fields[1].fill(0);
  };
  const positions = (copy, more) =>
    runToEnd(findEvents(copy, { ...request, ...more })).events.map(({ position }) => position);
  const expected = (from) => wanted.slice(from, from + 5).map(({ position }) => position);

  test('is filtered in steps, and only once', () => {
    const copy = withColumns(({ fields }) => ({ fields: fields.map((column) => column.slice()) }));
    expect([...findEvents(copy, { ...request, from: 0 })].length).toBeGreaterThan(12);
    forget(copy);
    for (const from of [0, 123_456, wanted.length - 3]) expect(positions(copy, { from })).toEqual(expected(from));
  });

  test('is not spoilt by a run that was dropped halfway', () => {
    const copy = { ...trace };
    const dropped = findEvents(copy, { ...request, from: 0 });
    for (let step = 0; step < 4; step++) dropped.next();
    expect(positions(copy, { from: 200_000 })).toEqual(expected(200_000));
  });

  test('passes from one worker to another where memory is shared', () => {
    const share = ({ timeNs, fields }) => {
      const shared = new Float64Array(new SharedArrayBuffer(timeNs.byteLength));
      shared.set(timeNs);
      return { timeNs: shared, fields: fields.map((column) => column.slice()) };
    };
    const { matches } = runToEnd(findEvents(withColumns(share), { ...request, from: 0 }));
    const other = withColumns(share);
    forget(other);
    expect(matches.byteLength).toBeLessThan(events.length / 3);
    expect(positions(other, { from: 99_999, matches })).toEqual(expected(99_999));
    expect(runToEnd(findEvents(trace, { ...request, from: 0 })).matches).toBeUndefined();
  });
});

test('a filter by thread agrees with the thread that each event shows', () => {
  const random = seededRandom(5);
  const below = (limit) => Math.floor(random() * limit);
  const trace = makeSystem((system, sink) => {
    const fields = [{ name: 'pid', type: 'number', role: 'thread' }];
    const readings = [[], fields].map((own) => sink.defineReading({ event: { name: 'event', fields: own } }));
    const current = [1, 2];
    for (let step = 0, ns = 0; step < 900; step++, ns += below(2)) {
      const [cpu, count, next] = [below(2), below(2), below(5)];
      system.eventLane(cpu, NONE).read(ns, readings[count], Float64Array.of(below(2) ? below(5) : Number.NaN), count);
      if (below(3) > 0 || current.includes(next)) continue;
      system.switch(ns, cpu, current[cpu], BLOCKS, next);
      current[cpu] = next;
    }
  });
  const list = (filter) => runToEnd(findEvents(trace, { scope: {}, filter, from: 0, count: 900 })).events;
  for (let tid = 0; tid < 5; tid++) {
    expect(list(`tid=${tid}`).length).toBeGreaterThan(50);
    expect(list(`tid=${tid}`)).toEqual(list('').filter(({ thread }) => thread?.tid === tid));
  }
});

describe('in a system', () => {
  const trace = makeSystem((system, sink) => {
    const plain = sink.defineReading({ event: { name: 'plain', fields: [] } });
    const fields = [
      { name: 'pid', type: 'number', role: 'thread' },
      { name: 'stack', type: 'text', role: 'stack' },
    ];
    const sample = sink.defineReading({ event: { name: 'cycles', fields, isSample: true } });
    const probe = sink.defineReading({ event: { name: 'probe', fields } });
    const record = (ns, cpu, reading, tid = Number.NaN, stack = undefined) => {
      const values = Float64Array.of(tid, stack ? sink.defineText(stack) : NONE);
      system.eventLane(cpu, NONE).read(ns, reading, values, reading === plain ? 0 : 2);
    };
    system.nameThread(0, 7, system.label('bash'));
    record(0, 0, plain);
    system.switch(10, 0, 7, BLOCKS, 8);
    record(10, 0, plain);
    record(15, 0, sample, Number.NaN, 'memcpy\nmain');
    system.switch(20, 0, 8, BLOCKS, 0);
    record(25, 0, plain);
    record(30, 1, sample, 7, 'memcpy\nread\nmain');
    record(31, 1, sample, 7);
    record(32, 1, probe, 7, 'schedule');
    record(40, 1, plain);
  });
  const laneOf = (tid) => trace.lanes.findIndex(({ kind, id }) => kind !== 'cpu' && id === tid);
  const list = (more) => runToEnd(findEvents(trace, { scope: {}, from: 0, count: 99, ...more })).events;
  const times = (more) => list(more).map(({ timeNs }) => timeNs);

  test('an event belongs to the thread that it names, or else to the one on its CPU', () => {
    expect(list().map(({ thread }) => thread?.tid)).toEqual([7, 7, 8, 0, 7, 7, 7, undefined]);
    expect(list()[2].thread.lane).toBe(laneOf(8));
  });

  test('a thread has its events on every CPU', () => {
    for (const request of [
      { filter: 'tid=7' },
      { filter: 'thread=bash' },
      { filter: 'bas' },
      { scope: { lanes: [laneOf(7)] } },
    ]) {
      expect(times(request)).toEqual([0, 10, 30, 31, 32]);
    }
    expect(times({ filter: 'cpu=0 tid!=7' })).toEqual([15, 25]);
    expect(times({ filter: 'tid!=7,8,0' })).toEqual([]);
    expect(times({ filter: 'thread!=bash' })).toEqual([15, 25]);
  });

  test('samples count by their innermost function', () => {
    const count = (scope) => runToEnd(sampleCounts(trace, { scope })).map(({ name, count }) => `${name} ${count}`);
    expect(count({})).toEqual(['memcpy 2', '[unknown] 1']);
    expect(count({ lanes: [laneOf(8)] })).toEqual(['memcpy 1']);
    expect(count({ ranges: [{ startNs: 31, endNs: 40 }] })).toEqual(['[unknown] 1']);
  });
});
