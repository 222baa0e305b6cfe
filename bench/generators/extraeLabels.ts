/** The states, calls, counters and callers of the generated Paraver trace, with the .pcf that names them. */
import { pcfText } from '../../src/testing/paraver';

export const RUNNING = 1;
export const IO = 12;

export const CALLS = {
  MPI_Send: { type: 50000001, value: 1, state: 4 },
  MPI_Recv: { type: 50000001, value: 2, state: 3 },
  MPI_Sendrecv: { type: 50000001, value: 41, state: 16 },
  MPI_Bcast: { type: 50000002, value: 7, state: 13 },
  MPI_Barrier: { type: 50000002, value: 8, state: 5 },
  MPI_Allreduce: { type: 50000002, value: 10, state: 13 },
  MPI_Init: { type: 50000003, value: 31, state: 15 },
  MPI_Finalize: { type: 50000003, value: 32, state: 15 },
};

export type CallName = keyof typeof CALLS;

export const COUNTERS = [
  { type: 42000050, label: 'PAPI_TOT_INS [Instr completed]', perNs: 3.5 },
  { type: 42000059, label: 'PAPI_TOT_CYC [Total cycles]', perNs: 2.1 },
  { type: 42000000, label: 'PAPI_L1_DCM [L1D cache misses]', perNs: 0.1 },
  { type: 42000002, label: 'PAPI_L2_DCM [L2D cache misses]', perNs: 0.03 },
  { type: 42000008, label: 'PAPI_L3_TCM [L3 cache misses]', perNs: 0.01 },
  { type: 42000055, label: 'PAPI_BR_INS [Branches]', perNs: 0.5 },
  { type: 42000046, label: 'PAPI_BR_MSP [Cond br mspredictd]', perNs: 0.002 },
  { type: 42001047, label: 'RESOURCE_STALLS [Cycles stalled for a resource]', perNs: 0.5 },
];

const FUNCTIONS = ['main', 'setup', 'advance', 'exchange_field', 'share_particles', 'write_output'] as const;
const LINES_PER_FUNCTION = 32;
const LEVELS = [1, 2, 3];

export type FunctionName = (typeof FUNCTIONS)[number];

/** The pairs that give a call's three callers. `place` tells the calls of the innermost function apart. */
export function callerPairs(innermost: FunctionName, parent: FunctionName, place = 0): number[] {
  return [innermost, parent, 'main' as const].flatMap((name, i) => {
    const id = FUNCTIONS.indexOf(name) + 1;
    return [70000001 + i, id, 80000001 + i, id * LINES_PER_FUNCTION + (i === 0 ? place : 0)];
  });
}

export function extraePcf(): string {
  const states = {
    0: 'Idle',
    [RUNNING]: 'Running',
    3: 'Waiting a message',
    4: 'Blocking Send',
    5: 'Synchronization',
    [IO]: 'I/O',
    13: 'Group Communication',
    15: 'Others',
    16: 'Send Receive',
  };
  const mpi = ['MPI Point-to-point', 'MPI Collective Comm', 'MPI Other'].map((label, i) => {
    const calls = Object.entries(CALLS).filter(([, { type }]) => type === 50000001 + i);
    const values = Object.fromEntries(calls.map(([name, { value }]) => [value, name]));
    return { types: { [50000001 + i]: label }, values: { 0: 'Outside MPI', ...values } };
  });
  const levels = (base: number, label: string) =>
    Object.fromEntries(LEVELS.map((n) => [base + n, `${label} at level ${n}`]));
  const lines = FUNCTIONS.flatMap((name, i) =>
    Array.from({ length: LINES_PER_FUNCTION }, (_, place) => [
      (i + 1) * LINES_PER_FUNCTION + place,
      `${40 + 7 * place} (${name}.F90, plasma)`,
    ]),
  );
  return pcfText(states, [
    ...mpi,
    { types: Object.fromEntries(COUNTERS.map(({ type, label }) => [type, label])) },
    { types: levels(70000000, 'Caller'), values: Object.fromEntries(FUNCTIONS.map((name, i) => [i + 1, name])) },
    { types: levels(80000000, 'Caller line'), values: Object.fromEntries(lines) },
  ]);
}
