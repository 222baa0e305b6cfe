import { expect, test } from 'vitest';
import { refused, sentValues } from '../../testing/slicing';

/** `append` writes digits in a row, so it shows the order. The statements are on line 8. */
const inC = (statements) => ({
  'a.c': `#include <mpi.h>
    void append(void *in, void *out, int *n, MPI_Datatype *type) {
      for (int i = 0; i < *n; i++) { int shift = 10; while (shift <= ((int *)out)[i]) shift *= 10; ((int *)out)[i] += shift * ((int *)in)[i]; }
    }
    void first(void *in, void *out, int *n, MPI_Datatype *type) { *(int *)out = *(int *)in; }
    int main(void) { int me, n = 0; MPI_Op op, other; MPI_Request request; MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &me);
      int mine[] = {me + 1, me + 4, me + 7}; MPI_Op_create(first, 0, &other); MPI_Op_create(append, 0, &op);
      ${statements}
      if (me == 1) MPI_Send(&n, 1, MPI_INT, MPI_PROC_NULL, n, MPI_COMM_WORLD);
      MPI_Finalize();
    }`,
});

test.each([
  ['MPI_Allreduce(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD);', 123],
  ['MPI_Allreduce(mine, &n, 1, MPI_INT, other, MPI_COMM_WORLD);', 1],
  ['op = MPI_SUM; MPI_Allreduce(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD);', 6],
  ['MPI_Allreduce(MPI_IN_PLACE, mine, 3, MPI_INT, op, MPI_COMM_WORLD); n = mine[2];', 789],
  ['MPI_Reduce(mine, me == 1 ? &n : 0, 1, MPI_INT, op, 1, MPI_COMM_WORLD);', 123],
  ['MPI_Scan(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD);', 12],
  ['MPI_Exscan(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD);', 1],
  ['MPI_Reduce_scatter_block(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD);', 456],
  ['n = 9; MPI_Reduce_local(mine, &n, 1, MPI_INT, op);', 29],
])('%s gives %i', (statements, value) => {
  expect(sentValues(inC(statements), { ranks: 3 })).toEqual([value]);
});

test('a non-blocking reduction is refused with its line', () => {
  const source = inC('MPI_Iallreduce(mine, &n, 1, MPI_INT, op, MPI_COMM_WORLD, &request); MPI_Wait(&request, 0);');
  expect(refused(source, { ranks: 3 })).toMatchObject({ kind: 'unsupported', places: [{ line: 8 }] });
});

test('the operation may be a Fortran subroutine', () => {
  const source = `use mpi
    external hypotenuse
    call mpi_init(ierr); call mpi_comm_rank(mpi_comm_world, me, ierr)
    call mpi_op_create(hypotenuse, .true., iop, ierr)
    call mpi_allreduce(3. + me, x, 1, mpi_real, iop, mpi_comm_world, ierr)
    if (me == 1) call mpi_send(x, 1, mpi_real, 0, 0, mpi_comm_world, ierr)
    call mpi_finalize(ierr)
    end
    subroutine hypotenuse(a, b, n, itype)
    real a(n), b(n)
    b = sqrt(a**2 + b**2)
    end`;
  expect(sentValues({ 'a.f90': source }, { ranks: 2 })).toEqual([5]);
});
