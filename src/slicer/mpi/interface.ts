/** MPI, as the front ends see it. */
import { ADDRESSES, CONSTANTS } from './constants';
import { type MpiRoutine, parametersOf } from './signature';

export type { MpiRoutine };

const prefixed = (values: Record<string, number>): Map<string, number> =>
  new Map(Object.entries(values).map(([name, value]) => [`MPI_${name}`, value]));

/** Each is an `i32`. */
export const MPI_CONSTANTS = prefixed(CONSTANTS);

/** Each is a `ptr`. */
export const MPI_ADDRESSES = prefixed(ADDRESSES);

const declare = (name: string, signature: string, traits: Partial<MpiRoutine> = {}): MpiRoutine => ({
  name: `MPI_${name}`,
  parameters: parametersOf(signature),
  run: () => undefined,
  ...traits,
});

const TALKS = { communicates: true, blocks: true };

const ROUTINES = [
  declare('Init', 'unused unused', { communicates: true, fortran: declare('Init', '', { communicates: true }) }),
  declare('Finalize', '', { ...TALKS, finalizes: true }),
  declare('Comm_rank', 'int >int'),
  declare('Comm_size', 'int >int'),
  declare('Wtime', '', { returns: 'f64', varies: 'clock' }),
  declare('Send', 'send[count] count int int int int', TALKS),
  declare('Recv', 'receive[count] count int int int int >status', TALKS),
  declare('Isend', 'send[count] count int int int int >int', { communicates: true }),
  declare('Irecv', 'receive[count] count int int int int >int', { communicates: true }),
  declare('Wait', '<>int >status', TALKS),
  declare('Waitall', 'count <>int[count] >status[count]', TALKS),
  declare('Barrier', 'int', TALKS),
  declare('Bcast', 'sendReceive[count] count int int int', TALKS),
  declare('Reduce', 'send[count] sendReceive[count] count int int int int', TALKS),
  declare('Allreduce', 'send[count] sendReceive[count] count int int int', TALKS),
  declare('Get_processor_name', '>int[] >int', { fortran: declare('Get_processor_name', '>int[] >int int') }),
];

/** By lower-case name. */
export const MPI_ROUTINES = new Map(ROUTINES.map((routine) => [routine.name.toLowerCase(), routine]));
