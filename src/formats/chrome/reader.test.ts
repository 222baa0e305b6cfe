import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { argumentsOf } from '../../model/spanArguments';
import { arrowsOf, codesOf, slicesOf } from '../../testing/chrome';
import { readTrace } from '../../testing/openHere';
import { written } from '../../testing/writtenTraces';

const x = (name, ts, dur, more = {}) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur, ...more });
const at = (ph, name, ts, more = {}) => ({ ph, name, pid: 1, tid: 1, ts, ...more });
const readText = (text) => readTrace({ 'a.json': text });
const read = (...records) => readText(JSON.stringify({ traceEvents: records }));

describe('slices', () => {
  it('nests whole and begun slices together, the longer around the shorter', async () => {
    const trace = await read(
      at('B', 'begun', 10),
      x('leaf', 10, 2),
      x('root', 10, 40),
      at('B', 'empty', 20),
      at('E', '', 20),
      at('E', '', 20),
      x('tail', 20, 30),
      x('twin', 20, 30),
    );
    expect(slicesOf(trace)).toEqual([
      'root 0 0-40000',
      'begun 1 0-10000',
      'tail 1 10000-40000',
      'leaf 2 0-2000',
      'twin 2 10000-40000',
      'empty 3 10000-10000',
    ]);
    expect(codesOf(trace)).toEqual([]);
  });

  it('keeps a slice that overlaps, with its own children below it', async () => {
    const trace = await read(x('a', 0, 10), x('b', 5, 15), x('in b', 12, 2), x('c', 18, 4));
    expect(slicesOf(trace)).toEqual(['a 0 0-10000', 'c 0 18000-22000', 'b 1 5000-20000', 'in b 2 12000-14000']);
    expect(codesOf(trace)).toEqual(['slices-overlap 2']);
  });

  it('draws what is unfinished to the end, and drops an end with no begin', async () => {
    const trace = await read(
      at('E', '', 0),
      at('B', 'open', 1),
      x('no dur', 2),
      x('negative', 3, -1),
      at('i', 'end', 9),
    );
    expect(slicesOf(trace)).toEqual([
      'open 0 1000-9000',
      'end 0 9000-9000',
      'no dur 1 2000-9000',
      'negative 2 3000-9000',
    ]);
    expect(codesOf(trace)).toEqual(['never-entered 1', 'never-left 3']);
  });

  it('merges the arguments of both ends, and keeps long numbers and odd text', async () => {
    const { batches } = await readText(String.raw`[
      {"ph":"B","name":"a","ts":1,"args": { "id" : 18446744073709551615, "s": "a }, b", "path": "c:\dir" }},
      {"ph":"E","ts":2,"args":{"list":[1, {"x":2}]}}]`);
    expect(argumentsOf(batches[0].spans, 0)).toEqual({
      id: '18446744073709551615',
      s: 'a }, b',
      path: 'c:\\dir',
      list: [1, { x: 2 }],
    });
  });

  it('pairs async slices by category, name and id, across threads', async () => {
    const trace = await read(
      at('b', 'a', 0, { id: 1 }),
      at('b', 'a', 1, { id: 1, cat: 'other' }),
      at('b', 'a', 2, { id: 1 }),
      at('e', 'a', 3, { id: 1, tid: 2 }),
      at('e', 'a', 4, { id: 1 }),
      at('e', 'a', 5, { id: 1, cat: 'other' }),
      at('b', 'local', 6, { id2: { local: '0x1' } }),
      at('e', 'local', 7, { id2: { local: '0x1' }, pid: 2 }),
      at('e', 'local', 8, { id2: { local: '0x1' } }),
    );
    expect(slicesOf(trace)).toEqual(['a 0 0-4000', 'local 0 6000-8000', 'a 1 1000-5000', 'a 2 2000-3000']);
    expect(codesOf(trace)).toEqual(['async-never-begun 1']);
  });
});

it.each([
  ['1760000000123456.001', 1760000000123456001n],
  ['1760000000123456.9996', 1760000000123457000n],
  ['1.760000000123456001e15', 1760000000123456001n],
  ['"12.5"', 12500n],
  ['1.5e-2', 15n],
  ['6E-4', 1n],
  ['6e-9', 0n],
  ['-75.25', -75250n],
])('reads the time %s exactly', async (ts, originNs) => {
  const trace = await readText(`[{"ph":"X","name":"a","ts":${ts},"dur":0.007}]`);
  expect([trace.originNs, trace.durationNs]).toEqual([originNs, 7]);
});

