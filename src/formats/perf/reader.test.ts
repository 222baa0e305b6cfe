import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listEventLines } from '../../testing/eventLines';
import { fixturePath } from '../../testing/fixtures';
import { listFaults, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';

const TEXT = readFileSync(fixturePath('perf/script.txt'), 'utf8');
const open = (text, options = {}) => readTrace({ 'perf.txt': text }, options);
const AT = 'std::map<int, int>::at(int const&) const';

test('samples and tracepoints, with and without stacks and CPUs', async () => {
  const trace = await open(TEXT);
  expect(trace).toMatchObject({
    format: 'perf',
    creator: 'perf 6.1',
    originNs: 900_001_000_000n,
    cpuCount: 1,
    diagnostics: [],
  });
  expect(listEventLines(trace)).toEqual([
    `0 cycles:ppp period=250000 stack="clear_page\\n${AT}\\nmain"`,
    `1000000 cycles:ppp period=250000 stack="${AT}\\nmain"`,
    '1100000 raw_syscalls:sys_enter id=0 args="3, 7ffc1000, 40, 0, 0, 0"',
    '1200000 sched:sched_switch prev_comm="Web Worker 2" prev_pid=71 prev_prio=120 prev_state="S" next_comm="swapper/1" next_pid=0 next_prio=120 stack="__schedule\\nread"',
    '1700000 sched:sched_switch prev_comm="swapper/1" prev_pid=0 prev_prio=120 prev_state="R" next_comm="Web Worker 2" next_pid=71 next_prio=120',
    '1800000 raw_syscalls:sys_exit id=0 ret=64',
    '2000000 page-faults:u period=1 stack="main"',
  ]);
  expect(trace.eventClasses.filter(({ isSample }) => isSample).map(({ name }) => name)).toEqual([
    'cycles:ppp',
    'page-faults:u',
  ]);
  expect(listSpans(trace, 't71', 'Samples').map((span) => span.replace(/-\d+$/, ''))).toEqual([
    'main 0',
    `.${AT} 0`,
    '..clear_page 0',
  ]);
  const worker = trace.lanes.find(({ key }) => key === 't71');
  expect([worker?.name, trace.lanes[worker?.parent ?? 0].name]).toEqual(['Web Worker 2 71', 'app 70']);
});

test.each([
  ['x86_64', 'read'],
  ['aarch64', 'io_setup'],
  ['mips', 'syscall 0'],
])('on %s, call 0 is %s', async (architecture, name) => {
  const trace = await open(TEXT.replace('x86_64', architecture));
  expect(listSpans(trace, 't71', 'System calls')).toEqual([`${name} 1100000-1800000`]);
});

test('only samples keep a field when fields are not wanted', async () => {
  const lines = listEventLines(await open(TEXT, { eventDetail: 'times' }));
  expect(lines.slice(-3)).toEqual([
    '1700000 sched:sched_switch',
    '1800000 raw_syscalls:sys_exit',
    '2000000 page-faults:u stack="main"',
  ]);
  expect(listEventLines(await open(TEXT, { eventDetail: 'none' }))).toEqual([]);
});

test.each([
  ['no blank lines', TEXT.replaceAll('\n\n', '\n')],
  ['spaces for tabs', TEXT.replaceAll('\t', '    ')],
  ['no indentation', TEXT.replace(/^\s+/gm, '')],
  ['source lines', TEXT.replace(/^\t.*\n/gm, '$&  main.c:12\n')],
  ['no objects', TEXT.replace(/ \((\/|\[).*\)$/gm, '')],
  ['the mode', TEXT.replaceAll('[001] ', '[001] K    ')],
  ['a long header', TEXT.replace('# arch', `${'# event : name = cycles\n'.repeat(200)}# arch`)],
  [
    'side records',
    TEXT.replace('#\n', '#\nperf 0 0.000000: PERF_RECORD_COMM: perf:70/70\nPERF_RECORD_FINISHED_ROUND\n'),
  ],
])('reads the same with %s', async (_, text) => {
  const trace = await open(text);
  expect(trace.diagnostics).toEqual([]);
  expect(listEventLines(trace)).toEqual(listEventLines(await open(TEXT)));
});

test.each([
  ['a 1 2.5: \n\t10 f (x)', '0 sample stack="f"'],
  ['a 1 2.500000:     250000  ffffffff81000000 f', '0 sample period=250000 stack="f"'],
  ['a 1 2.500000:            401000 f (x)', '0 sample stack="f"'],
  ['a 1 [003] 2.5: cpu/event=0x3c/u: \n\t401000 (x)', '0 cpu/event=0x3c/u stack="0x401000"'],
  [':-1 -1 [003] 2.5: cycles: ', '0 cycles stack="[unknown]"'],
  ['2.5: probe_app:run: (401000) n=1', '0 probe_app:run message="(401000) n=1"'],
])('columns: %j', async (text, line) => expect(listEventLines(await open(text))).toEqual([line]));

test('records without times keep their order', async () => {
  const text = ['a', 'b', 'c'].map((name) => `job 2 17       1000 cycles: \n\t10 ${name} (x)\n\n`).join('');
  const trace = await open(text, { partBytes: 1 });
  expect(listEventLines(trace)).toEqual(
    ['a', 'b', 'c'].map((name, i) => `${i * 1e6} cycles period=1000 stack="${name}"`),
  );
  expect(trace.lanes.at(-1)?.name).toBe('job 2 17');
  expect(listFaults(trace)).toEqual({ 'no-times': 1 });
  expect(trace.timeAxis).toBe('logical');
});

test('lost records', async () => {
  const trace = await open(`${TEXT}app 70/70 [001] 900.002900: PERF_RECORD_LOST lost 12\n`);
  expect(trace.losses).toMatchObject([{ startNs: 1800000, endNs: 1900000, events: 12 }]);
  expect(listFaults(trace)).toEqual({ 'dropped-events': 1 });
  expect(listEventLines(trace)).toHaveLength(7);
});

test('the frames under a damaged line go to no other sample', async () => {
  const trace = await open(TEXT.replace('900.002000:', '900.002000'));
  expect(listEventLines(trace)[0]).toBe(listEventLines(await open(TEXT))[0]);
  expect(trace.diagnostics).toMatchObject([{ code: 'bad-line', count: 3, first: { line: 13 } }]);
});

test.each([
  ['# captured on: today\ra 1 2.5: cycles:\r', /CR alone/],
  ['PERFILE2h\0\0\0', /perf script/],
  ["# Samples: 4K of event 'cycles'\n  9.1%  app  [.] main\n", /has no records/],
  ['12.5: started\n13.5: stopped\n', /not a trace/],
])('%j gets a message', (content, message) => expect(open(content)).rejects.toThrow(message));
