import { describe, expect, it } from 'vitest';
import { MAILBOX, type Trace } from '../../model/trace';
import { HEADERS, inOneRun, readListing, typedListing } from '../../testing/cell/listing';
import { laneByKey, listFaults, listMessageCalls, listMessages, listSpans } from '../../testing/listings';
import { readTrace } from '../../testing/openHere';

const read = (lines: string[], headers?: string) => readListing(typedListing(lines, headers));
const listRuns = ({ cell, lanes }: Trace) =>
  cell?.runs.map((run) => `${lanes[run.lane].key}#${run.run} ${lanes[run.speLane]?.key} ${run.startNs}-${run.endNs}`);

function fieldsOf(trace: Trace, key: string, name: string) {
  const series = trace.batches[laneByKey(trace, key)].events;
  const { eventClass, fields } = series.filter(({ eventClass }) => trace.eventClasses[eventClass].name === name)[0];
  const values = trace.eventClasses[eventClass].fields.map(({ name, type }, i) => {
    return [name, type === 'text' ? trace.texts[fields[i][0]] : fields[i][0]];
  });
  return Object.fromEntries(values);
}

describe('lanes and spans', () => {
  it('puts threads, contexts and SPEs in groups, and repeats a context on its SPE', async () => {
    const trace = await read(inOneRun(['spe:1 300 50 mutex_lock lock=0x80 miss=1']), '#spes 2\n#origin simulated\n');
    expect(trace.lanes.map(({ key, repeats }) => (repeats ? `(${key})` : key)).join(' ')).toBe(
      'ppe ppe7 kernel contexts ctx1 (spes) (spe0) (spe1)',
    );
    expect(listSpans(trace, 'ctx1')).toEqual(['SPE compute 0-1000', 'mutex_lock 250-300']);
    expect(listSpans(trace, 'spe0')).toEqual(['SPE compute 0-1000', 'mutex_lock 250-300', 'Context 1 0-1000']);
    expect(fieldsOf(trace, 'ctx1', 'mutex_lock')).toMatchObject({ lock: 128, miss: 1, durationNs: 50 });
    expect(trace.creator).toMatch(/simulator/);
    expect(trace.diagnostics).toEqual([]);
  });

  it('shows each tag as pending from its first command to its wait, or to the last record', async () => {
    const trace = await read(
      inOneRun([
        'spe:1 10 - mfc_put ea=0 ls=0 size=128 tag=31',
        'spe:1 20 - mfc_getf ea=0 ls=0 size=128 tag=31',
        'spe:1 30 - mfc_get ea=0 ls=0 size=128 tag=2',
        'spe:1 90 40 mfc_read_tag_status_all mask=0x80000001',
        'spe:1 200 - spe_end',
      ]),
    );
    expect(listSpans(trace, 'ctx1', 'DMA tag 31')).toEqual(['get and put pending 10-90']);
    expect(listSpans(trace, 'spe0', 'DMA tag 2')).toEqual(['get pending 30-200']);
    expect(trace.tracks.filter(({ shown }) => shown).map(({ name }) => name)).toEqual([
      'Context',
      'DMA tag 2',
      'DMA tag 31',
    ]);
  });

  it('nests unknown intervals, also around one that starts with them', async () => {
    const trace = await read(
      inOneRun(['spe:1 60 50 dacs_wait wid=1', 'spe:1 90 80 alf_Task_Run id=4', 'spe:1 95 - _ALF_EXIT']),
    );
    expect(listSpans(trace, 'ctx1', 'Calls')).toEqual(['alf_Task_Run 10-90', '.dacs_wait 10-60']);
    expect(trace.eventClasses.map(({ name }) => name)).toContain('_ALF_EXIT');
    expect(trace.diagnostics).toEqual([]);
  });

  it('keeps 64-bit values and stamps exactly', async () => {
    const trace = await readListing(
      `${HEADERS}ppe:1 fffffffeffffffff - user_event a=0xFFFFFFFFFFFFFF81 b=9007199254740993 c=-4\nppe:1 ffffffff00000002 - trace_end\n`,
    );
    expect(fieldsOf(trace, 'ppe1', 'user_event')).toMatchObject({
      a: '0xffffffffffffff81',
      b: '9007199254740993',
      c: -4,
    });
    expect([trace.originNs, trace.durationNs]).toEqual([0xfffffffeffffffffn, 3]);
  });
});

