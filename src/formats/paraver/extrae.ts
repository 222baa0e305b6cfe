/** What Extrae's numbers mean. The names here serve where no .pcf gives them. */
import type { Category } from '../../model/category';
import { MPI_IDS } from '../../model/extraeNumbers';
import type { Counter } from '../../model/trace';

export const MPI_CALLS = new Map(
  [...MPI_IDS].map(([call, id]) => [id, `MPI_${call[0].toUpperCase()}${call.slice(1)}`]),
);

export const isMpiType = (type: number): boolean => type >= 50000001 && type <= 50000005;

export interface CallType {
  /** The call's name or, if `byValue`, what it is called with its number when the .pcf has no label for the value. */
  name: string;
  category: Category;
  byValue?: boolean;
  nests?: boolean;
  flush?: boolean;
}

/** Event types, other than MPI's, whose values enter (non-zero) and leave (zero) a call. */
export const CALL_TYPES = new Map<number, CallType>([
  [40000002, { name: 'Trace initialization', category: 'overhead' }],
  [40000003, { name: 'Flushing traces', category: 'overhead', flush: true }],
  [40000004, { name: 'I/O call', category: 'io', byValue: true }],
  [60000001, { name: 'OpenMP parallel', category: 'compute' }],
  [60000005, { name: 'OpenMP barrier', category: 'wait' }],
  [60000018, { name: 'Parallel function', category: 'compute', byValue: true }],
  [60000019, { name: 'Function', category: 'compute', byValue: true, nests: true }],
  [60000020, { name: 'Thread function', category: 'compute', byValue: true, nests: true }],
  [60000023, { name: 'Task function', category: 'compute', byValue: true, nests: true }],
]);

/** These give the source line of the function that the type 100 below enters. */
export const isFunctionLineType = (type: number): boolean =>
  type > 60000100 && CALL_TYPES.get(type - 100)?.byValue === true;

/** PAPI presets, native events and uncore counters; 45xxxxxx are getrusage fields. */
export const isHardwareCounterType = (type: number): boolean =>
  type >= 42000000 && type < 47000000 && !isUsageType(type);
export const isUsageType = (type: number): boolean => type >= 45000000 && type < 46000000;

/** Samples, and the tracer's notes about itself and MPI: instants, not regions. */
export const isNoteType = (type: number): boolean => type >= 30000000 && type < 60000000;

export const TYPE_LABELS = new Map([
  [40000001, 'Application'],
  [40000012, 'Tracing'],
  [40000018, 'Tracing mode'],
  [40000033, 'Executing CPU'],
  [40000036, 'Process identifier'],
  [40000050, 'Raw clock'],
  [41999999, 'Active counter set'],
  [42000000, 'PAPI_L1_DCM [L1 data cache misses]'],
  [42000002, 'PAPI_L2_DCM [L2 data cache misses]'],
  [42000008, 'PAPI_L3_TCM [L3 cache misses]'],
  [42000050, 'PAPI_TOT_INS [Instructions]'],
  [42000059, 'PAPI_TOT_CYC [Cycles]'],
]);

/** Ids have changed over the years, so the label decides. */
export function counterRole(label: string): Counter['role'] {
  if (/PAPI_TOT_INS|^Instr\w* completed/i.test(label)) return 'instructions';
  return /PAPI_TOT_CYC|^Total cycles/i.test(label) ? 'cycles' : undefined;
}
