/** The numbers that Extrae would write, by name: Paraver's stock views and BSC's tools look for these. */
import type { Category } from '../../model/category';
import * as types from '../../model/extraeNumbers';
import { MPI_IDS, numbered } from '../../model/extraeNumbers';
import { bareName, isMpiCall } from '../../model/mpi';
import type { Counter, Name } from '../../model/trace';

export const RUNNING = 1;

const STATE_OF_CATEGORY: Record<Category, number | undefined> = {
  compute: RUNNING,
  system: 15,
  p2p: 16,
  wait: 5,
  lock: 5,
  collective: 13,
  io: 12,
  dma: 17,
  overhead: 15,
  interrupt: 24,
  runnable: 7,
  blocked: 9,
  idle: 0,
  unknown: undefined,
};

const ONE_SIDED = /^(win_|r?(put|get|accumulate|get_accumulate)$|fetch_and_op|compare_and)/;

const STATE_OF_CALL: [RegExp, number][] = [
  [/^m?recv$/, 3],
  [/^[bsr]?send$/, 4],
  [/^barrier$/, 5],
  [/^(i?m?probe|test(all|any|some)?)$/, 6],
  [/^wait/, 8],
  [/^(i[bsr]?send|start(all)?)$/, 10],
  [/^im?recv$/, 11],
  [/^i?sendrecv/, 16],
  [ONE_SIDED, 25],
];

/** The state of a thread that is in this call, if it can be told. */
export function stateInCall({ text, category, flush }: Name): number | undefined {
  if (flush) return STATE_OF_CATEGORY.io;
  const known = isMpiCall(text) ? STATE_OF_CALL.find(([calls]) => calls.test(bareName(text))) : undefined;
  return known?.[1] ?? STATE_OF_CATEGORY[category];
}

export type EventType = [type: number, label: string];

export const MPI_COLLECTIVE: EventType = [types.MPI_COLLECTIVE, 'MPI Collective Comm'];
export const SENT_BYTES: EventType = [types.SENT_BYTES, 'Send Size in MPI Global OP'];
export const RECEIVED_BYTES: EventType = [types.RECEIVED_BYTES, 'Recv Size in MPI Global OP'];
export const IS_ROOT: EventType = [types.IS_ROOT, 'Root in MPI Global OP'];
export const COMMUNICATOR: EventType = [types.COMMUNICATOR, 'Communicator in MPI Global OP'];
/** The two types here whose values nest. */
export const USER_FUNCTION: EventType = [60000019, 'User function'];
export const THREAD_FUNCTION: EventType = [60000020, 'Thread function'];
export const APPLICATION: EventType = [40000001, 'Application'];

export const callerFunction = (level: number): EventType => [types.CALLER_FUNCTION + level, `Caller at level ${level}`];
export const callerLine = (level: number): EventType => [types.CALLER_LINE + level, `Caller line at level ${level}`];

const TYPE_OF_CALL = new Map([
  ['Trace initialization', 40000002],
  ['OpenMP parallel', 60000001],
  ['OpenMP barrier', 60000005],
]);

function mpiType({ text, category }: Name): EventType {
  if (category === 'collective') return MPI_COLLECTIVE;
  if (category === 'io') return [50000005, 'MPI I/O'];
  if (ONE_SIDED.test(bareName(text))) return [50000004, 'MPI One-sided'];
  return category === 'p2p' || category === 'wait' ? [50000001, 'MPI Point-to-point'] : [50000003, 'MPI Other'];
}

/** MPI calls that Extrae has no number for are numbered from here, clear of those that it may add. */
const FIRST_OTHER_MPI_ID = 1000;

/** The type that enters a call, and the least value that it may have. */
export function callEvent(name: Name): [EventType, number] {
  const { text, category, flush } = name;
  if (flush) return [[40000003, 'Flushing Traces'], 1];
  if (isMpiCall(text)) return [mpiType(name), MPI_IDS.get(bareName(text)) ?? FIRST_OTHER_MPI_ID];
  const type = TYPE_OF_CALL.get(text);
  if (type !== undefined) return [[type, text], 1];
  return [category === 'io' ? [40000004, 'I/O calls'] : USER_FUNCTION, 1];
}

const PAPI_PRESETS = new Map([
  ...numbered(0, 'L1_DCM L1_ICM L2_DCM L2_ICM L3_DCM L3_ICM L1_TCM L2_TCM L3_TCM'),
  ...numbered(42, 'BR_UCN BR_CN BR_TKN BR_NTK BR_MSP BR_PRC FMA_INS TOT_IIS TOT_INS INT_INS FP_INS LD_INS SR_INS'),
  ...numbered(55, 'BR_INS VEC_INS RES_STL FP_STAL TOT_CYC'),
  ...numbered(105, 'VEC_SP VEC_DP REF_CYC'),
]);

/** Where the types start that a trace has no number of Extrae's for. Each is in the range that its kind has there. */
export const FIRST_TYPE = { count: 42001000, instant: 48000000, steps: 91000000, level: 92000000 };

const TYPE_OF_NOTE = new Map([
  ['Application', APPLICATION[0]],
  ['Tracing', 40000012],
  ['Tracing mode', 40000018],
  ['Executing CPU', 40000033],
]);

/** The least type that an instant may have. */
export const instantType = (label: string): number => TYPE_OF_NOTE.get(label.replace(/:$/, '')) ?? FIRST_TYPE.instant;

/** The least type that a counter may have. */
export function counterType({ name, mode, role }: Counter): number {
  if (mode === 'level') return FIRST_TYPE.level;
  const preset = PAPI_PRESETS.get(
    role === 'instructions' ? 'TOT_INS' : role === 'cycles' ? 'TOT_CYC' : name.replace('PAPI_', ''),
  );
  return preset === undefined ? FIRST_TYPE.count : 42000000 + preset;
}