describe('mailboxes and signals', () => {
  it('pairs the n-th write with the n-th read, whichever thread makes it and whichever is recorded first', async () => {
    const trace = await read(
      inOneRun([
        'ppe:7 10 5 spe_in_mbox_write ctx=1 value=1',
        'ppe:8 20 5 spe_in_mbox_write ctx=1 value=2',
        'spe:1 30 25 spu_read_in_mbox value=1',
        'spe:1 40 1 spu_read_in_mbox value=2',
        'ppe:7 70 50 spe_out_mbox_read ctx=1 value=3',
        'spe:1 71 9 spu_write_out_mbox value=3',
        'spe:1 80 1 spu_write_out_intr_mbox value=4',
      ]),
    );
    expect(listMessages(trace)).toEqual([
      'ppe7@10 > ctx1@30 4B',
      'ppe7@10 > spe0@30 4B',
      'ppe8@20 > ctx1@40 4B',
      'ppe8@20 > spe0@40 4B',
      'ctx1@71 > ppe7@70 4B',
      'spe0@71 > ppe7@70 4B',
    ]);
    expect(listMessageCalls(trace)[0]).toBe('spe_in_mbox_write@5 spu_read_in_mbox@5 spu_read_in_mbox@5');
    expect(trace.batches.flatMap(({ sent }) => [...sent.kind])).toEqual(new Array(6).fill(MAILBOX));
    expect(listFaults(trace)).toEqual({ 'unpaired-mailbox-word': 1 });
  });

  it('draws signals as waits, with no arrows', async () => {
    const trace = await read(
      inOneRun([
        'ppe:7 10 2 spe_signal_write ctx=1 reg=1 value=1',
        'ppe:7 20 2 spe_signal_write ctx=1 reg=1 value=2',
        'spe:1 30 25 spu_read_signal1 value=3',
      ]),
    );
    expect(listSpans(trace, 'ctx1', 'Calls')).toEqual(['spu_read_signal1 5-30']);
    expect([listMessages(trace), trace.diagnostics]).toEqual([[], []]);
  });
});

describe('runs', () => {
  it('bounds a run by the records around its own, across a wrap', async () => {
    const trace = await read([
      'kernel 0 - switch_in ctx=1 spe=0',
      'spe:1 50 - spe_start',
      'ppe:7 140 - user_event',
      'spe:1 150 - spe_end',
      'kernel 175 - switch_out ctx=1 spe=0',
    ]);
    expect(trace.cell?.runs).toMatchObject([{ loTicks: 40, hiTicks: 75, wraps: 1 }]);
    expect(trace.batches[laneByKey(trace, 'ctx1')].events.map(({ timeNs }) => timeNs[0])).toEqual([57, 157]);
  });

  it('clips an interval to its run, and a pending command to each SPE', async () => {
    const trace = await read([
      ...inOneRun(['spe:1 80 - mfc_get ea=0 ls=0 size=128 tag=0'], 100),
      'kernel 200 - switch_in ctx=1 spe=1',
      'ppe:7 250 - user_event',
      'spe:1 250 160 mfc_read_tag_status_all mask=1',
      'ppe:7 250 - user_event',
      'kernel 300 - switch_out ctx=1 spe=1',
    ]);
    expect(listSpans(trace, 'ctx1')).toEqual([
      'SPE compute 0-100',
      'Switched out 100-200',
      'SPE compute 200-300',
      'mfc_read_tag_status_all 200-250',
      'get pending 80-250',
    ]);
    expect(['spe0', 'spe1'].flatMap((key) => listSpans(trace, key, 'DMA tag 0'))).toEqual([
      'get pending 80-100',
      'get pending 200-250',
    ]);
  });

  it('gives a run without records no bounds', async () => {
    const trace = await read(['kernel 0 - switch_in ctx=1 spe=0', 'kernel 9 - switch_out ctx=1 spe=0']);
    expect(trace.cell?.runs).toEqual([{ lane: 3, speLane: 5, run: 0, startNs: 0, endNs: 9, wraps: 0 }]);
  });

  it('ends a run without a switch_out where its SPE, its program or the trace moves on', async () => {
    const trace = await read([
      'kernel 0 - switch_in ctx=1 spe=0',
      'kernel 10 - switch_in ctx=2 spe=0',
      'kernel 20 - switch_in ctx=3 spe=1',
      'spe:3 20 - spe_end',
      'ppe:7 20 - user_event',
      'ppe:7 90 - trace_end',
    ]);
    expect(listRuns(trace)).toEqual(['ctx1#0 spe0 0-10', 'ctx2#0 spe0 10-90', 'ctx3#0 spe1 20-20']);
    expect(listFaults(trace)).toEqual({ 'no-switch-out': 3 });
  });

  it('starts a new run at a record with no switch_in, and learns its SPE from the switch_out', async () => {
    const trace = await read([
      ...inOneRun([], 100),
      'ppe:7 200 - user_event',
      'spe:1 77777 - user_event',
      'ppe:7 200 - user_event',
      'kernel 300 - switch_out ctx=1 spe=3',
      'kernel 400 - switch_out ctx=2 spe=0',
      'spe:5 1 - user_event',
    ]);
    expect(listRuns(trace)).toEqual(['ctx1#0 spe0 0-100', 'ctx1#1 spe3 200-300', 'ctx5#0 undefined 400-400']);
    expect(trace.cell?.runs[2]).not.toHaveProperty('hiTicks');
    expect(listFaults(trace)).toEqual({ 'no-switch-in': 2, 'lone-switch-out': 1, 'no-switch-out': 1 });
  });

  it('warns of a silence that the decrementer cannot show, and of lines out of order', async () => {
    expect(listFaults(await read(inOneRun(['spe:1 50 - spe_end'], 2 ** 32 + 50)))).toEqual({ 'long-silence': 1 });
    expect(listFaults(await read(inOneRun(['spe:1 50 - spe_end'], 2 ** 32 + 49)))).toEqual({});
    expect(listFaults(await read(inOneRun(['spe:1 9000000 - spe_end'])))).toEqual({ 'large-slack': 1 });
  });
});

