/** Starting and ending, the clock, and the small queries. */
import { NO_DATA } from '../../ir/routine';
import { isWanted } from '../buffer';
import { ANY_SOURCE, CONSTANTS, NULL_HANDLE, PROC_NULL, TAG_UB, USER_OPERATION } from '../constants';
import { describeOperation, requireReduction } from '../exchange';
import { leaveOperands, OP_CREATE } from '../ownOperations';
import type { Process } from '../process';
import { type Body, type MpiRoutine, routine, STARTS, type Traits, unanswered } from '../signature';
import { LOOK_NS } from '../timing';

const FIRST_INFO = 2;
const OWN_ERROR_HANDLER = 3;
const SPACE = 32;

/** What a rank has been told, and may ask for again. */
const newNotes = () => ({ looks: 0, threadLevel: 0, attachedBytes: 0, attributes: new Map<number, number>() });

const notesOf = (process: Process) => process.rank.state(newNotes);

const nothing: Body = () => undefined;

const gives =
  (value: number): Body =>
  (process, ...values) =>
    process.setInt(values[values.length - 1], value);

function initialize(process: Process, threadLevel = 0, provided = NO_DATA): undefined {
  if (process.stage !== 'new') throw process.fault('a second time');
  process.enter();
  process.stage = 'initialized';
  notesOf(process).threadLevel = threadLevel;
  process.setInt(provided, threadLevel);
  process.leave();
}

function finalize(process: Process): undefined {
  process.enter();
  process.leaveAfterWaiting();
  process.stage = 'finalized';
}

/** The text and its length are the last two parameters. Fortran pads the text to the hidden length that follows them. */
function textual(
  name: string,
  inputs: string,
  textOf: (process: Process, input: number) => string,
  traits: Traits = {},
): MpiRoutine {
  const body: Body = (process, ...values) => {
    const [address, lengthAt, room] = values.slice(inputs ? 1 : 0);
    const text = new TextEncoder().encode(textOf(process, values[0])).subarray(0, room);
    if (isWanted(address)) {
      process.memory.fill(address, room === undefined ? 0 : SPACE, room ?? text.length + 1);
      process.memory.write(address, text);
    }
    return process.setInt(lengthAt, text.length);
  };
  const signature = `${inputs} >int[] >int`;
  return routine(name, signature, body, { ...traits, fortran: routine(name, `${signature} int`, body, traits) });
}

/** Does nothing with its strings, whose lengths Fortran adds. */
function ignoresText(name: string, signature: string, strings: number, body = nothing): MpiRoutine {
  return routine(name, signature, body, { fortran: routine(name, signature + ' int'.repeat(strings), body) });
}

function attributeOf({ world }: Process, key: number): number | undefined {
  return [TAG_UB, PROC_NULL, ANY_SOURCE, 0, 0, CONSTANTS.ERR_LASTCODE, world.processes.length][key];
}

/** C gets a pointer to the value, and Fortran the value. */
function attributeQuery(name: string, fortranWidth: 'int' | 'long'): MpiRoutine {
  const query =
    (deliver: (process: Process, address: number, value: number) => void): Body =>
    (process, _communicator, key, address, flag) => {
      const value = attributeOf(process, key);
      if (value !== undefined && isWanted(address)) deliver(process, address, value);
      return process.setInt(flag, value !== undefined);
    };
  const pointTo = query((process, address, value) => {
    const { attributes } = notesOf(process);
    const cell = attributes.get(value) ?? process.memory.allocate(4);
    attributes.set(value, cell);
    process.memory.setInt(cell, value);
    process.memory.store('ptr', address, cell);
  });
  const copy = query(({ memory }, address, value) =>
    memory.store(fortranWidth === 'int' ? 'i32' : 'i64', address, value),
  );
  return routine(name, 'int int >long >int', pointTo, {
    fortran: routine(name, `int int >${fortranWidth} >int`, copy),
  });
}

const reduceLocally: Body = (process, from, to, count, type, operation) => {
  describeOperation(process, operation);
  const [first, second] = [process.items(from, count, type), process.items(to, count, type)];
  if (!first.hasData || !second.hasData) return undefined;
  const [total, next] = [first.read(process), second.read(process)] as Uint8Array[];
  const { site } = process.rank;
  if (operation >= USER_OPERATION) {
    leaveOperands(process, { site, into: second, offers: [total], left: 1, skippedBytes: 0 });
  } else {
    requireReduction(process, site, operation, first.type)(total, next);
    second.write(process, total);
  }
  process.world.budgets.heldBytes.give(2 * first.bytes);
};

