import { expect, test } from 'vitest';
import { predicted, sentValues } from '../../testing/slicing';

const inC = (statements) => ({
  'a.c': `#include <mpi.h>
    #include <stdlib.h>
    #include <string.h>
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
  'MPI_Bcast(&all[0].sizes[2], 2, MPI_INT, 0, MPI_COMM_WORLD);',
  'int *p = all[me - me].sizes + count - 1; MPI_Bcast(p, count - 1, MPI_INT, 0, MPI_COMM_WORLD);',
  'int from[] = {1, 2, 3, 7}, at = 0; MPI_Unpack(from, 16, &at, all[0].sizes, count + 1, MPI_INT, MPI_COMM_WORLD);',
  'int from[] = {1, 2, 3, 7}; memcpy(all[0].sizes, from, 4 * count + 4);',
  'int from[] = {3, 7}; memcpy(&all[0].sizes[2], from, 8);',
  'all[1].n = 7; int to[4]; memcpy(to, all[1].sizes, 4 * count + 4); all[0].n = to[3];',
  'all[1].n = 7; int to[4], at = 0; MPI_Pack(all[1].sizes, count + 1, MPI_INT, to, 16, &at, MPI_COMM_WORLD); all[0].n = to[3];',
  'all[1].n = 5; memset(all[1].sizes + 1, 0, 4 * count); all[0].n = all[1].n + 7;',
  'struct { int m, a[3], n; } s = {0}; if (me == 0) s.n = 7; MPI_Bcast(s.a + 1, count, MPI_INT, 0, MPI_COMM_WORLD); all[0].n = s.n;',
  'struct { int m, a[3], n; } *s = calloc(3, 20); if (me == 0) s[2].n = 7; MPI_Bcast(s[2].a + 1, count, MPI_INT, 0, MPI_COMM_WORLD); all[0].n = s[2].n;',
])('a record travels through one of its arrays in %s', (call) => {
  expect(sentValues(inC(call), { ranks: 2 })).toEqual([7]);
});

test.each([
  'all[0].sizes[0] = solution[me]; MPI_Bcast(all[0].sizes, count, MPI_INT, 0, MPI_COMM_WORLD);',
  'all[0].sizes[1] = solution[me]; MPI_Bcast(all[0].sizes + 1, count - 1, MPI_INT, 0, MPI_COMM_WORLD);',
  'memcpy(all[0].sizes, solution, 4 * count);',
  'int at = 0; MPI_Unpack(solution, 16, &at, all[0].sizes, count, MPI_INT, MPI_COMM_WORLD);',
])('a buffer that fits its array keeps nothing for its neighbours in %s', (call) => {
  const source = inC(call);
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

test.each([3, 400])('a buffer runs on from the middle of an array of %i in COMMON, through a call', (length) => {
  const source = `use mpi
    common /setup/ list(${length}), n
    call mpi_init(ierr); call mpi_comm_rank(mpi_comm_world, me, ierr)
    if (me == 0) n = 9
    call share(list(${length}), 2)
    if (me == 1) call mpi_send(n, 1, mpi_integer, 0, 0, mpi_comm_world, ierr)
    call mpi_finalize(ierr)
    end
    subroutine share(items, k)
    use mpi
    integer items(*)
    call mpi_bcast(items, k, mpi_integer, 0, mpi_comm_world, ierr)
    end`;
  expect(sentValues({ 'a.f90': source }, { ranks: 2 })).toEqual([9]);
});
