import { expect, test } from 'vitest';
import { refused, sentValues } from '../../testing/slicing';

/** The statements are on line 4. */
const inC = (statements) => ({
  'a.c': `#include <mpi.h>
    int main(void) { int n = 3; double u[9]; char name[64]; MPI_Offset size; MPI_File file; MPI_Status status; MPI_Init(0, 0);
      if (MPI_File_open(MPI_COMM_WORLD, "u.bin", MPI_MODE_RDWR, MPI_INFO_NULL, &file)) MPI_Abort(MPI_COMM_WORLD, 1);
      ${statements}
      MPI_File_close(&file); MPI_Send(&n, 1, MPI_INT, MPI_PROC_NULL, n, MPI_COMM_WORLD); MPI_Finalize();
    }`,
});

test.each([
  ['MPI_File_write_at_all(file, 8, u, 9, MPI_DOUBLE, &status); MPI_Get_count(&status, MPI_DOUBLE, &n);', 9],
  [
    'MPI_File_get_size(file, &size); if (size < 72) MPI_Abort(MPI_COMM_WORLD, 1); MPI_File_read(file, u, 9, MPI_DOUBLE, &status);',
    3,
  ],
  ['int length; MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);', 3],
])('%s is no obstacle', (statements, value) => {
  expect(sentValues(inC(statements))).toEqual([value]);
});

test.each(['MPI_File_read_all(file, &n, 1, MPI_INT, &status);', 'MPI_File_get_size(file, &size); n = size;'])(
  '%s is refused where it decides a message',
  (statements) => {
    expect(refused(inC(statements))).toMatchObject({ kind: 'unsupported', places: [{ line: 4 }] });
  },
);

test('Fortran writes a file too', () => {
  const source = `use mpi
    real u(9)
    call mpi_init(ierr)
    n = 1
    call mpi_file_open(mpi_comm_world, 'u.bin', mpi_mode_wronly, mpi_info_null, ifile, ierr)
    call mpi_file_set_view(ifile, 0_8, mpi_real, mpi_real, 'native', mpi_info_null, ierr)
    call mpi_file_write_all(ifile, u, 9, mpi_real, mpi_status_ignore, n)
    call mpi_send(n, 1, mpi_integer, 0, 0, mpi_comm_world, ierr)
    call mpi_finalize(ierr)
    end`;
  expect(sentValues({ 'a.f90': source })).toEqual([0]);
});
