/* A program whose traffic the library cannot see. With an argument, it cannot see MPI start either. */
#include <mpi.h>

int main(int argc, char **argv) {
  (argc > 1 ? PMPI_Init : MPI_Init)(&argc, &argv);
  PMPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
