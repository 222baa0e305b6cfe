import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { matrix } from '../../analysis/matrix/matrix';
import { cutTrace } from '../../model/cut/cutTrace';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { ANY_GAPS, profileByName, ringTrace, WHOLE_GAPS, windowedTraces, written } from '../../testing/writtenTraces';

const textOf = (trace: Trace, extension = 'prv'): string =>
  new TextDecoder().decode(written(trace, 'paraver')[`cut.${extension}`]);
const linesOf = (trace: Trace, kind: number): string[] => textOf(trace).match(new RegExp(`^${kind}:.*`, 'gm')) ?? [];
const readBack = (trace: Trace): Promise<Trace> => readTrace(written(trace, 'paraver'));
const withoutStates = (trace: Trace) =>
  Object.fromEntries(Object.entries(profileByName(trace)).filter(([key]) => !key.startsWith('State: ')));

/** What would make Paraver refuse a file, drop a record or show a wrong time. It shares no code with Strobe. */
function brokenRules(prv: string): string[] {
  const [header, ...lines] = prv.trimEnd().split('\n');
  const parts = /^#Paraver \([^)]*\):(\d+)_ns:(?:0|\d+\([\d,]+\)):(\d+):(.*\))(?:,(\d+))?$/.exec(header);
  if (!parts) return ['the header'];
  const broken = new Set<string>();
  const rule = (name: string, holds: boolean) => holds || broken.add(name);
  const [end, applicationCount, communicators] = [parts[1], parts[2], parts[4] ?? 0].map(Number);
  const threads = [...parts[3].matchAll(/(\d+)\(([^)]*)\)/g)].map(([, count, list]) => {
    const tasks = list.split(',').map((task) => Number.parseInt(task, 10));
    rule('every task has a thread', tasks.length === Number(count) && tasks.every((n) => n > 0));
    return tasks;
  });
  rule('the applications are counted', threads.length === applicationCount);
  const isCommunicator = (line: string, i: number) => line.startsWith('c:') === i < communicators;
  rule('the announced communicators come first', lines.length >= communicators && lines.every(isCommunicator));
  const records = lines.filter((line) => !/^[c#]/.test(line));
  rule('there is a record', records.length > 0);
  const isThread = ([cpu, application, task, thread]: number[]) =>
    cpu === 0 && thread >= 1 && thread <= threads[application - 1]?.[task - 1];
  const stateEnds = new Map<string, number>();
  const open = new Map<string, number>();
  let now = 0;
  for (const record of records) {
    rule('fields are whole numbers', /^[123](:-?\d+)+$/.test(record));
    const f = record.split(':').map(Number);
    const thread = f.slice(2, 5).join();
    const times = [f[5], ...({ 1: [f[6]], 3: [f[6], f[11], f[12]] }[f[0]] ?? [])];
    rule('threads exist', isThread(f.slice(1)) && (f[0] !== 3 || isThread(f.slice(7))));
    rule('times are inside', Math.min(...times) >= 0 && Math.max(...times) <= end);
    rule('records are sorted', f[5] >= now);
    rule('records are whole', f[0] === 2 ? f.length >= 8 && f.length % 2 === 0 : f.length === (f[0] === 1 ? 8 : 15));
    now = f[5];
    if (f[0] === 1) {
      rule('states do not overlap', f[5] >= (stateEnds.get(thread) ?? 0) && f[6] > f[5]);
      stateEnds.set(thread, f[6]);
    }
    for (let i = 6; f[0] === 2 && i < f.length; i += 2) {
      const isMpi = f[i] > 50000000 && f[i] <= 50000005;
      if (!isMpi && f[i] !== 60000019 && f[i] !== 60000020) continue;
      const depth = (open.get(`${thread} ${f[i]}`) ?? 0) + (f[i + 1] === 0 ? -1 : 1);
      rule('exits follow entries', depth >= 0 && (!isMpi || depth <= 1));
      open.set(`${thread} ${f[i]}`, depth);
    }
  }
  rule('every call is left', ![...open.values()].some(Boolean));
  return [...broken];
}

describe('a Paraver cut', () => {
  it("follows Paraver's rules", () => {
    const property = fc.property(windowedTraces(ANY_GAPS), ([trace, range]) => {
      expect(brokenRules(textOf(runToEnd(cutTrace(trace, range))))).toEqual([]);
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });

  it('reads back with the same profile and matrix', async () => {
    const property = fc.asyncProperty(windowedTraces(WHOLE_GAPS), async ([trace, range]) => {
      const part = runToEnd(cutTrace(trace, range));
      const back = await readBack(part);
      expect(back.diagnostics).toEqual([]);
      expect(withoutStates(back)).toEqual(profileByName(part));
      expect(runToEnd(matrix(back, { scope: {} }))).toEqual(runToEnd(matrix(part, { scope: {} })));
      expect(profileByName(await readBack(back))).toEqual(profileByName(back));
    });
    await fc.assert(property, { seed: 3, numRuns: 50 });
  });

  it('is the same across the seams of chunks', async () => {
    const trace = ringTrace(4, 1500, [0, 5, 0, 0, 1000, 3, 0]);
    expect(brokenRules(textOf(trace))).toEqual([]);
    expect(withoutStates(await readBack(trace))).toEqual(profileByName(trace));
  });

  it("has Extrae's states, calls and message times", () => {
    const trace = ringTrace(2, 1, [10]);
    const first = (kind: number) => linesOf(trace, kind).filter((line) => line.startsWith(`${kind}:0:1:1:1:`));
    expect(first(1).map((line) => line.slice(10))).toEqual(
      '0:20:1 20:30:11 30:40:1 40:50:4 50:60:1 60:80:8 80:90:1 90:100:13 100:120:1'.split(' '),
    );
    expect(first(2)).toContain('2:0:1:1:1:40:50000001:1:70000001:1:80000001:1');
    expect(first(2)).toContain('2:0:1:1:1:90:50000002:7:50100001:8:50100002:1:50100003:1:50100004:1');
    expect(first(3)).toEqual(['3:0:1:1:1:40:50:0:1:2:1:30:70:0:0']);
  });

  it('keeps counters, callers, collectives and events', async () => {
    const trace = ringTrace(2, 3, [10]);
    const back = await readBack(trace);
    const { counters, collectives, events } = back.batches[1];
    expect(counters.map(({ counter, value }) => [back.counters[counter].role, ...value])).toEqual([
      ['instructions', 1000, 1001, 1002],
      ['cycles', 0, 5000, 5000],
      [undefined, 0, 0.25, 0.5],
    ]);
    expect(back.sites).toEqual(trace.sites);
    expect({ ...collectives, span: [] }).toEqual({ ...trace.batches[1].collectives, span: [] });
    expect([...events[0].fields[0]]).toEqual([0, -1, -2]);
    expect([...events[1].fields[1]].map((text) => back.texts[text])).toEqual(['note 0', 'note 1', undefined]);
  });

  it('keeps calls that Paraver would end too early', async () => {
    const trace = makeTrace(1, ({ call, lane, region }) => {
      call(0, 'MPI_Sendrecv', 0, 30, () => call(0, 'MPI_Send', 10, 20));
      call(0, 'caller', 40, 60, () => lane(0).enter(50, region('outlives')));
      lane(0).leave(90, region('outlives'));
    });
    expect(brokenRules(textOf(trace))).toEqual([]);
    expect(withoutStates(await readBack(trace))).toEqual(profileByName(trace));
  });

  it('keeps threads, nodes, other applications and 64-bit values', async () => {
    const prv = `#Paraver (x):9_ns:2(2,2):2:2(2:2,1:1):1(1:1)
2:0:1:1:2:0:50000001:1:7:18446744073709551615:40000050:18446744073709551613
2:0:2:1:1:3:8:5
2:0:1:1:2:9:50000001:0`;
    const trace = await readTrace({ 'a.prv': prv });
    const back = await readBack(trace);
    expect(brokenRules(textOf(trace))).toEqual([]);
    const shape = ({ lanes }: Trace) => lanes.map(({ name, kind, rank, parent }) => [name, kind, rank, parent]);
    expect(shape(back)).toEqual(shape(trace));
    expect(withoutStates(back)).toEqual(profileByName(trace));
    expect(back.texts).toEqual(['18446744073709551613']);
  });

  it('keeps each name on its line', async () => {
    const trace = makeTrace(2, ({ call }) => call(0, 'a\nEVENT_TYPE\r\n0 1 b', 0, 10));
    trace.lanes[0].name = 'LEVEL NODE SIZE 1';
    trace.lanes[1].name = '\n';
    const back = await readBack(trace);
    expect(back.lanes.map(({ name }) => name)).toEqual(['_LEVEL NODE SIZE 1', '?']);
    expect(Object.keys(withoutStates(back))).toEqual(['Calls: a EVENT_TYPE  0 1 b']);
  });

  it('has a record and a thread even if the trace has none', () => {
    expect(brokenRules(textOf(makeTrace(0, () => {}, { communicators: [] })))).toEqual([]);
  });

  it('keeps a send whose receive the trace lacks', () => {
    const trace = makeTrace(2, ({ call, lane }) => call(0, 'MPI_Send', 0, 9, () => lane(0).send(2, 1, NONE, 5, 64, 1)));
    expect(linesOf(trace, 3)).toEqual(['3:0:1:1:1:2:9:0:1:2:1:9:9:64:5']);
  });
});
