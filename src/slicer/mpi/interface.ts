/** MPI, as the front ends see it. */
import { ADDRESSES, CONSTANTS } from './constants';
import { COLLECTIVES } from './routines/collectives';
import { COMMUNICATOR_ROUTINES } from './routines/communicators';
import { COMPLETIONS } from './routines/completions';
import { DATATYPE_ROUTINES } from './routines/datatypes';
import { ENVIRONMENT } from './routines/environment';
import { FILE_ROUTINES } from './routines/files';
import { GRAPH_ROUTINES } from './routines/graphs';
import { GRID_ROUTINES } from './routines/grids';
import { GROUP_ROUTINES } from './routines/groups';
import { POINT_TO_POINT } from './routines/pointToPoint';

const prefixed = (values: Record<string, number>): Map<string, number> =>
  new Map(Object.entries(values).map(([name, value]) => [`MPI_${name}`, value]));

/** Each is an `i32`. */
export const MPI_CONSTANTS = prefixed(CONSTANTS);

/** Each is a `ptr`. */
export const MPI_ADDRESSES = prefixed(ADDRESSES);

const ROUTINES = [
  ...POINT_TO_POINT,
  ...COMPLETIONS,
  ...COLLECTIVES,
  ...COMMUNICATOR_ROUTINES,
  ...GROUP_ROUTINES,
  ...GRID_ROUTINES,
  ...GRAPH_ROUTINES,
  ...DATATYPE_ROUTINES,
  ...ENVIRONMENT,
  ...FILE_ROUTINES,
];

/** By lower-case name. */
export const MPI_ROUTINES = new Map(ROUTINES.map((routine) => [routine.name.toLowerCase(), routine]));
