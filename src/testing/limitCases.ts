/** Inputs at and past the limits of `docs/limits.md`, in every format that can express them. */
import { gzipSync } from 'node:zlib';
import { MAX_LINE_BYTES, MAX_NESTING_DEPTH } from '../io/limits';
import { LIMITS } from '../model/limits';
import { HEADERS as CELL } from './cell/listing';
import { simpleTrace } from './ctf/simpleTrace';
import type { Files } from './openHere';
import { otf2Archive } from './otf2/archive';
import { PajeWriter } from './paje';
import { type Message, traceOf } from './perfetto/protobuf';

export interface LimitCase {
  files(): Files;
  /** By default `report`, on the folder of the files. */
  command?: string;
  /** In the refusal, or in the report. */
  says: RegExp;
}

const times = <Item>(count: number, make: (i: number) => Item): Item[] =>
  Array.from({ length: count }, (_, i) => make(i));
const lines = (...all: (string | string[])[]): string => `${all.flat().join('\n')}\n`;

/** Members of a gzip file follow one another, so a bomb costs one member's work to make. */
function bomb(start: string, filler: string, mebibytes: number): Uint8Array {
  const member = gzipSync(Buffer.alloc(2 ** 20, filler));
  return Buffer.concat([gzipSync(start), ...times(mebibytes, () => member)]);
}

const prv = (tasks = '1(1:1)', machine = '1(1)') => `#Paraver (01/01/2026 at 00:00):99999_ns:${machine}:1:${tasks}`;
const STATE = '1:1:1:1:1:0:5:1';
const paje = new PajeWriter();
const PAJE = paje.smpiPreamble(1);
const ftrace = (body: string, i = 0, thread = 7, cpu = 0) =>
  `a-${thread} [${String(cpu).padStart(3, '0')}] .... 1.${String(i).padStart(6, '0')}: ${body}`;
const FTRACE = lines('# tracer: nop', ftrace('x: a=1'));
const PERF = 'a 7 [000] 1.000000: 1 cycles:';
const slice = (more: object = {}) => ({ ph: 'X', name: 'a', pid: 1, tid: 1, ts: 0, dur: 1, ...more });
const chrome = (records: object[]): Files => ({ 'a.json': JSON.stringify(records) });
const thread = (id: number): Message => ({ 10: 1, 60: { 1: id, 4: { 1: 7, 2: id } } });
const edge = (ns: number, fields: Message): Message => ({ 8: ns, 10: 1, 11: { 11: 1, ...fields } });
const perfetto = (packets: Message[]): Files => ({ 'a.pftrace': traceOf([thread(1), ...packets]) });
const MONITOR = '# POINT TO POINT';
const TSDL = `/* CTF 1.8 */ typealias integer { size = 8; } := u8; trace { major = 1; minor = 8; byte_order = le; };
stream { event.header := struct { u8 timestamp; }; };`;
const tsdl = (members: string, stream = [1, 2, 3]): Files => ({
  metadata: `${TSDL} event { name = e; fields := struct { ${members} }; };`,
  stream: Uint8Array.from(stream),
});

/** One lane with `depth` spans inside one another, all called `name`. */
const NESTED: Record<string, (depth: number, name: string) => Files> = {
  Paraver: (depth, name) => ({
    'a.prv': lines(
      prv(),
      times(2 * depth, (i) => `2:1:1:1:1:${i}:60000019:${Number(i < depth)}`),
    ),
    'a.pcf': lines('EVENT_TYPE', '0 60000019 User function', 'VALUES', '0 End', `1 ${name}`),
  }),
  OTF2: (depth, name) =>
    otf2Archive({ locations: [{}], regions: [name], chunkBytes: 2 ** 22 }, (events) => {
      for (let i = 0; i < 2 * depth; i++) events[i < depth ? 'enter' : 'leave'](i, 0);
    }),
  Pajé: (depth, name) => ({
    'a.paje': lines(
      PAJE,
      times(depth, (i) => paje.line('PushState', i, 'S', 'p0', name)),
      times(depth, (i) => paje.line('PopState', depth + i, 'S', 'p0')),
    ),
  }),
  ftrace: (depth, name) => ({
    'a.txt': lines(times(2 * depth, (i) => ftrace(`tracing_mark_write: ${i < depth ? `B|7|${name}` : 'E|7'}`, i))),
  }),
  perf: (depth, name) => ({
    'a.txt': lines(
      PERF,
      times(depth, () => `\t401000 ${name} (/a)`),
      '',
      PERF.replace('1.0', '1.1'),
    ),
  }),
  Chrome: (depth, name) => chrome(times(depth, (i) => slice({ name, ts: i, dur: 2 * (depth - i) }))),
  Perfetto: (depth, name) => perfetto(times(2 * depth, (i) => edge(i + 1, i < depth ? { 9: 1, 23: name } : { 9: 2 }))),
};

