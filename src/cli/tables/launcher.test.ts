import { expect, test } from 'vitest';
import { neighboursIn, seatIn } from './launcher';

const STEP = { SLURM_PROCID: '1', SLURM_STEP_NUM_TASKS: '2' };

test.each([
  [{}, undefined],
  [{ SLURM_PROCID: '0', SLURM_NTASKS: '64' }, undefined],
  [STEP, { index: 1, size: 2 }],
  [
    { ...STEP, PMI_RANK: '5', PMI_SIZE: '8' },
    { index: 5, size: 8 },
  ],
  [
    { ...STEP, OMPI_COMM_WORLD_RANK: '0', OMPI_COMM_WORLD_SIZE: '8' },
    { index: 0, size: 8 },
  ],
  [{ ...STEP, OMPI_COMM_WORLD_RANK: '0', OMPI_COMM_WORLD_SIZE: '1' }, undefined],
])('%o gives %o', (env, seat) => expect(seatIn(env)).toEqual(seat));

test('a number outside the count is refused', () =>
  expect(() => seatIn({ PMI_RANK: '2', PMI_SIZE: '2' })).toThrow('PMI_RANK=2 and PMI_SIZE=2'));

test.each([
  [{}, 1],
  [{ SLURM_STEP_TASKS_PER_NODE: '3,16(x200)' }, 16],
  [{ SLURM_STEP_TASKS_PER_NODE: '1(x2)', OMPI_COMM_WORLD_LOCAL_SIZE: '8' }, 8],
  [{ MPI_LOCALNRANKS: 'many' }, 1],
])('%j has %i on a node', (env, count) => expect(neighboursIn(env)).toBe(count));
