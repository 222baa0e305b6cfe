/* An 8-byte ping-pong between 2 ranks, in short bursts that call MPI_Send and PMPI_Send in turn. With the library
 * preloaded, the first goes through it and the second does not, on the same cores and under the same load.
 * Prints a line for each pair of bursts: the nanoseconds a message took in the first and in the second.
 * usage: pingpong single|multiple PAIRS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* On a busy machine each message may wait for a time slice, so a run also ends after MOST_SECONDS. */
enum { ROUND_TRIPS = 200, MOST_SECONDS = 1 };

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);

static double burst(Send *send, int rank) {
  double word = 0, start = MPI_Wtime();
  for (int i = 0; i < ROUND_TRIPS; i++) {
    if (rank == 0) send(&word, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&word, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) send(&word, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  }
  return (MPI_Wtime() - start) * 1e9 / (2 * ROUND_TRIPS);
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  int rank, provided, pairs = atoi(argv[2]);
  MPI_Init_thread(&argc, &argv, strcmp(argv[1], "multiple") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Send *sends[] = {MPI_Send, PMPI_Send};
  double (*times)[2] = calloc(pairs, sizeof *times);
  double deadline = MPI_Wtime() + MOST_SECONDS;
  for (int pair = 0; pair < pairs; pair++) {
    for (int turn = 0; turn < 2; turn++) {
      int which = (pair + turn) % 2;
      times[pair][which] = burst(sends[which], rank);
    }
    if (MPI_Wtime() > deadline) pairs = pair + 1;
    PMPI_Allreduce(MPI_IN_PLACE, &pairs, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
  for (int pair = 0; rank == 0 && pair < pairs; pair++) printf("%.2f %.2f\n", times[pair][0], times[pair][1]);
  free(times);
  return MPI_Finalize();
}
