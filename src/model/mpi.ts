import type { Category } from './category';

/** The order is OTF2's, which numbers them the same way. */
export const COLLECTIVE_OPERATIONS = [
  'barrier',
  'bcast',
  'gather',
  'gatherv',
  'scatter',
  'scatterv',
  'allgather',
  'allgatherv',
  'alltoall',
  'alltoallv',
  'alltoallw',
  'allreduce',
  'reduce',
  'reduce_scatter',
  'scan',
  'exscan',
  'reduce_scatter_block',
  'other',
] as const;

export const OTHER_COLLECTIVE = COLLECTIVE_OPERATIONS.indexOf('other');

const PREFIX = /^p?mpi_/i;

/** Some tracers file MPI under "user" code, so the name is the only sure sign. Fortran wrappers change its case. */
export const isMpiCall = (name: string): boolean => /^(P?MPI_|p?mpi_\w+_$)/.test(name);

/** In lower case, without `MPI_` or a Fortran wrapper's underscores. */
export const bareName = (call: string): string => call.replace(PREFIX, '').replace(/_+$/, '').toLowerCase();

/** The index in `COLLECTIVE_OPERATIONS` of a blocking or non-blocking collective call, or -1. */
export function collectiveOperation(call: string): number {
  const bare = bareName(call);
  if (/^i?neighbor_/.test(bare)) return OTHER_COLLECTIVE;
  return COLLECTIVE_OPERATIONS.findIndex((name) => name !== 'other' && (bare === name || bare === `i${name}`));
}

export function mpiCategory(call: string): Category {
  const bare = bareName(call);
  if (bare.startsWith('file_')) return 'io';
  if (collectiveOperation(call) >= 0) return 'collective';
  if (/^(wait|test(all|any|some)?$|i?m?probe|win_(fence|wait|test|complete|start|flush|(un)?lock))/.test(bare)) {
    return 'wait';
  }
  if (/^(i?[bsr]?send|i?m?recv|start|r?(put|get|accumulate|get_accumulate)$|fetch_and_op|compare_and)/.test(bare)) {
    return 'p2p';
  }
  return 'overhead';
}

/** In a .prv file, which has no other way to say so. */
export const NO_RANKS_COMMENT = '# The tasks are not MPI ranks';
