import type { Seat } from '../../engine/host/node/index';

/**
 * The variables in which launchers give a process its number and their count: Open MPI, then MPICH and Intel MPI, then
 * srun. `mpirun` comes first since it may run within a step of Slurm's. `SLURM_NTASKS` is no sign of `srun`: a batch
 * script has it too.
 */
const LAUNCHERS = [
  ['OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE'],
  ['PMI_RANK', 'PMI_SIZE'],
  ['SLURM_PROCID', 'SLURM_STEP_NUM_TASKS'],
];

/** Nothing unless this is one of several processes. */
export function seatIn(env: NodeJS.ProcessEnv): Seat | undefined {
  const names = LAUNCHERS.find((pair) => pair.every((name) => env[name]));
  if (!names) return undefined;
  const [index, size] = names.map((name) => Number(env[name]));
  if (!(Number.isInteger(index) && Number.isInteger(size) && index >= 0 && index < size)) {
    throw new Error(
      `${names.map((name) => `${name}=${env[name]}`).join(' and ')} do not name one of several processes.`,
    );
  }
  return size > 1 ? { index, size } : undefined;
}

/** How many of the processes are on this node, if the launcher says. Slurm lists all nodes, as `4(x2),3`: the fullest counts. */
export function neighboursIn(env: NodeJS.ProcessEnv): number {
  const counts = env.OMPI_COMM_WORLD_LOCAL_SIZE ?? env.MPI_LOCALNRANKS ?? env.SLURM_STEP_TASKS_PER_NODE ?? '';
  return Math.max(1, ...counts.split(',').map((count) => Number.parseInt(count, 10) || 1));
}