/** So many ranks or threads. */
const WIDE: Record<string, (count: number) => Files> = {
  Paraver: (count) => ({ 'a.prv': lines(prv(`${count}(${times(count, () => '1:1')})`), STATE) }),
  Pajé: (count) => ({ 'a.paje': lines(paje.smpiPreamble(count), paje.line('PushState', 1, 'S', 'p0', 'a')) }),
  ftrace: (count) => ({ 'a.txt': lines(times(count, (i) => ftrace('x: a=1', i, i + 1))) }),
  Chrome: (count) => chrome(times(count, (tid) => slice({ tid }))),
  Perfetto: (count) => perfetto(times(count, (i) => [thread(i + 1), edge(i + 1, { 9: 3, 11: i + 1, 23: 'a' })]).flat()),
  Cell: (count) => ({ 'a.cell': CELL + lines(times(count, (i) => `ppe:${i + 1} ${i.toString(16)} - user_event`)) }),
  matrix: (count) => ({ 'a.csv': lines('0 1 8', `${count - 1} 0 8`) }),
};

/** What comes before a line that never ends. */
const STARTS = {
  Paraver: lines(
    prv(),
    times(9000, () => STATE),
  ),
  Pajé: lines(PAJE),
  ftrace: FTRACE,
  perf: lines(PERF, '\t401000 f (/a)', ''),
  Cell: `${CELL}ppe:1 0 - trace_start\n`,
  matrix: lines(times(400, () => '0 1 800')),
  monitor: lines('# STROBE MONITOR 1'),
};

const inEach = <Value>(
  formats: Record<string, Value>,
  what: string,
  says: RegExp,
  make: (value: Value) => Files,
): Record<string, LimitCase> =>
  Object.fromEntries(
    Object.entries(formats).map(([format, value]) => [`${what}, ${format}`, { files: () => make(value), says }]),
  );

const FAR = 2_000_000_000;
const DEEP = 100_000;
const nest = (open: string, middle: string, close: string) => open.repeat(DEEP) + middle + close.repeat(DEEP);
const MATRIX = { 'a.csv': '0 1 8\n1 0 8\n' };
const inC = (body: string, before = ''): Files => ({ 'a.c': `${before}\nint main(void) { ${body} }` });
const PREDICT = 'predict . --ranks 2';

function tarDeclaring(size: number): Uint8Array {
  const block = Buffer.alloc(512);
  block.write('a.prv');
  // Sizes past 8 GiB are in base 256.
  block[124] = 0x80;
  block.writeUIntBE(size, 130, 6);
  block.write('        0', 148);
  block.write('ustar\u000000', 257);
  block.write(
    `${block
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, '0')}\0`,
    148,
  );
  return block;
}

