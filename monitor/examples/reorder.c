/* Monitors one iteration, reorders the ranks, moves the data and goes on.
 *
 *   mpirun -n 16 build/examples/reorder          on the machine that MPI reports
 *   mpirun -n 16 build/examples/reorder 2x2x4    as if on 2 nodes of 2 sockets of 4 cores
 *
 * Each rank smooths a piece of a ring. The pieces are dealt out so that neighbours have distant ranks. */
#include <stdio.h>
#include <strobe_monitor.h>

enum { CELLS = 4096, HALO = 256, ITERATIONS = 10 };

static double field[HALO + CELLS + HALO];

static void check(int error) {
  if (error == MPI_SUCCESS) return;
  fprintf(stderr, "reorder: %s\n", MPI_M_error_string(error));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The even pieces go to the first half of the ranks, and the odd ones to the second. */
static int owner_of(int piece, int size) { return piece / 2 + piece % 2 * ((size + 1) / 2); }

static int piece_of(int rank, int size) { return rank < (size + 1) / 2 ? 2 * rank : 2 * (rank - (size + 1) / 2) + 1; }

static void iterate(MPI_Comm comm) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  int piece = piece_of(rank, size);
  int left = owner_of((piece + size - 1) % size, size), right = owner_of((piece + 1) % size, size);
  MPI_Sendrecv(field + HALO, HALO, MPI_DOUBLE, left, 0, field + HALO + CELLS, HALO, MPI_DOUBLE, right, 0, comm,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(field + CELLS, HALO, MPI_DOUBLE, right, 1, field, HALO, MPI_DOUBLE, left, 1, comm, MPI_STATUS_IGNORE);
  for (int i = HALO; i < HALO + CELLS; i++) field[i] = (field[i - HALO] + field[i] + field[i + HALO]) / 3;
}

/* Runs one iteration on `comm`, and returns the communicator for the rest. */
static MPI_Comm iterate_and_reorder(MPI_Comm comm, const char *topology, MPI_M_reordering *outcome) {
  MPI_M_msid monitor;
  MPI_Comm reordered;
  check(MPI_M_start(comm, &monitor));
  iterate(comm);
  check(MPI_M_suspend(monitor));
  check(MPI_M_reorder(monitor, topology, MPI_M_ALL_COMM, &reordered, outcome));
  check(MPI_M_free(monitor));
  /* The data belongs to the rank, so it goes to the process that has that rank now. */
  MPI_Sendrecv_replace(field + HALO, CELLS, MPI_DOUBLE, outcome->send_to, 2, outcome->receive_from, 2, comm,
                       MPI_STATUS_IGNORE);
  return reordered;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  check(MPI_M_init());
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < CELLS; i++) field[HALO + i] = rank * rank + i % 7;

  MPI_M_reordering outcome;
  MPI_Comm comm = iterate_and_reorder(MPI_COMM_WORLD, argc > 1 ? argv[1] : NULL, &outcome);
  MPI_Comm_rank(comm, &rank);
  for (int iteration = 1; iteration < ITERATIONS; iteration++) iterate(comm);

  double own = (rank + 1) * field[HALO], checksum;
  MPI_Reduce(&own, &checksum, 1, MPI_DOUBLE, MPI_SUM, 0, comm);
  if (rank == 0) {
    printf("%d ranks moved; hop-bytes an iteration: %.0f before, %.0f after\n", outcome.moved, outcome.hop_bytes_before,
           outcome.hop_bytes_after);
    printf("checksum %.6f\n", checksum);
  }
  MPI_Comm_free(&comm);
  check(MPI_M_finalize());
  MPI_Finalize();
  return 0;
}