describe('files as people save them', () => {
  const listing = typedListing([...inOneRun(['spe:1 30 25 mutex_lock lock=0xab miss=0']), 'ppe:7 2000 - trace_end']);
  const gist = (trace: Trace) => [listSpans(trace, 'ctx1'), trace.cell, trace.diagnostics, trace.durationNs];

  it.each([
    [
      'blank lines, comments and tabs',
      `\n# by hand\n${listing.replaceAll(' ', ' \t').replaceAll('\n', ' \n\n# note\n')}`,
    ],
  ])('reads %s under any name', async (_, content) => {
    expect(gist(await readTrace({ 'notes.txt': content }))).toEqual(gist(await readListing(listing)));
  });

  it('drops a cut-off line and damaged ones, and says where', async () => {
    const damaged = [
      'ppe:7 zz - user_event',
      'spe:1 100000000 - user_event',
      'ppe:7 7d0 - user_event a=1x',
      'ppe:7 7d0 5',
    ];
    const trace = await readListing(`${listing}${damaged.join('\n')}\nppe:7 fff 1 dacs_get wid=1 size=16`);
    expect(listFaults(trace)).toEqual({ 'bad-line': 4, 'cut-line': 1 });
    expect(trace.diagnostics[0].message).toContain('run.cell, line 9, “ppe:7 zz - user_event”');
    expect(trace.durationNs).toBe(2000);
  });

  it('keeps a record that it cannot interpret', async () => {
    const trace = await read(inOneRun(['spe:1 5 - mfc_get size=16', 'spe:1 6 - mfc_get size=16 tag=32']));
    expect(listFaults(trace)).toEqual({ 'bad-fields': 2 });
    expect(fieldsOf(trace, 'ctx1', 'mfc_get')).toMatchObject({ size: 16 });
  });

  it.each([
    ['run.cell', listing.replace('listing 1', 'listing 2'), /Line 1 .* version 1/],
    ['run.cell', listing.replace('#timebase', '#base'), /no "#timebase HZ" line/],
    ['run.cell', listing.replace('1000000000', '79.8 MHz'), /whole number of Hz/],
    ['run.txt', listing.slice(HEADERS.length), /does not start with the line "#cell-listing 1"/],
    ['app.pex', '<?xml version="1.0"?>\n<pdt/>', /layout of PDT's records is not public.*listing/],
  ])('refuses %s with the cause (%#)', async (name, content, message) => {
    await expect(readTrace({ [name]: content })).rejects.toThrow(message);
  });
});