it('binds flows of both styles', async () => {
  const trace = await read(
    x('outer', 0, 50),
    x('send', 0, 10),
    at('s', 'm', 0, { id: '8780d404' }),
    x('relay', 20, 5, { tid: 2 }),
    at('t', 'm', 22, { id: '8780d404', tid: 2 }),
    at('f', 'm', 23, { id: '8780d404', tid: 2 }),
    x('next', 30, 5, { tid: 2 }),
    at('f', 'm', 31, { id: '4780d404', tid: 2, bp: 'e' }),
    x('post', 60, 10, { bind_id: '0x7', flow_out: true }),
    x('child', 60, 5),
    x('run', 80, 5, { tid: 2, bind_id: '0x7', flow_in: true }),
    x('again', 90, 5, { tid: 2, bind_id: '0x7', flow_in: true }),
  );
  expect(arrowsOf(trace)).toEqual(['flow send relay', 'flow post run', 'flow post again', 'flow relay next']);
});

it('makes instants events, and those of a thread slices too', async () => {
  const trace = await read(at('i', 'all', 0, { s: 'g', args: { n: 1 } }), at('I', 'own', 1));
  const events = trace.batches.map(({ events: [{ fields }] }) => fields.map(([text]) => trace.texts[text]));
  expect(events).toEqual([
    ['all', '{"n":1}'],
    ['own', undefined],
  ]);
  expect(slicesOf(trace)).toEqual(['own 0 1000-1000']);
});

it('reads counters by process, name, id and key', async () => {
  const { counters, batches } = await read(
    at('C', 'heap', 0, { args: { used: '0.97', free: -2, label: 'x' } }),
    at('C', 'heap', 1, { tid: 5, args: { used: 3e-7 } }),
    at('C', 'heap', 1, { id: 4, args: { value: 1.25 } }),
  );
  expect(batches[0].counters.map(({ counter, value }) => [counters[counter].name, ...value])).toEqual([
    ['heap: used', 0.97, 3e-7],
    ['heap: free', -2],
    ['heap [4]', 1.25],
  ]);
});

it('names and orders lanes by metadata, wherever it stands', async () => {
  const label = (name, pid, tid, args) => ({ ph: 'M', name, pid, tid, ts: 0, args });
  const trace = await read(
    x('a', 100, 1, { tid: undefined }),
    x('a', 100, 1, { pid: '1', tid: 3 }),
    x('a', 100, 1, { tid: 2 }),
    x('a', 100, 1, { pid: 'GPU', tid: 'queue' }),
    label('thread_name', 1, 3, { name: 'io' }),
    label('thread_sort_index', 1, 3, { sort_index: '-1' }),
    label('process_name', 1, 0, { name: 'app' }),
    label('process_sort_index', 1, 0, { sort_index: 5 }),
  );
  expect(trace.lanes.map(({ name, parent }) => `${name} ${parent}`)).toEqual([
    'GPU -1',
    'app 1 -1',
    'io 1',
    'Thread 2 1',
  ]);
  expect(trace.durationNs).toBe(1000);
});