const ATTACHED = { state: 'the buffer for sends' };

const detach: Body = (process, _buffer, size) => process.setInt(size, notesOf(process).attachedBytes);

export const ENVIRONMENT: MpiRoutine[] = [
  routine('Init', 'unused unused', (process) => initialize(process), {
    ...STARTS,
    fortran: routine('Init', '', initialize, STARTS),
  }),
  routine(
    'Init_thread',
    'unused unused int >int',
    (process, _count, _words, level, provided) => initialize(process, level, provided),
    {
      ...STARTS,
      fortran: routine('Init_thread', 'int >int', initialize, STARTS),
    },
  ),
  routine('Finalize', '', finalize, { ...STARTS, finalizes: true }),
  routine('Initialized', '>int', (process, flag) => process.setInt(flag, process.stage !== 'new')),
  routine('Finalized', '>int', (process, flag) => process.setInt(flag, process.stage === 'finalized')),
  routine('Query_thread', '>int', (process, level) => process.setInt(level, notesOf(process).threadLevel)),
  routine('Is_thread_main', '>int', gives(1)),
  routine('Get_version', '>int >int', (process, major, minor) => {
    process.setInt(major, CONSTANTS.VERSION);
    return process.setInt(minor, CONSTANTS.SUBVERSION);
  }),
  routine('Wtime', '', (process) => (process.clockNs + LOOK_NS * ++notesOf(process).looks) / 1e9, {
    returns: 'f64',
    varies: 'clock',
  }),
  routine('Wtick', '', () => 1e-9, { returns: 'f64' }),
  routine('Pcontrol', 'int', nothing, { rest: { role: 'unused', type: 'ptr' } }),
  textual('Get_processor_name', '', () => 'node0', { varies: 'environment' }),
  textual('Get_library_version', '', () => 'Strobe', { varies: 'environment' }),
  textual('Error_string', 'int', (_, code) => (code === 0 ? 'MPI_SUCCESS: no errors' : `MPI error ${code}`)),
  routine('Error_class', 'int >int', (process, code, errorClass) => process.setInt(errorClass, code)),
  attributeQuery('Comm_get_attr', 'long'),
  attributeQuery('Attr_get', 'int'),
  ignoresText('Comm_set_name', 'int unused', 1),
  ignoresText('Type_set_name', 'int unused', 1),
  ...['Comm_get_name', 'Type_get_name'].map((name) => unanswered(name, 'int >int[] >int')),
  unanswered('Info_get_nkeys', 'int >int'),
  unanswered('Info_get', 'int unused int >int[] >int'),
  unanswered('Info_get_valuelen', 'int unused >int >int'),
  unanswered('Info_get_nthkey', 'int int >int[]'),
  unanswered('Type_get_envelope', 'int >int >int >int >int'),

  ...['Comm_set_errhandler', 'Errhandler_set', 'Comm_set_info'].map((name) => routine(name, 'int int', nothing)),
  ...['Comm_get_errhandler', 'Errhandler_get'].map((name) =>
    routine(name, 'int >int', gives(CONSTANTS.ERRORS_ARE_FATAL)),
  ),
  ...['Comm_create_errhandler', 'Errhandler_create'].map((name) =>
    routine(name, 'unused >int', gives(OWN_ERROR_HANDLER)),
  ),
  ...['Errhandler_free', 'Op_free', 'Info_free'].map((name) => routine(name, '>int', gives(NULL_HANDLE))),

  OP_CREATE,
  routine('Reduce_local', 'send[count] sendReceive[count] count int int', reduceLocally),

  routine('Info_create', '>int', gives(FIRST_INFO)),
  ...['Info_dup', 'Comm_get_info'].map((name) => routine(name, 'int >int', gives(FIRST_INFO))),
  ignoresText('Info_set', 'int unused unused', 2),
  ignoresText('Info_delete', 'int unused', 1),

  routine(
    'Buffer_attach',
    'unused int',
    (process, _buffer, bytes) => {
      notesOf(process).attachedBytes = bytes;
      return undefined;
    },
    { ...ATTACHED, changesState: true },
  ),
  routine('Buffer_detach', 'unused >int', detach, ATTACHED),

  ...['Comm', 'Type', 'Group', 'Op', 'Request', 'Info'].flatMap((kind) =>
    ['c2f', 'f2c'].map((way) =>
      routine(`${kind}_${way}`, 'int', (_, handle) => handle, { returns: 'i32', fortran: null }),
    ),
  ),
];
