import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { quoted } from '../../model/naming';
import { argumentReader } from '../../model/spanArguments';
import { runToEnd } from '../../model/task';
import { NONE } from '../../model/trace';
import { arbitraryRun, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { cellName, MATCHING_EVENT, MATCHING_SPAN } from '../lod/cells';
import { TimelineIndex } from '../lod/viewport';
import { profile } from '../profile/profile';
import { shareOut } from '../sharing';
import { parseQuery } from './query';
import { search } from './search';
import { sharedSearch } from './sharedSearch';
import { stepMatch } from './stepMatch';

const SEEDED = { seed: 1, numRuns: 100 };

const find = (trace, query) => runToEnd(search(trace, { query }));

function walk(trace, query, step = 1) {
  const { matches, spans, events } = find(trace, query);
  const all = [];
  for (let i = 0; i < spans + events; i++)
    all.push(stepMatch(trace, { matches, step, from: all.at(-1)?.place ?? (step > 0 ? 0 : 1e9) }));
  return all;
}

/** Span i starts at 10 i. A text is taken as the JSON itself. */
const withArguments = (spans) =>
  makeTrace(1, ({ lane, region }) => {
    spans.forEach(([name, args, ns = 5], i) => {
      lane(0).span(10 * i, 10 * i + ns, region(name));
      const text = new TextEncoder().encode(typeof args === 'string' ? args : JSON.stringify(args ?? {}));
      if (text.length > 2) lane(0).args(text, 0, text.length);
    });
  });

const places = (trace, query) => walk(trace, query).map(({ place }) => place.ns / 10);

describe('what a search finds', () => {
  const trace = withArguments([
    ['aten::mm', { 'Input Dims': [[64, 128]], stream: 7, kind: 'gemm' }, 9],
    ['aten::add', { stream: 20, kind: 'gemm2', data: { url: 'https://example.org/A.js' } }],
    ['std::vector<int>::operator=', '{"type":"\\u003Cfloat\\u003E","name":"Größe"}'],
    ['Idle time'],
  ]);
  test.each([
    ['ATEN', [0, 1]],
    ['aten::mm', [0]],
    ['aten*dd', [1]],
    ['aten add', [1]],
    ['"idle t"', [3]],
    ['vector<int>', [2]],
    ['operator=', [2]],
    ['a.js', [1]],
    ['org/a', [1]],
    ['64,128', [0]],
    ['<float>', [2]],
    ['größe', [2]],
    ['stream', []],
    ['/^aten::(mm|mul)$/', [0]],
    ['/^<f.*>$/', [2]],
    ['/stream/', []],
    ['stream=7', [0]],
    ['stream = 2', []],
    ['stream>7', [1]],
    ['stream=7.0', [0]],
    ['kind=Gemm', [0]],
    ['stream!=7', [1]],
    ['stream=*', [0, 1]],
    ['data.url=/\\.js$/', [1]],
    ['"Input Dims"=[[64,128]]', [0]],
    ['name=aten', []],
    ['name!=aten::*', [2, 3]],
    ['"name"=größe', [2]],
    ['dur>5ns', [0]],
    ['dur<=5 aten', [1]],
    [' ', []],
  ])('%s', (query, expected) => expect(places(trace, query)).toEqual(expected));

  test('events, by their name or a field', () => {
    const fields = [
      { name: 'pid', type: 'number' },
      { name: 'comm', type: 'text' },
    ];
    const events = makeTrace(1, ({ sink, lane }) => {
      const reading = sink.defineReading({ event: { name: 'sched_wakeup', fields } });
      lane(0).read(0, reading, Float64Array.of(12, sink.defineText('bash')), 2);
      lane(0).read(10, reading, Float64Array.of(123, sink.defineText('kworker/0')), 2);
      lane(0).read(20, reading, Float64Array.of(Number.NaN, NONE), 2);
    });
    const answers = {
      wakeup: [0, 1, 2],
      BASH: [0],
      12: [0],
      'pid>12': [1],
      'pid!=12': [1],
      'comm=/^kw/': [1],
      'dur<1s': [],
    };
    for (const [query, expected] of Object.entries(answers)) expect(places(events, query), query).toEqual(expected);
    const { matches } = find(events, 'bash');
    const range = { level: 3, firstCell: 0, cellCount: 3 };
    const shown = new TimelineIndex(events).viewport({ ...range, strips: [], counters: [], events: [0], matches });
    expect([...shown.events[0]]).toEqual([MATCHING_EVENT, 1, 1]);
  });

  test('calls, by their messages', () => {
    const run = makeTrace(2, ({ call, lane }) => {
      for (const [i, bytes] of [8, 4096].entries()) {
        call(0, 'MPI_Send', 20 * i, 20 * i + 5, () => lane(0).send(20 * i, 1, 0, i, bytes, Number.NaN));
        call(1, 'MPI_Recv', 20 * i + 10, 20 * i + 15, () => lane(1).receive(20 * i + 15, 0, 0, i, bytes, Number.NaN));
      }
    });
    expect(places(run, 'message.bytes>100')).toEqual([2, 3]);
    expect(places(run, 'message.tag=0')).toEqual([0, 1]);
    expect(places(run, 'message.peer=0 message.communicator=*WORLD')).toEqual([1, 3]);
  });
});

test('a text is found in any value that holds it, and in no key', () => {
  const word = fc.string({ unit: fc.constantFrom(...'abAB"\\ é'), maxLength: 6 });
  const args = fc.dictionary(
    word.map((key) => `k${key}`),
    word,
    { maxKeys: 3 },
  );
  fc.assert(
    fc.property(
      fc.array(args, { maxLength: 70, size: 'max' }),
      word.filter((text) => text.trim() !== ''),
      (all, text) => {
        const holds = (own) => Object.values(own).some((value) => value.toLowerCase().includes(text.toLowerCase()));
        const trace = withArguments(all.map((own) => ['x', own]));
        expect(places(trace, quoted(text))).toEqual(all.flatMap((own, i) => (holds(own) ? [i] : [])));
      },
    ),
    SEEDED,
  );
});

test('a number is compared with the value of its own key, however that and the others are written', () => {
  const key = fc.constantFrom('n', 'an', 'a.n', 'a', '"n', '');
  const plain = fc.constantFrom('7', '70', '7.0', '0.7e1', '-7', '8', '"7"', '[7]', '"\\"n\\":7,"');
  const objectOf = (value) =>
    fc
      .array(fc.tuple(key, value), { minLength: 1, maxLength: 3 })
      .map((pairs) => `{${pairs.map(([name, json]) => `${JSON.stringify(name)}:${json}`)}}`);
  const all = fc.array(objectOf(fc.oneof(plain, objectOf(plain))), { minLength: 20, maxLength: 40 });
  fc.assert(
    fc.property(all, fc.constantFrom('n', 'a.n', '"n'), fc.boolean(), (texts, sought, isEqual) => {
      const trace = withArguments(texts.map((text) => ['x', text]));
      const values = texts.map((_, span) => argumentReader(sought)(trace.batches[0].spans, span));
      const passes = (value) => value !== undefined && (value === 7 || value === '7') === isEqual;
      expect(places(trace, `${quoted(sought)}${isEqual ? '=' : '!='}7`)).toEqual(
        values.flatMap((value, span) => (passes(value) ? [span] : [])),
      );
    }),
    SEEDED,
  );
});

test('a search that is shared out finds the same', async () => {
  const records = Array.from({ length: 500 }, (_, i) => ({
    ...(i % 11 === 0 ? { ph: 'i' } : { ph: 'X', dur: 1 + (i % 30) }),
    name: `op${i % 4}`,
    pid: 1,
    tid: (i * i) % 7,
    ts: 50 * i,
    args: { id: i, type: i % 3 === 0 ? 'float' : 'int' },
  }));
  const trace = await readTrace({ 'trace.json': JSON.stringify(records) });
  for (const query of ['float', 'op1', 'id>250 dur>10us', '/^in/']) {
    const request = { query };
    const shares = shareOut(trace, sharedSearch.lanes(trace, request), 3, { ...sharedSearch, costSpans: 1 });
    const mapped = shares.map((share) => runToEnd(sharedSearch.map(share, request)));
    expect(mapped.filter(({ spans }) => spans > 0).length).toBeGreaterThan(1);
    expect(sharedSearch.merge(trace, request, mapped)).toEqual(find(trace, query));
  }
  expect(find(trace, 'op1').events).toBeGreaterThan(0);
  for (const query of ['name=op1', 'float message.bytes>0'])
    expect(sharedSearch.lanes(trace, { query })).toBeUndefined();
});

test('each row of the Profile by argument has the spans that a search for its value finds', () => {
  const args = fc.record({ a: fc.constantFrom(1, 2, '2', 'x y', [1, 2], null) }, { requiredKeys: [] });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('f', 'g'), args)), fc.boolean(), (spans, perName) => {
      const trace = withArguments(spans);
      const rows = runToEnd(profile(trace, { scope: {}, by: { key: 'a', perName } }));
      expect(rows.reduce((sum, { count }) => sum + count, 0)).toBe(spans.filter(([, own]) => 'a' in own).length);
      for (const { name, value, count, selfNs } of rows) {
        const query = `a=${quoted(value)} ${perName ? `name=${trace.names[name].text}` : ''}`;
        expect([count, selfNs]).toEqual([find(trace, query).spans, 5 * count]);
      }
    }),
    SEEDED,
  );
});