describe('files', () => {
  const [a, b] = [JSON.stringify(x('a', 0, 1)), JSON.stringify(x('b', 1, 1))];

  it('takes an id that is written as a float for its whole number', async () => {
    const record = (id, ts) => `{"ph":"X","name":"a","pid":${id},"tid":${id},"ts":${ts},"dur":1}`;
    const { lanes } = await readTrace({ 'a.json': `[${record('7.0', 0)},${record('7', 1)}]` });
    expect(lanes.map(({ name }) => name)).toEqual(['Process 7']);
  });

  it.each([
    ['a list', `[${a},${b}]`, []],
    ['gzip', gzipSync(`[${a},${b}]`), []],
    ['a record to a line', `${a}\n${b}\n`, []],
    ['two lists', `[${a}]\n[${b}]`, []],
    ['a long key before the records', `{"note":"${'x'.repeat(200_000)}","traceEvents":[${a},${b}]}`, []],
    ['no closing bracket', `[${a},${b},`, ['unfinished-file 1']],
    ['half a record', `{"traceEvents":[${a},${b},{"ph":"X","name":"c`, ['unfinished-file 1']],
    ['a bare quote', `[${a},{"ph":"X","name":"say "hi"","ts":0},${b}]`, ['bad-record 1']],
    ['a bare quote in arguments', `[${a},{"ph":"X","args":{"s":"5" disk"},"ts":0},${b}]`, ['bad-record 1']],
    ['a last record that is damaged', `{"traceEvents":[${a},${b},{"ph":"X"X}],"x":1}`, ['bad-record 1']],
    ['an empty record', `[{},${a},${b}]`, ['incomplete-record 1']],
    ['an object snapshot', `[${a},{"ph":"O","ts":0},${b}]`, ['other-phase 1']],
    ['ftrace text', `{"traceEvents":[${a},${b}],"systemTraceEvents":"# tracer: nop"}`, ['unread-key 1']],
    ['a second trace after it', `{"traceEvents":[${a},${b}]}{"traceEvents":[${a}]}`, ['text-after-end 1']],
  ])('reads one with %s', async (_, text, codes) => {
    for (const partBytes of [1, 1 << 20]) {
      const trace = await readTrace({ 'a.txt': text }, { partBytes });
      expect([slicesOf(trace), codesOf(trace)]).toEqual([['a 0 0-1000', 'b 0 1000-2000'], codes]);
    }
  });

  it('says that other JSON is no trace', async () => {
    await expect(readText('{"name":"x","list":[{"a":1}]}')).rejects.toThrow('is JSON, but not a trace');
    await expect(readText('[{"a":1},{"a":2}]')).rejects.toThrow('is JSON, but not a trace');
  });
});

describe('what is not a slice', () => {
  const [a, b] = [x('a', 1712195495502094, 1), x('b', 1712195495502095, 0.001)].map((own) => JSON.stringify(own));

  it.each(['null', '"text"', '[]', 'Aborted (core dumped)', '{"ph":"X","na', '{"ph":"X","ts":'])(
    'loses no record after %s',
    async (stray) => {
      const trace = await readText(`{"traceEvents":[\n${stray}\n${a},\n${stray}\n${b}]}`);
      expect(slicesOf(trace)).toEqual(['a 0 0-1000', 'b 0 1000-1001']);
      expect(codesOf(trace)).toEqual(['bad-record 2']);
    },
  );

  it('keeps the other arguments beside a NaN', async () => {
    const { batches } = await readText(
      '[{"ph":"X","ts":1,"dur":1,"args":{"loss": NaN, "s": ":NaN", "to": -Infinity}}]',
    );
    expect(argumentsOf(batches[0].spans, 0)).toEqual({ loss: 'NaN', s: ':NaN', to: '-Infinity' });
  });

  it('is not taken for the ftrace text that it quotes', async () => {
    const systemTraceEvents =
      '# tracer: nop\n a-1 [000] .... 1.000000: sched_wakeup: comm=b pid=2 prio=1 target_cpu=0\n';
    const trace = await readText(JSON.stringify({ traceEvents: [x('a', 0, 1)], systemTraceEvents }));
    expect([slicesOf(trace), codesOf(trace)]).toEqual([['a 0 0-1000'], ['unread-key 1']]);
  });

  it("puts Clang's sums beside the calls, with no lanes of their own", async () => {
    const sum = x('Total Source', 0, 8, { tid: 2, args: { count: 2, 'avg ms': 0 } });
    const { lanes, batches, tracks, names } = await read(x('Total recall', 0, 9), sum);
    const [{ rows, spans }] = batches;
    expect(lanes).toHaveLength(1);
    expect(rows.map(({ track, first }) => [tracks[track].kind, names[spans.name[first]].text])).toEqual([
      ['stack', 'Total recall'],
      ['values', 'Total Source'],
    ]);
  });
});

it.each([1.7e15, 9e29])('keeps records that are %d µs apart, also through a .strobe file', async (us) => {
  const trace = await read(x('unstamped', 0, 1), x('stamped', us, us));
  expect(codesOf(trace)).toEqual(['times-far-apart 1']);
  expect((await readTrace(written(trace, 'strobe'))).durationNs).toBe(2000 * us);
});

it.each(['pid', 'tid'])('takes a %s that is an object for a text', async (key) => {
  const trace = await read(x('work', 0, 1, { [key]: { of: 'a\tb' } }), x('other', 0, 1));
  expect(trace.lanes.map(({ name }) => name).join()).toContain('{"of":"a\tb"}');
});
