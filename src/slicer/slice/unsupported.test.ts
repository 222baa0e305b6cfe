import { expect, test } from 'vitest';
import { refused, sentValues } from '../../testing/slicing';

const inC = (statement) => ({
  'a.c': `#include <mpi.h>
    int main(int argc, char **argv) { int n = 3; MPI_Init(0, 0);
      if (argc > 1) ${statement}
      MPI_Send(&n, 1, MPI_INT, MPI_PROC_NULL, n, MPI_COMM_WORLD); MPI_Finalize();
    }`,
});

const inFortran = (statement) => ({
  'a.f90': `use mpi
    n = 3; call mpi_init(ierr)
    if (command_argument_count() > 0) ${statement}
    call mpi_send(n, 1, mpi_integer, mpi_proc_null, n, mpi_comm_world, ierr)
    call mpi_finalize(ierr)
    end`,
});

test.each([
  inC('n = from_device();'),
  inC('MPI_Win_fence(0, MPI_WIN_NULL);'),
  inC('solve(MPI_COMM_WORLD);'),
  inFortran('call from_device(n)'),
  inFortran('call blacs_pinfo(i, j)'),
])('what cannot run is refused only if a rank gets there (%#)', (source) => {
  expect(sentValues(source)).toEqual([3]);
  expect(refused(source, { args: ['on'] })).toMatchObject({ kind: 'unsupported', places: [{ line: 3 }] });
});