test('stepping visits every match once, in order of time, both ways and round the ends', () => {
  fc.assert(
    fc.property(arbitraryRun, fc.constantFrom('mpi', 'n', '1'), (run, text) => {
      const trace = traceOf(run);
      const expected = run.flatMap(({ calls, states }, lane) =>
        [...calls, ...states]
          .filter(({ name }) => name.toLowerCase().includes(text))
          .map(({ startNs, endNs }) => [startNs, lane, endNs]),
      );
      const forwards = walk(trace, text);
      const seen = forwards.map(({ span }) => [span.startNs, span.lane, span.endNs]);
      expect(seen.toSorted()).toEqual(expected.toSorted());
      expect(seen).toEqual(seen.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]));
      expect(forwards.map(({ ordinal }) => ordinal)).toEqual([...forwards.keys()]);
      expect(walk(trace, text, -1)).toEqual(forwards.toReversed());
      const { matches, bins } = find(trace, text);
      expect(bins.reduce((a, b) => a + b)).toBe(expected.length);
      expect(stepMatch(trace, { matches, from: forwards.at(-1)?.place ?? 0, step: 1 })).toEqual(forwards[0]);
    }),
    SEEDED,
  );
});

test('a cell is marked just if a match touches it, however short', () => {
  fc.assert(
    fc.property(arbitraryRun, fc.integer({ min: -1, max: 4 }), fc.nat(5), (run, level, firstCell) => {
      const trace = traceOf(run);
      const { matches } = find(trace, 'MPI_');
      const request = { level, firstCell, cellCount: 40, strips: [{ lanes: [0] }], counters: [], events: [], matches };
      const { marks, cells } = new TimelineIndex(trace).viewport(request);
      const calls = run[0].calls.filter(({ name }) => name.startsWith('MPI_'));
      for (const [i, mark] of marks.entries()) {
        const [fromNs, toNs] = [(firstCell + i) * 2 ** level, (firstCell + i + 1) * 2 ** level];
        const isTouched = calls.some(({ startNs, endNs }) => startNs < toNs && (endNs > fromNs || startNs >= fromNs));
        expect(mark).toBe(isTouched ? MATCHING_SPAN : 0);
        if (mark) expect(trace.names[cellName(cells[i])].text).toMatch(/^MPI_/);
      }
    }),
    SEEDED,
  );
});

