import { expect, test } from 'vitest';
import { predicted, sentValues } from '../../testing/slicing';

const inC = (statements) => ({
  'a.c': `#include <mpi.h>
    struct { int sizes[3]; int n; } all[2];
    int main(void) {
      int me, count = 3;
      double solution[1000];
      MPI_Datatype record;
      MPI_Init(0, 0);
      MPI_Comm_rank(MPI_COMM_WORLD, &me);
      MPI_Type_contiguous(4, MPI_INT, &record);
      if (me == 0) all[0].n = 7;
      ${statements}
      if (me == 1) MPI_Send(&all[0].n, 1, MPI_INT, MPI_PROC_NULL, all[0].n, MPI_COMM_WORLD);
      MPI_Finalize();
    }`,
});

test.each([
  'MPI_Bcast(all[0].sizes, count + 1, MPI_INT, 0, MPI_COMM_WORLD);',
  'MPI_Bcast(&all[0].sizes[0], 1, record, 0, MPI_COMM_WORLD);',
  'MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all[0].sizes, 1, record, MPI_COMM_WORLD);',
  'MPI_Sendrecv(all[0].sizes, 1, record, 1 - me, 0, all[1 - me].sizes, 1, record, 1 - me, 0, MPI_COMM_WORLD, 0);',
])('a record travels through its first array in %s', (call) => {
  expect(sentValues(inC(call), { ranks: 2 })).toEqual([7]);
});

test('a buffer that fits its array keeps nothing for its neighbours', () => {
  const source = inC('all[0].sizes[0] = solution[me]; MPI_Bcast(all[0].sizes, count, MPI_INT, 0, MPI_COMM_WORLD);');
  const { droppedArrays } = predicted(source, { ranks: 2 }).prediction;
  expect(droppedArrays.map(({ name }) => name)).toContain('solution');
});

test.each([3, 400])('a COMMON block travels whole, with an array of %i in it', (length) => {
  const source = `use mpi
    common /setup/ list(${length}), m, more(${length}), n
    call mpi_init(ierr); call mpi_comm_rank(mpi_comm_world, me, ierr)
    if (me == 0) n = 9
    k = 2 * size(list) + 2
    call mpi_bcast(list, k, mpi_integer, 0, mpi_comm_world, ierr)
    if (me == 1) call mpi_send(n, 1, mpi_integer, 0, 0, mpi_comm_world, ierr)
    call mpi_finalize(ierr)
    end`;
  expect(sentValues({ 'a.f90': source }, { ranks: 2 })).toEqual([9]);
});
