import { describe, expect, test } from 'vitest';
import {
  listCollectives,
  listCounters,
  listFaults,
  listMessageCalls,
  listMessages,
  listSpans,
} from '../../testing/listings';
import { readTrace } from '../../testing/openHere';
import { PajeWriter } from '../../testing/paje';

const paje = new PajeWriter();
const line = paje.line.bind(paje);
const text = (lines, ranks = 2) => `${[...paje.smpiPreamble(ranks), ...lines.flat(9)].join('\n')}\n`;
const read = (lines, ranks = 2) => readTrace({ 'run.trace': text(lines, ranks) });
const push = (ns, rank, name) => line('PushState', ns, 'S', `p${rank}`, name);
const pop = (ns, rank) => line('PopState', ns, 'S', `p${rank}`);
const call = (rank, name, from, to, ...inside) => [push(from, rank, name), inside, pop(to, rank)];
const start = (ns, rank, key, bytes = 8) => line('StartLink', ns, 'L', '0', 'PTP', `p${rank}`, key, bytes);
const end = (ns, rank, key) => line('EndLink', ns, 'L', '0', 'PTP', `p${rank}`, key);
const PING = [
  call(0, 'PMPI_Send', 10, 10, start(10, 0, '1_2_-7_1')),
  call(1, 'PMPI_Recv', 5, 20, end(20, 1, '1_2_-7_1')),
];

test("SimGrid's half links for MPI_PROC_NULL are no messages, and no fault", async () => {
  const nowhere = [
    call(0, 'PMPI_Isend', 1, 2, start(1, 0, '1_-1_0_2')),
    call(0, 'PMPI_Wait', 3, 4, end(4, 0, '-666_1_0_3')),
  ];
  const trace = await read([nowhere, PING]);
  expect([listMessages(trace), listFaults(trace)]).toEqual([listMessages(await read(PING)), {}]);
});

describe('states', () => {
  test('a set ends all open states, and a reset or the end of the container does too', async () => {
    const trace = await read([
      [push(1, 0, 'a'), push(2, 0, 'b'), line('SetState', 3, 'S', 'p0', 'c'), push(4, 0, 'd')],
      [line('ResetState', 5, 'S', 'p0'), push(6, 0, 'e'), line('DestroyContainer', 8, 'MPI', 'p0'), call(1, 'f', 9, 9)],
    ]);
    expect(listSpans(trace)).toEqual(['a 1-3', 'c 3-5', 'e 6-8', '.b 2-3', '.d 4-5']);
    expect(trace.lanes.map(({ firstNs, lastNs }) => [firstNs, lastNs])).toEqual([
      [0, 8],
      [0, 9],
    ]);
    expect(trace.diagnostics).toEqual([]);
  });

  test('lines are sorted by time, and a value may be defined after its use', async () => {
    const trace = await read([
      call(0, 'late', 5, 6),
      call(0, 'v', 1, 2),
      line('DefineEntityValue', 'v', 'S', 'a name', '1 1 1'),
    ]);
    expect(listSpans(trace)).toEqual(['a name 1-2', 'late 5-6']);
  });

  test('a call has the place that SimGrid adds to it', async () => {
    const def =
      '%EventDef PajePushState 50,% Time date,% Type string,% Container string,% Value string,% Fname string,% Lnumber int,%EndEventDef';
    const trace = await read([def.split(','), '50 0 S p0 PMPI_Send "a b.c" 12', pop(1, 0)]);
    expect(trace.sites).toEqual([[{ file: 'a b.c', line: 12 }]]);
  });
});

test('containers keep their tree; ranks are numbered by name; what is inside ends with its container', async () => {
  const trace = await read(
    [
      [line('DefineContainerType', 'H', '0', 'HOST'), line('DefineContainerType', 'T', 'MPI', 'Thread')],
      [line('DefineStateType', 'TS', 'T', 'Work'), line('CreateContainer', 0, 'h', 'H', '0', 'node 1')],
      [line('CreateContainer', 0, 'x', 'MPI', 'h', 'rank-1'), line('CreateContainer', 0, 'y', 'MPI', 'h', 'rank-0')],
      [line('CreateContainer', 1, 't', 'T', 'x', 'helper'), line('SetState', 2, 'TS', 'helper', 'Idle')],
      [
        line('DestroyContainer', 4, 'MPI', 'x'),
        line('DestroyContainer', 9, 'H', 'h'),
        line('DestroyContainer', 9, '0', '0'),
      ],
    ],
    0,
  );
  expect(trace.lanes.map(({ name, kind, parent, rank }) => `${name} ${kind} ${parent} ${rank}`)).toEqual([
    'node 1 node -1 -1',
    'Rank 0 rank 0 0',
    'Rank 1 rank 0 1',
    'helper thread 2 1',
  ]);
  expect([listSpans(trace, 'c4'), trace.diagnostics]).toEqual([['Idle 2-4'], []]);
});