export const REFUSED: Record<string, LimitCase> = {
  ...inEach(NESTED, 'spans nested too deep', /10,000 spans open/, (make) => make(LIMITS.nesting.most + 1, 'a')),
  ...inEach(NESTED, 'a long name', /1,000,000 characters in one name/, (make) =>
    make(1, 'a'.repeat(LIMITS.nameLength.most + 1)),
  ),
  ...inEach(WIDE, 'too many lanes', /262,144 (lanes|ranks)/, (make) => make(LIMITS.lanes.most + 1)),
  ...inEach(STARTS, 'a gzip bomb of one line', /line longer than the limit/, (start) => ({
    'a.gz': bomb(start, 'a', 4096),
  })),
  'a long line in a plain file': {
    files: () => ({ 'a.prv': STARTS.Paraver + lines('1'.repeat(1.25 * MAX_LINE_BYTES)) }),
    says: /line longer than the limit/,
  },
  'a bomb in a Paraver header': { files: () => ({ 'a.gz': bomb(prv(), ',', 4096) }), says: /longer than/ },
  'a bomb in a .pcf': {
    files: () => ({ 'a.prv': lines(prv(), STATE), 'a.pcf.gz': bomb('STATES\n', '\n', 4096) }),
    says: /larger than the limit/,
  },
  'a bomb in a JSON string': {
    files: () => ({ 'a.gz': bomb('[{"ph":"X","ts":0},{"ph":"X","name":"', 'a', 4096) }),
    says: /limit/,
  },
  'a bomb in a systrace page': {
    files: () => ({
      'a.gz': bomb('<!DOCTYPE html><title>Android System Trace</title><script class="trace-data">\n', 'a', 4096),
    }),
    says: /limit/,
  },
  'a bomb in CTF metadata': {
    files: () => ({ ...tsdl(''), metadata: bomb(TSDL, ' ', 4096) }),
    says: /limit of 64 MiB/,
  },
  'a bomb in OTF2 definitions': {
    files: () => ({ ...NESTED.OTF2(1, 'a'), 'traces.def': bomb('\x03\x42', '\0', 4096) }),
    says: /larger than the limit/,
  },
  'a bomb in a nested zip': {
    files: () => ({ 'a.zip.gz': bomb('PK\x03\x04', '\0', 4096) }),
    says: /zip archives inside/,
  },
  'a bomb of source': { files: () => ({ 'a.c.gz': bomb('int', ' ', 4096) }), command: PREDICT, says: /at most 16 MB/ },
  'layers of packing': {
    files: () => ({
      a: times(MAX_NESTING_DEPTH + 1, () => 0).reduce<Uint8Array>((bytes) => gzipSync(bytes), Buffer.from(FTRACE)),
    }),
    says: /limit of 4 archives/,
  },
  'a tar that declares 2 TiB': { files: () => ({ 'a.tar': tarDeclaring(2 ** 41) }), says: /limit of 1 TiB/ },
  'threads in a Paraver header': {
    files: () => ({ 'a.prv': lines(prv(`1(${FAR}:1)`), STATE) }),
    says: /262,144 lanes/,
  },
  'tasks in a Paraver header': { files: () => ({ 'a.prv': lines(prv(`${FAR}(1:1)`), STATE) }), says: /262,144 lanes/ },
  'a far rank in a matrix': { files: () => WIDE.matrix(FAR), says: /262,144 ranks/ },
  'a far rank in a monitor': {
    files: () => ({ a: lines('# STROBE MONITOR 1', `H\t${FAR}\ta\t4\t0`) }),
    says: /262,144 lanes/,
  },
  'a far rank in monitoring': {
    files: () => ({ a: lines(MONITOR, `E\t0\t${FAR}\t8 bytes\t1 msgs sent`) }),
    says: /262,144 lanes/,
  },
  'a far rank in Pajé': {
    files: () => ({ 'a.paje': lines(PAJE, paje.line('CreateContainer', 0, 'p1', 'MPI', '0', `rank-${FAR}`)) }),
    says: /262,144 lanes/,
  },
  'SPEs in a Cell header': {
    files: () => ({ 'a.cell': `${CELL}#spes ${FAR}\nppe:1 0 - trace_start\n` }),
    says: /1,?024/,
  },
  'nested Pajé containers': {
    files: () => ({
      'a.paje': lines(
        PAJE,
        times(DEEP, (i) => paje.line('CreateContainer', 0, `p${i + 1}`, 'MPI', `p${i}`, `c${i}`)),
      ),
    }),
    says: /nested more than 60/,
  },
  'nested CTF 2 metadata': {
    files: () => ({
      ...tsdl(''),
      metadata: `\x1e{"type":"preamble","version":2}\x1e{"type":"trace-class","packet-header-field-class":${nest('{"type":"structure","member-classes":[{"name":"a","field-class":', '{}', '}]}')}}`,
    }),
    says: /limit of 64/,
  },
  'nested XML': {
    files: () => ({
      ...MATRIX,
      'a.xml': `<topology>${nest('<object type="Group">', '<object type="PU"/>', '</object>')}</topology>`,
    }),
    command: 'place a.csv --topology a.xml',
    says: /24 levels/,
  },
  'cores of a topology': { files: () => MATRIX, command: `place a.csv --topology ${FAR}x2`, says: /262,144 cores/ },
  'a range of hosts': {
    files: () => MATRIX,
    command: 'place a.csv --topology 2 --hosts n[1-999999999]',
    says: /262,144 hosts/,
  },
  'a large host file': {
    files: () => ({ ...MATRIX, hosts: 'a '.repeat(1e7) }),
    command: 'place a.csv --topology 2 --hosts hosts',
    says: /larger than 16/,
  },
  'nested C': { files: () => inC(`return ${nest('(', '0', ')')};`), command: PREDICT, says: /limit of 200/ },
  'macros that multiply': {
    files: () =>
      inC(
        'return M40;',
        lines(
          '#define M0 1+',
          times(40, (i) => `#define M${i + 1} M${i} M${i}`),
        ),
      ),
    command: PREDICT,
    says: /expands to more than the limit/,
  },
  'nested Fortran': {
    files: () => ({ 'a.f90': lines('use mpi', `call mpi_init(${nest('(', 'i', ')')})`, 'end') }),
    command: PREDICT,
    says: /deeper than the limit/,
  },
  'ranks to predict': { files: () => inC(''), command: `predict . --ranks ${FAR}`, says: /1 to 65536/ },
};

const CLEAN = /"warnings":\[\]/;
const ANY = /"warnings"/;

