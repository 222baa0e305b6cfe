import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listEventLines } from '../../testing/eventLines';
import { fixturePath } from '../../testing/fixtures';
import { laneByKey, listCounters, listFaults, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';

const TEXT = readFileSync(fixturePath('ftrace/trace.txt'), 'utf8');
const open = (text, options = {}) => readTrace({ 'trace.txt': text }, options);
/** Events of thread 7 on CPU 0, a microsecond apart. */
const lines = (...bodies) =>
  bodies.map((body, i) => `app-7 [000] .... 1.${String(i).padStart(6, '0')}: ${body}\n`).join('');
const events = async (...bodies) =>
  listEventLines(await open(lines(...bodies))).map((line) => line.replace(/^\d+ /, ''));

describe('a small trace', () => {
  test('gives CPUs, threads by process, calls, interrupts and requests', async () => {
    const trace = await open(TEXT);
    expect(trace).toMatchObject({ format: 'ftrace', originNs: 500_000_000_000n, durationNs: 32000, cpuCount: 2 });
    expect(trace.diagnostics).toEqual([]);
    const worker = trace.lanes.find(({ key }) => key === 't41');
    expect([worker?.name, trace.lanes[worker?.parent ?? 0].name]).toEqual(['Disk Pool-2 41', 'store 40']);
    expect(listSpans(trace, 't41', 'System calls')).toEqual(['read 3000-27000']);
    expect(listSpans(trace, 't41', 'Functions')).toEqual(['load page 2000-28000']);
    expect(listSpans(trace, 'cpu0', 'Hard interrupts')).toEqual(['IRQ 30 ahci[0000:01:00.0] 20000-21000']);
    expect(listSpans(trace, 'cpu0', 'Soft interrupts')[0]).toMatch(/ 22000-25000$/);
    const disk = trace.lanes.find(({ kind }) => kind === 'device');
    expect(disk?.id).toBe((8 << 20) | 16);
    expect(listSpans(trace, disk?.key)[0]).toMatch(/ 4000-23000$/);
    expect(Object.values(listCounters(trace, 't41'))).toEqual(['4096@27000']);
    expect(listCounters(trace, 't40')).toEqual({ 'queue depth': '3@6000' });
  });

  test('keeps typed fields, and where each event is', async () => {
    const trace = await open(TEXT);
    expect(listEventLines(trace)).toEqual(
      expect.arrayContaining([
        '3000 sys_enter_read fd=26 buf=140720613906040 count=4096',
        '4000 block_rq_issue major=8 minor=16 rwbs="RA" sector=2048 nr_sector=8 comm="Disk Pool-2"',
        '8000 sys_exit_write ret=-11',
        '22000 softirq_entry vec=4 action="BLOCK"',
        '29000 sched_stat_runtime comm="store" pid=40 runtime=28000 vruntime=91000',
        '30000 store_flush message="wrote two pages\\n and dropped one"',
      ]),
    );
    const series = trace.batches.flatMap((batch) => batch.events);
    const exit = series.find(({ eventClass }) => trace.eventClasses[eventClass].name === 'sched_process_exit');
    expect(TEXT.slice(exit?.fields[0][0])).toMatch(/^ +Disk Pool-2-41 .* sched_process_exit/);
    expect(exit?.fields[1][0]).toBe(41);
  });

  test('has the same spans with less of its events', async () => {
    const [all, times, none] = await Promise.all(
      ['fields', 'times', 'none'].map((eventDetail) => open(TEXT, { eventDetail })),
    );
    expect(times.eventClasses.flatMap(({ fields }) => fields)).toEqual([]);
    expect([listEventLines(times).length, listEventLines(none).length]).toEqual([22, 0]);
    for (const { batches } of [times, none])
      expect(batches.map(({ spans }) => spans)).toEqual(all.batches.map(({ spans }) => spans));
  });

  test.each([
    ["atrace's greeting", `capturing trace... done\nTRACE:\n${TEXT}`],
    ['many idle CPUs', `${'CPU 9 is empty\n'.repeat(200)}cpus=202\n${TEXT}`],
    ['nanoseconds', TEXT.replace(/(500\.\d{6}):/g, '$1000:')],
    ['no flags and no TGID', TEXT.replace(/\([ \d-]+\) (\[\d+\]) \S+/g, '$1')],
    ['the latency layout', TEXT.replace(/\([ \d-]+\) \[00(\d)\] (\S+) +500\.0*(\d+):/g, '$1$2 $3us+:')],
    ["trace-cmd's latency layout", TEXT.replace(/\([ \d-]+\) \[00(\d)\] /g, '$1')],
  ])('reads the same with %s', async (_, text) => {
    const trace = await open(text);
    expect(trace.diagnostics).toEqual([]);
    expect(listEventLines(trace)).toEqual(listEventLines(await open(TEXT)));
  });
});

describe('tracepoints', () => {
  test.each([
    ['prev_comm=a:1 [b] prev_pid=7 prev_prio=120 prev_state=R+ ==> next_comm=12 next_pid=8 next_prio=-1', 'preempted'],
    ['a:1 [b]:7 [120] D|K ==> 12:8 [-1]', 'blocked'],
    ['prev_comm=a:1 [b] prev_pid=7 prev_prio=120 prev_state=256 next_comm=12 next_pid=8 next_prio=-1', 'preempted'],
    ['prev_comm=a:1 [b] prev_pid=7 prev_prio=120 prev_state=1026 next_comm=12 next_pid=8 next_prio=-1', 'blocked'],
    ['a:1 [b]:7 [120] Z ==> 12:8 [-1]', 'exited'],
  ])('sched_switch: %s', async (text, state) => {
    const trace = await open(lines(`sched_switch: ${text}`, 'tick: 1').replaceAll('app-', '<...>-'));
    const threads = ['t7', 't8'].map((key) => trace.lanes[laneByKey(trace, key)]);
    expect(threads.map(({ name }) => name)).toEqual(['a:1 [b] 7', '12 8']);
    const { spans } = trace.batches[trace.lanes.indexOf(threads[0])];
    expect(trace.names[spans.name.at(-1) ?? -1].state).toBe(state);
  });

  test('other spellings', async () => {
    expect(
      await events(
        'sched_wakeup: kworker/0:1:9 [120] success=1 CPU:002',
        'sys_enter_read: fd: 0x00000003, buf: 0xffff888000001000',
        'sys_exit_read: 0x24',
        'sys_exit(error_code: 0)',
        'sys_getpid()',
        'kfree: call_site=f+0x1/0x2 ptr=0000000012345678 big=18446744073709551615 load=-1.5 tid=3',
        'schedule <-worker_thread',
        'just some words',
      ),
    ).toEqual([
      'sched_wakeup comm="kworker/0:1" pid=9 prio=120 target_cpu=2',
      'sys_enter_read fd=3 buf=-131391639515136',
      'sys_exit_read ret=36',
      'sys_enter_exit error_code=0',
      'sys_enter_getpid',
      'kfree call_site="f+0x1/0x2" ptr="0000000012345678" big="18446744073709551615" load=-1.5 tid_=3',
      'function function="schedule" parent="worker_thread"',
      'text message="just some words"',
    ]);
  });

  test('calls by number count only if there are none by name', async () => {
    const [enter, exit] = ['sys_enter: NR 63 (3, 0, 0, 0, 0, 0)', 'sys_exit: NR 63 = 5'];
    expect(listSpans(await open(lines(enter, exit)), 't7', 'System calls')).toEqual(['syscall 63 0-1000']);
    const both = await open(lines(enter, 'sys_read(fd: 3)', exit, 'sys_read -> 0x5'));
    expect(listSpans(both, 't7', 'System calls')).toEqual(['read 1000-3000']);
  });

  test("a 32-bit kernel's error moves no bytes", async () => {
    expect(listCounters(await open(lines('sys_read(fd: 3)', 'sys_read -> 0xfffffff5')), 't7')).toEqual({});
  });

  test('keys that never repeat make few classes', async () => {
    const text = lines(...Array.from({ length: 3000 }, (_, i) => `chatty: key${i}=1`));
    expect((await open(text, { partBytes: 2000 })).eventClasses).toHaveLength(1);
    const late = await open(lines(...new Array(9000).fill('tick: quiet=1')) + text);
    expect(late.eventClasses.length).toBeLessThan(200);
    expect(listEventLines(late)).toHaveLength(12000);
  });
});

describe('slices', () => {
  const marks = (...texts) => open(lines(...texts.map((text) => `tracing_mark_write: ${text}`)));

  test('nest, and an end with nothing open is ignored', async () => {
    const trace = await marks('E', 'B|5|outer', 'B|5|in|ner', 'I|5|now', 'End of it', 'E|5|in', 'E');
    expect(listSpans(trace, 't7', 'Functions')).toEqual(['outer 1000-6000', '.in|ner 2000-5000']);
    expect(trace.lanes[trace.lanes.find(({ id }) => id === 7)?.parent ?? 0].id).toBe(5);
    expect(trace.diagnostics).toEqual([]);
  });

  test('async ones are matched by name and cookie, on their process', async () => {
    const trace = await marks(
      'S|5|get|1',
      'S|5|get|2',
      'F|5|get|1',
      'G|5|net|dns|1',
      'F|5|get|2',
      'H|5|net|1',
      'F|5|get|9',
    );
    const spans = listSpans(trace, 't5', 'Async slices').map((span) => span.replace(/^\.+/, ''));
    expect(spans.sort()).toEqual(['dns 3000-5000', 'get 0-2000', 'get 1000-4000']);
  });

  test('counters, also through trace-cmd', async () => {
    const trace = await open(lines('print: tracing_mark_write: C|5|a|b|-2.5', 'tracing_mark_write: C|5|heap|7|v8'));
    expect(listCounters(trace, 't5')).toEqual({ 'a|b': '-2.5@0', heap: '7@1000' });
  });

  test("trace-cmd's function graph", async () => {
    const graph = lines(
      'funcgraph_entry:       |  outer() {',
      'funcgraph_entry:  1.700 us |    leaf();',
      'funcgraph_entry:       |    inner(a=1) {',
      'funcgraph_exit: + 11.0 us |    }',
      'funcgraph_exit: + 12.0 us |  }',
    );
    expect(listSpans(await open(graph), 't7', 'Functions')).toEqual([
      'outer 0-4000',
      '.leaf 1000-2000',
      '.inner 2000-3000',
    ]);
    const raw = lines(
      'funcgraph_entry: func=0xffffffff81000040 depth=0',
      'funcgraph_exit: func=0xffffffff81000040 depth=0',
    );
    const named = await readTrace({ raw, kallsyms: 'ffffffff81000000 T _text\nffffffff81000040 t vfs_read\n' });
    expect(listSpans(named, 't7', 'Functions')).toEqual(['vfs_read 0-1000']);
  });
});

describe('what is missing or damaged', () => {
  test('lost and overwritten events', async () => {
    const text = [
      '# entries-in-buffer/entries-written: 3/103   #P:2',
      'a-1 [000] 1.000000: x: 1',
      '##### CPU 1 buffer started ####',
      'a-2 [001] 1.000010: x: 1',
      'CPU:1 [LOST 31 EVENTS]',
      'a-2 [001] 1.000020: x: 1',
      'CPU:1 [7 EVENTS DROPPED]',
      'a-2 [001] 1.000030: x: 1',
    ].join('\n');
    const trace = await open(text, { partBytes: 1 });
    expect(
      trace.losses?.map((loss) => `${trace.lanes[loss.lane].key} ${loss.startNs}-${loss.endNs} ${loss.events}`),
    ).toEqual(['cpu0 0-0 100', 'cpu1 0-10000 0', 'cpu1 10000-20000 31', 'cpu1 20000-30000 7']);
    expect(listFaults(trace)).toEqual({ 'overwritten-events': 100, 'dropped-events': 2, 'unended-line': 1 });
  });

  test('lines that cannot be read are counted and placed', async () => {
    const text = TEXT.replace('500.000021:', '500.0x0021:')
      .replace('500.000029', '99999999.000029')
      .replace('pid=41 prio', 'pid=4x prio');
    const { diagnostics } = await open(text, { partBytes: 300 });
    expect(diagnostics.map(({ code, first }) => `${code} ${first.line}`)).toEqual([
      'bad-line 17',
      'bad-fields 20',
      'far-time 25',
    ]);
  });

  test('a thread id that the end of the file may have cut is not trusted', async () => {
    const trace = await open(TEXT.slice(0, TEXT.lastIndexOf('next_pid=41') + 10));
    expect(listFaults(trace)).toEqual({ 'bad-fields': 1, 'unended-line': 1 });
    expect(trace.lanes.map(({ id }) => id)).not.toContain(4);
  });

  test('a last line without its end is read, with a warning', async () => {
    const trace = await open(TEXT.trimEnd());
    expect(trace.diagnostics).toMatchObject([{ code: 'unended-line', first: { line: TEXT.split('\n').length - 1 } }]);
    expect(listEventLines(trace)).toEqual(listEventLines(await open(TEXT)));
  });

  test('a clock that counts', async () => {
    const trace = await open('a-1 [000] .... 9007199254740993001: x: 1\na-1 [000] .... 9007199254740993004: x: 1\n');
    expect(trace).toMatchObject({ originNs: 9007199254740993001n, durationNs: 3, timeAxis: 'logical' });
    expect(listFaults(trace)).toEqual({ 'counter-clock': 1 });
  });

  test.each([
    ['\x17\x08\x44tracing6\0', /trace-cmd report/],
    ['# tracer: function_graph\n 0)   0.5 us  |  f();\n', /function_graph/],
    ['# tracer: nop\ra-1 [000] 1.0: x: 1\r', /CR alone/],
    ['<!DOCTYPE html><title>Android System Trace</title>', /none of its trace-data/],
    ['0000000000401000 T main\n', /lists symbols/],
    ['Release 1-2 [3] is out: see the notes\n', /not a trace/],
  ])('%j gets a message', (content, message) => expect(open(content)).rejects.toThrow(message));

  test('an empty buffer', async () => {
    expect(listFaults(await open('# tracer: nop\n#\n'))).toEqual({ 'no-records': 1 });
  });
});

describe('a systrace page', () => {
  const element = (text) => `  <script class="trace-data" type="application/text">\n${text}  </script>\n`;

  test('gives the events of all its elements, and lines count from its top', async () => {
    const middle = TEXT.indexOf('\n', TEXT.length / 2) + 1;
    const page = [
      '<!DOCTYPE html>\n<script>throw 1 < 2;</script>\n',
      element('{"traceEvents": []}'),
      element(TEXT.slice(0, middle)),
      element(`${TEXT.slice(middle)}noise\n`),
    ].join('');
    const trace = await open(page, { partBytes: 400 });
    expect(listEventLines(trace)).toEqual(listEventLines(await open(TEXT)));
    expect(trace.diagnostics.map(({ first }) => first.line)).toEqual([page.split('\n').indexOf('noise') + 1]);
  });

  test('may hold them as a string in a script', async () => {
    const text = lines('x: a=1', 'x: a=2').replaceAll('\n', '\\n\\\n');
    const trace = await open(`<html>\n<script>\n  var linuxPerfData = "\\\n${text}\\n";\n  </script>\n`);
    expect(listEventLines(trace)).toEqual(['0 x a=1', '1000 x a=2']);
    expect(trace.diagnostics).toEqual([]);
  });
});

test('async slices that overlap in a chain take two rows', async () => {
  const mark = (phase, cookie) => `tracing_mark_write: ${phase}|7|frame|${cookie}`;
  const chain = Array.from({ length: 50 }, (_, i) => [mark('S', i + 1), mark('F', i)]).flat();
  const trace = await open(lines(mark('S', 0), ...chain, mark('F', 50)));
  const { rows, spans } = trace.batches[trace.lanes.findIndex(({ key }) => key === 't7')];
  expect(rows.map(({ first, end }) => end - first)).toEqual([26, 25]);
  expect(new Set(spans.startNs.map((ns, span) => spans.endNs[span] - ns))).toEqual(new Set([2000, 3000]));
});

test('a forked thread has no history before its fork', async () => {
  const fork = 'sched_process_fork: comm=app pid=7 child_comm=app child_pid=8';
  const trace = await open(lines('x: 1', fork, 'sched_switch: app:7 [120] R ==> app:8 [120]'));
  expect(trace.lanes.find(({ key }) => key === 't8')?.firstNs).toBe(1000);
});

test('a file of spufs events opens as the SPEs’ run', async () => {
  const probe = (name) => `spufs_context: spu_${name}_context__enter (ctxthread = 8, spu = 4)`;
  expect((await open(lines(probe('bind'), probe('unbind')))).format).toBe('cell-pdt');
});

test.each([
  ['d..3', 'Blocked on a thread'],
  ['d.h3', 'Blocked on an interrupt'],
  ['dNs2', 'Blocked on an interrupt'],
])('a wake-up with the flags %s ends a state %s', async (flags, state) => {
  const text = `${lines('sched_switch: b:8 [120] S ==> app:7 [120]')}app-7 [000] ${flags} 1.000005: sched_wakeup: comm=b pid=8\n`;
  expect(listSpans(await open(text), 't8', 'Thread state')[0]).toContain(state);
});