test('variables become counters, and events keep their values', async () => {
  const trace = await read([
    [line('DefineVariableType', 'V', 'MPI', 'load'), line('DefineEventType', 'E', 'MPI', 'Note')],
    [
      line('AddVariable', 1, 'V', 'p0', 2),
      line('SetVariable', 2, 'V', 'p0', '1e1'),
      line('SubVariable', 3, 'V', 'p0', 0.25),
    ],
    [line('DefineEntityValue', 'k', 'E', 'Checkpoint', '0 0 0'), line('NewEvent', 4, 'E', 'p0', 'k')],
    line('NewEvent', 5, 'E', 'p0', 'free text'),
  ]);
  expect(listCounters(trace)).toEqual({ load: '2@1 10@2 9.75@3' });
  expect([trace.eventClasses.map(({ name }) => name), trace.texts]).toEqual([['Checkpoint', 'Note'], ['free text']]);
});

describe('links', () => {
  test('are tied to their calls, even where calls take no time or end just before', async () => {
    const trace = await read([
      PING,
      [call(0, 'PMPI_Isend', 30, 30, start(30, 0, 'k')), call(0, 'PMPI_Isend', 30, 30)],
      [call(1, 'PMPI_Irecv', 25, 25), call(1, 'PMPI_Wait', 26, 40), end(40, 1, 'k'), call(1, 'PMPI_Wait', 40, 40)],
    ]);
    expect(listMessageCalls(trace)).toEqual(['PMPI_Send@10 PMPI_Recv@5 PMPI_Recv@5', 'PMPI_Isend@30 - PMPI_Wait@26']);
    expect([...trace.batches[0].sent.tag]).toEqual([-7, 0]);
  });

  test('pair in time order when a key is used again, and are dropped if they have one end', async () => {
    const trace = await read([
      start(1, 1, 'k', 1),
      end(2, 0, 'k'),
      start(3, 0, 'lost'),
      start(4, 0, 'k', 2),
      end(5, 1, 'k'),
      end(6, 1, 'stray'),
    ]);
    expect(listMessages(trace)).toEqual(['r0@4 > r1@5 2B', 'r1@1 > r0@2 1B']);
    expect(listFaults(trace)).toEqual({ 'link-without-end': 1, 'link-without-start': 1 });
  });

  test("of SimGrid's platform are not messages", async () => {
    const topology = [
      line('DefineLinkType', 'N', '0', 'MPI', 'MPI', 'L1-HOST2-LINK4'),
      [start(0, 0, 'k'), end(0, 1, 'k')].map((own) => own.replace(' L ', ' N ')),
    ];
    expect(listMessages(await read(topology))).toEqual([]);
  });

  test('without sizes say so', async () => {
    const trace = await readTrace({ 'run.trace': text(PING).replace(/%\s+Size int\n/, '') });
    expect([trace.lacksSizes, listFaults(trace)]).toEqual([true, { 'no-message-sizes': 1 }]);
  });
});

describe('collectives', () => {
  const bcasts = [call(0, 'PMPI_Bcast', 1, 2), call(1, 'PMPI_Bcast', 3, 4)];
  const barriers = [call(0, 'PMPI_Barrier', 5, 9), call(1, 'PMPI_Barrier', 8, 9)];

  test('that all ranks make together are on the world', async () => {
    expect(listCollectives(await read([bcasts, barriers]), 'r1')).toEqual([
      'PMPI_Bcast@3 bcast MPI_COMM_WORLD#0 - 0/0',
      'PMPI_Barrier@8 barrier MPI_COMM_WORLD#1 - 0/0',
    ]);
  });

  test.each([
    ['one leaves before another enters', [call(0, 'PMPI_Allreduce', 10, 11), call(1, 'PMPI_Allreduce', 12, 13)]],
    ['only some call one', [call(0, 'PMPI_Reduce', 10, 11)]],
  ])('are matched only if their times prove it, once %s', async (_, apart) => {
    const trace = await read([bcasts, barriers, apart]);
    expect(listCollectives(trace)).toEqual(['PMPI_Barrier@5 barrier MPI_COMM_WORLD#0 - 0/0']);
    expect(listFaults(trace)).toEqual({ 'collectives-unmatched': 1 });
  });
});

