/** Runs what `make` has built, on this machine alone. */
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MONITOR = fileURLToPath(new URL('..', import.meta.url));
export const built = (path: string): string => `${MONITOR}build/${path}`;
export const PRELOAD = ['-x', `LD_PRELOAD=${built('libstrobe-monitor.so')}`];

const ONE_MACHINE = {
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  OMPI_MCA_pml: 'ob1',
  OMPI_MCA_btl: 'self,vader',
  OMPI_MCA_oob_tcp_if_include: 'lo',
  // Containers often forbid one process to read another's memory.
  OMPI_MCA_btl_vader_single_copy_mechanism: 'none',
};

/** For more ranks than cores. */
export const CROWDED = ['--oversubscribe', '--bind-to', 'none', '--mca', 'mpi_yield_when_idle', '1'];

export interface Output {
  stdout: string;
  stderr: string;
}

/** Throws unless it exits with 0. */
export function run([program, ...args]: string[], cwd?: string, timeout = 150_000): Output {
  const env = { ...process.env, ...ONE_MACHINE, STROBE_MONITOR_FILE: undefined, STROBE_MONITOR_ALGORITHMS: undefined };
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8', timeout });
  if (status !== 0) throw new Error(`${program} failed (${error?.message ?? status}):\n${stdout}${stderr}`);
  return { stdout, stderr };
}

export const mpirun = (ranks: number, args: string[], cwd?: string): Output =>
  run(['mpirun', '-n', String(ranks), ...args], cwd);