describe('no expression hangs a search', () => {
  const long = `${'a'.repeat(5000)}!`;
  test.each(['/^(a+)+$/', '/(a|aa)*b/', '/(.*a){20}$/', `${'*a'.repeat(500)}b`])(
    'one that would backtrack',
    (query) => {
      expect(find(withArguments([[long, { text: long }]]), query).spans).toBe(0);
    },
  );

  test('a costly one yields between texts, so it can be cancelled', () => {
    const trace = withArguments(Array.from({ length: 20 }, (_, i) => ['x', { text: `${i}${long}` }]));
    expect([...search(trace, { query: '/a{300}b/' })].length).toBeGreaterThanOrEqual(20);
  });

  test.each([
    ['/(/', /no regular expression: missing closing \)/],
    ['/a(?=b)/', /look-around/],
    ['/a{1000}b{1000}c{1000}/', /repeats too much/],
    [`/${'a'.repeat(1001)}/`, /1000 characters/],
    ['dur>soon', /no duration/],
  ])('one that cannot be run is refused with its cause', (query, cause) => {
    expect(() => find(withArguments([['x']]), query)).toThrow(cause);
  });

  test('any text is parsed, and a quoted one comes back as it was', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a"\\/=<! *\n'), maxLength: 14 });
    fc.assert(
      fc.property(text, (own) => {
        expect(parseQuery(own).length > 0).toBe(own.trim() !== '');
        expect(parseQuery(quoted(own))).toMatchObject([{ text: own }]);
      }),
      SEEDED,
    );
  });
});

test('the search for a value finds no other text that spells the same number', () => {
  const ids = ['69.5', '69.50', '007', '7e0', 69.25];
  const trace = withArguments(ids.map((id) => ['x', { id }]));
  expect(ids.map((id) => places(trace, `id=${quoted(String(id))}`))).toEqual([[0], [1], [2], [3], [4]]);
  expect(places(trace, 'id=69.5')).toEqual([0, 1]);
});
