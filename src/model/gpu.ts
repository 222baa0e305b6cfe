/** What the roles of a trace's names say of its kind of run. */
import { isMpiCall } from './mpi';
import type { Lane, Name, Trace } from './trace';

/** A kernel or a copy: what keeps a GPU busy. */
export const isGpuWork = ({ role }: Name): boolean => role === 'kernel' || role === 'copy';

export const hasGpuWork = ({ names, lanes }: Pick<Trace, 'names' | 'lanes'>): boolean =>
  names.some(isGpuWork) && lanes.some(({ kind }) => kind === 'gpu');

/**
 * A framework's run, without MPI. Its threads queue work and its ranks meet outside their calls, so neither wait states
 * nor POP's factors can be read from those calls.
 */
export const isFrameworkRun = ({ names }: Pick<Trace, 'names'>): boolean =>
  names.some(({ role }) => role !== undefined) && !names.some(({ text }) => isMpiCall(text));

/** Why a framework's run has no wait states and no efficiencies. */
export const WITHOUT_MPI = 'the run makes no MPI calls.';

/** The streams of one GPU, as one process sees it, have the same key. */
export const gpuKey = ({ parent, id }: Lane): string => `${parent}/${id}`;

/** `Rank 3 · GPU 1`, of one of its streams. */
export function gpuName(lanes: readonly Lane[], stream: number): string {
  const { parent, id } = lanes[stream];
  return [lanes[parent]?.name, id === undefined ? 'GPU' : `GPU ${id}`].filter(Boolean).join(' · ');
}