describe('time', () => {
  const foreign = (first, from, to) =>
    readTrace({
      a: [
        first,
        ...paje.header(),
        '0 W 0 Worker',
        '2 S W State',
        `6 ${from} w W 0 w`,
        `11 ${from} S w a`,
        `14 ${to} S w`,
      ].join('\n'),
    });

  test.each([
    ['', '1', '2.5', 1.5e9, { 'time-unit': 1 }],
    ['# unit: ms', '1', '2.5', 1.5e6, {}],
    ['# unit: s', '-1e-3', '.002', 3e6, {}],
    ['# Unit: NS', '1', '8.5', 8, {}],
    ['# unit: s', '1700000000.000000001', '1700000000.000000004', 3, {}],
  ])('"%s" from %s to %s', async (first, from, to, durationNs, faults) => {
    const trace = await foreign(first, from, to);
    expect([trace.durationNs, listFaults(trace)]).toEqual([durationNs, faults]);
  });

  test('in an unknown unit is refused', () =>
    expect(foreign('# unit: days', 1, 2)).rejects.toThrow('Write s, ms, us or ns'));
});

test.each([
  ['blank lines and indents', (file) => file.replaceAll('\n', ' \n\n\t ')],
  [
    'old names of fields',
    (file) =>
      file
        .replace(/ StartContainer/g, ' SourceContainer')
        .replace(/ EndContainer/g, ' DestContainer')
        .replace(/ Type /g, ' EntityType '),
  ],
  ['a long comment first', (file) => `#${'x'.repeat(5000)}\n${file}`],
])('a file with %s reads the same', async (_, change) => {
  expect(await readTrace({ 'run.trace': change(text(PING)) })).toEqual(await read(PING));
});

test('each kind of damage is counted, with its first line', async () => {
  const damage = [
    '99 1 2',
    '12 soon S p0 a',
    '12 1 S',
    push(1, 7, 'a'),
    '12 1e12 S p0 a',
    pop(30, 0),
    push(30, 1, 'a'),
  ];
  const trace = await readTrace({ 'run.trace': text([PING, damage]) }, { partBytes: 100 });
  expect(listFaults(trace)).toEqual({
    'unknown-event': 1,
    'bad-line': 2,
    'undefined-name': 1,
    'wild-timestamp': 1,
    'never-entered': 1,
    'never-left': 1,
  });
  expect(trace.diagnostics[0].first.line).toBe(text(PING).split('\n').length);
  expect(listMessages(trace)).toEqual(['r0@10 > r1@20 8B']);
});

test.each([
  ['ends in CR alone', text(PING).replaceAll('\n', '\r'), 'CR alone'],
  ['has no container', paje.header().join('\n'), 'creates no container'],
  ['has lost its start', text(PING).slice(70), 'does not start with "%EventDef"'],
  ['has a huge rank', text([line('CreateContainer', 0, 'x', 'MPI', '0', 'rank-99999999')]), '262,144 lanes'],
])('a file that %s is refused by name', (_, file, message) =>
  expect(readTrace({ 'run.trace': file })).rejects.toThrow(message),
);

describe("SimGrid's false links", () => {
  const exchange = (rank, startKey, endKey) =>
    call(rank, 'PMPI_Sendrecv', 30, 40, start(30, rank, startKey), end(40, rank, endKey));
  const peers = ({ batches }) => batches.map(({ sent }) => [...sent.peer]);

  test('the keys of MPI_Sendrecv that meet by chance make no message', async () => {
    const trace = await read([PING, exchange(0, '1_1_7_2', '1_1_7_2'), exchange(1, '2_0_7_3', '0_2_7_4')]);
    expect(peers(trace)).toEqual([[1], []]);
    expect(trace.diagnostics).toContainEqual(expect.objectContaining({ code: 'crossed-links', count: 1 }));
    const sound = await read([exchange(0, '1_2_7_1', '2_1_7_2'), exchange(1, '2_1_7_2', '1_2_7_1')]);
    expect([peers(sound), sound.diagnostics]).toEqual([[[1], [0]], []]);
  });

  test('with internals, a message that is written twice counts once', async () => {
    const keys = ['1_2_7_1', '1_2_7_2', '1_2_7_3', '1_2_7_4', '1_2_-112_5', '1_2_-112_6'];
    const lines = keys.map((key) => [start(10, 0, key), end(20, 1, key)]);
    const trace = await readTrace({ 'run.trace': `#[./a --cfg=tracing/smpi/internals:yes ]\n${text(lines)}` });
    expect([...trace.batches[0].sent.tag]).toEqual([7, 7, -112, -112]);
    expect(trace.diagnostics.map(({ code }) => code)).toEqual(['smpi-internals']);
    expect(peers(await read(lines))[0]).toHaveLength(6);
  });
});