export const OPENED: Record<string, LimitCase> = {
  ...inEach(NESTED, 'spans nested to the limit', ANY, (make) => make(LIMITS.nesting.most, 'a')),
  ...inEach(NESTED, 'a name at the limit', /a{1000}/, (make) => make(1, 'a'.repeat(LIMITS.nameLength.most - 100))),
  'CPUs in a Paraver header': {
    files: () => ({ 'a.prv': lines(prv('1(1:1)', `${FAR}(${2 * FAR})`), STATE) }),
    says: CLEAN,
  },
  'far ids in Paraver': {
    files: () => ({
      'a.prv': lines(
        prv(`1(1:${FAR})`),
        `c:1:${FAR}:${FAR}:1`,
        `1:${2 * FAR}:1:1:1:0:5:${FAR}`,
        `2:1:1:1:1:1:${2 * FAR}:${FAR}`,
        `1:1:1:${FAR}:1:0:5:1`,
      ),
    }),
    says: /"line":5|line 5/,
  },
  'far ids in OTF2': {
    files: () =>
      otf2Archive({ locations: [{ id: 2n ** 62n }], regions: [{ name: 'a', id: 2 * FAR }] }, (events) =>
        events.call(2 * FAR, 0, 5),
      ),
    says: CLEAN,
  },
  'far ids in ftrace': {
    files: () => ({
      'a.txt':
        FTRACE +
        lines(
          ftrace('x: a=1', 1, 999_999_999, 9999),
          ftrace('x: a=1', 2, 7, 2 * FAR),
          ftrace(`sched_wakeup: comm=a pid=${FAR} prio=1 target_cpu=${2 * FAR}`, 3),
          ftrace(`sched_migrate_task: comm=a pid=7 prio=1 orig_cpu=0 dest_cpu=${FAR}`, 4),
          ftrace(`cpu_frequency: state=1 cpu_id=${FAR}`, 5),
          ftrace(`irq_handler_entry: irq=${FAR} name=a`, 6),
          ftrace(`sys_enter: NR ${FAR} (0)`, 7),
        ),
    }),
    says: /line 4/,
  },
  'a far CPU in CTF': {
    files: () =>
      simpleTrace(
        {
          a: [
            {
              cpu: 2 * FAR,
              events: [
                [
                  1,
                  'sched_switch',
                  { prev_comm: 'a', prev_tid: FAR, prev_state: 0, next_comm: 'b', next_tid: 2 * FAR },
                ],
                [5, 'b'],
              ],
            },
          ],
        },
        { env: { domain: 'kernel' } },
      ),
    says: ANY,
  },
  'a far CPU in Perfetto': {
    files: () => perfetto([edge(1, { 9: 3, 23: 'a' }), { 1: { 1: 2 * FAR, 2: { 1: 5, 2: FAR } } }]),
    says: ANY,
  },
  'far ids in Chrome JSON': { files: () => chrome([slice({ pid: 2 ** 53, tid: 2 * FAR })]), says: CLEAN },
  'a far rank in PyTorch': {
    files: () => ({
      'a.json': JSON.stringify({ distributedInfo: { rank: FAR, world_size: 2 * FAR }, traceEvents: [slice()] }),
    }),
    says: ANY,
  },
  'far ids in a Cell listing': {
    files: () => ({
      'a.cell':
        CELL +
        lines(
          `ppe:${FAR} 0 - trace_start`,
          `kernel 1 - switch_in ctx=${FAR} spe=${FAR}`,
          `spe:${FAR} 0 - spe_start`,
          'ppe:1 9 - trace_end',
        ),
    }),
    says: ANY,
  },
  'cores in a monitor': {
    files: () => ({
      a: lines(
        '# STROBE MONITOR 1',
        `H\t0\ta\t${FAR}\t${FAR - 1}`,
        `H\t1\ta\t${FAR}\t0`,
        'E\t0\t1\t8 bytes\t1 msgs sent',
      ),
    }),
    says: ANY,
  },
  'nested TSDL': { files: () => tsdl(nest('struct {', 'u8 a;', '} a;')), says: /limit of 64/ },
  'a long array in TSDL': { files: () => tsdl(`u8 a[${2 * FAR}];`), says: ANY },
  'a long sequence in a CTF event': {
    files: () => tsdl('integer { size = 32; } n; struct {} a[n];', [1, 255, 255, 255, 255]),
    says: ANY,
  },
  'nested JSON': {
    files: () => ({ 'a.json': `[${JSON.stringify(slice())},{"ph":"X","ts":0,"args":${nest('{"a":', '1', '}')}}]` }),
    says: /1,000/,
  },
  'nested protobuf': {
    files: () =>
      perfetto([
        edge(1, {
          9: 1,
          23: 'a',
          4: times(1000, () => 0).reduce<Message>((inner) => ({ 10: 'k', 11: inner }), { 10: 'k', 4: 1 }),
        }),
        edge(2, { 9: 2 }),
      ]),
    says: ANY,
  },
};
