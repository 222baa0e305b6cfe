/* The MPI_M calls and their misuse, on 4 ranks. It leaves rows.<rank>.prof and all.prof in the working directory. */
#include <string.h>
#include <strobe_monitor.h>

#include "expect.h"

#define OK(call) EXPECT(call, MPI_SUCCESS)

enum { N = 4 };
static int rank;

/* Sends to the rank that is `steps` further round the world. */
static void shift(int steps, int bytes) {
  static char data[4096];
  MPI_Sendrecv_replace(data, bytes, MPI_CHAR, (rank + steps) % N, 0, (rank + N - steps) % N, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
}

static unsigned long bytes_to(MPI_M_msid id, int peer, int flags) {
  unsigned long sizes[N];
  OK(MPI_M_get_data(id, MPI_M_DATA_IGNORE, sizes, flags));
  return sizes[peer];
}

static void expect_all_refuse(MPI_M_msid id, int flags, int error) {
  unsigned long matrix[N * N];
  MPI_Comm comm;
  EXPECT(MPI_M_get_data(id, matrix, matrix, flags), error);
  EXPECT(MPI_M_allgather_data(id, matrix, matrix, flags), error);
  EXPECT(MPI_M_rootgather_data(id, 0, matrix, matrix, flags), error);
  EXPECT(MPI_M_flush(id, "refused", flags), error);
  EXPECT(MPI_M_rootflush(id, 0, "refused", flags), error);
  EXPECT(MPI_M_reorder(id, NULL, flags, &comm, NULL), error);
  if (error == MPI_M_INVALID_FLAGS) return;
  EXPECT(MPI_M_reset(id), error);
  EXPECT(MPI_M_free(id), error);
  if (error == MPI_M_SESSION_NOT_SUSPENDED) return;
  EXPECT(MPI_M_suspend(id), error);
  EXPECT(MPI_M_continue(id), error);
  EXPECT(MPI_M_get_info(id, NULL, NULL), error);
}

static void expect_not_ready(int error) {
  MPI_M_msid id;
  EXPECT(MPI_M_start(MPI_COMM_WORLD, &id), error);
  EXPECT(MPI_M_finalize(), error);
  expect_all_refuse(1, MPI_M_ALL_COMM, error);
}

static void misuse(void) {
  MPI_M_msid id, later;
  MPI_Comm half, inter;
  EXPECT(MPI_M_init(), MPI_M_MULTIPLE_CALL);
  EXPECT(MPI_M_start(MPI_COMM_NULL, &id), MPI_M_INVALID_COMM);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &inter);
  EXPECT(MPI_M_start(inter, &id), MPI_M_INVALID_COMM);
  EXPECT(MPI_M_start(MPI_COMM_WORLD, rank == 2 ? NULL : &id), MPI_M_INVALID_ARGUMENT);

  OK(MPI_M_start(MPI_COMM_WORLD, &id));
  EXPECT(MPI_M_continue(id), MPI_M_MULTIPLE_CALL);
  expect_all_refuse(id, MPI_M_ALL_COMM, MPI_M_SESSION_NOT_SUSPENDED);
  EXPECT(MPI_M_free(MPI_M_ALL_MSID), MPI_M_SESSION_NOT_SUSPENDED);
  EXPECT(MPI_M_finalize(), MPI_M_SESSION_STILL_ACTIVE);
  /* One rank's mistake reaches all, and none waits. */
  if (rank != 1) OK(MPI_M_suspend(id));
  EXPECT(MPI_M_allgather_data(id, NULL, NULL, MPI_M_ALL_COMM), MPI_M_SESSION_NOT_SUSPENDED);
  if (rank == 1) OK(MPI_M_suspend(id));
  EXPECT(MPI_M_suspend(id), MPI_M_MULTIPLE_CALL);

  expect_all_refuse(id, 0, MPI_M_INVALID_FLAGS);
  expect_all_refuse(id, 8, MPI_M_INVALID_FLAGS);
  EXPECT(MPI_M_rootgather_data(id, N, NULL, NULL, MPI_M_ALL_COMM), MPI_M_INVALID_ROOT);
  EXPECT(MPI_M_rootgather_data(id, rank, NULL, NULL, MPI_M_ALL_COMM), MPI_M_INVALID_ROOT);
  EXPECT(MPI_M_rootflush(id, -1, "refused", MPI_M_ALL_COMM), MPI_M_INVALID_ROOT);
  EXPECT(MPI_M_flush(id, NULL, MPI_M_ALL_COMM), MPI_M_INVALID_ARGUMENT);
  EXPECT(MPI_M_rootflush(id, 1, "", MPI_M_ALL_COMM), MPI_M_INVALID_ARGUMENT);
  EXPECT(MPI_M_flush(id, "no/such/folder", MPI_M_ALL_COMM), MPI_M_FILE_FAIL);
  EXPECT(MPI_M_rootflush(id, 1, "no/such/folder", MPI_M_ALL_COMM), MPI_M_FILE_FAIL);
  EXPECT(MPI_M_reorder(id, NULL, MPI_M_ALL_COMM, NULL, NULL), MPI_M_INVALID_ARGUMENT);
  const char *topologies[] = {
      "", "2x", "x2", "0x4", "-2x-2", "2,2", "3", "99999999999999999999x2", "2x2x2x2x2x2x2x2x2x2"};
  for (size_t i = 0; i < sizeof topologies / sizeof *topologies; i++)
    EXPECT(MPI_M_reorder(id, topologies[i], MPI_M_ALL_COMM, &half, NULL), MPI_M_INVALID_TOPOLOGY);
  EXPECT(MPI_M_get_data(MPI_M_ALL_MSID, NULL, NULL, MPI_M_ALL_COMM), MPI_M_INVALID_MSID);

  OK(MPI_M_free(id));
  OK(MPI_M_start(MPI_COMM_WORLD, &later));
  expect_all_refuse(id, MPI_M_ALL_COMM, MPI_M_INVALID_MSID);
  OK(MPI_M_suspend(later));
  for (int error = 0; error <= MPI_M_FILE_FAIL; error++) EXPECT(!strcmp(MPI_M_error_string(error), "unknown error"), 0);
  EXPECT(strcmp(MPI_M_error_string(-1), "unknown error"), 0);
}

static void overlapping_monitors(void) {
  MPI_M_msid outer, inner, pair;
  MPI_Comm backwards;
  int next = (rank + 1) % N, level, size;
  shift(1, 1);
  OK(MPI_M_start(MPI_COMM_WORLD, &outer));
  shift(1, 2);
  OK(MPI_M_start(MPI_COMM_WORLD, &inner));
  shift(1, 4);
  OK(MPI_M_suspend(inner));
  shift(1, 8);
  OK(MPI_M_continue(inner));
  shift(1, 16);
  OK(MPI_M_suspend(MPI_M_ALL_MSID));
  shift(1, 32);
  EXPECT(bytes_to(outer, next, MPI_M_ALL_COMM), 2 + 4 + 8 + 16);
  EXPECT(bytes_to(inner, next, MPI_M_ALL_COMM), 4 + 16);
  OK(MPI_M_reset(outer));
  EXPECT(bytes_to(outer, next, MPI_M_ALL_COMM), 0);
  EXPECT(bytes_to(inner, next, MPI_M_ALL_COMM), 4 + 16);

  /* It sees its members' traffic on the world, in its own numbering, and outlives its communicator. */
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &backwards);
  OK(MPI_M_start(backwards, &pair));
  MPI_Comm_free(&backwards);
  shift(1, 64);
  shift(2, 128);
  OK(MPI_M_suspend(pair));
  OK(MPI_M_get_info(pair, &level, &size));
  EXPECT(level, MPI_THREAD_SINGLE);
  EXPECT(size, 2);
  EXPECT(bytes_to(pair, rank / 2, MPI_M_ALL_COMM), 128);
  EXPECT(bytes_to(pair, 1 - rank / 2, MPI_M_ALL_COMM), 0);
  OK(MPI_M_free(MPI_M_ALL_MSID));
  EXPECT(MPI_M_reset(outer), MPI_M_INVALID_MSID);
}

static void results(void) {
  MPI_M_msid id, bystander;
  MPI_Comm reordered;
  unsigned long counts[N][N], sizes[N][N];
  int word = 0;
  OK(MPI_M_start(MPI_COMM_WORLD, &id));
  shift(1, 100);
  shift(1, 0);
  MPI_Scan(MPI_IN_PLACE, &word, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  OK(MPI_M_suspend(id));
  OK(MPI_M_start(MPI_COMM_WORLD, &bystander));

  OK(MPI_M_allgather_data(id, *counts, rank ? *sizes : MPI_M_DATA_IGNORE, MPI_M_P2P_ONLY));
  for (int from = 0; from < N; from++)
    for (int to = 0; to < N; to++) {
      EXPECT(counts[from][to], to == (from + 1) % N ? 2 : 0);
      if (rank) EXPECT(sizes[from][to], to == (from + 1) % N ? 100 : 0);
    }
  OK(MPI_M_rootgather_data(id, 2, MPI_M_DATA_IGNORE, rank == 2 ? *sizes : NULL, MPI_M_P2P_ONLY | MPI_M_COLL_ONLY));
  for (int from = 0; rank == 2 && from < N; from++) EXPECT(sizes[from][(from + 1) % N], from < N - 1 ? 104 : 100);
  EXPECT(bytes_to(id, (rank + 1) % N, MPI_M_COLL_ONLY), rank < N - 1 ? 4 : 0);
  EXPECT(bytes_to(id, (rank + 1) % N, MPI_M_OSC_ONLY), 0);
  OK(MPI_M_flush(id, "rows", MPI_M_P2P_ONLY));
  OK(MPI_M_rootflush(id, 3, rank == 3 ? "all" : NULL, MPI_M_ALL_COMM));
  OK(MPI_M_reorder(id, NULL, MPI_M_ALL_COMM, &reordered, NULL));

  /* None of that was the program's traffic. */
  OK(MPI_M_suspend(bystander));
  OK(MPI_M_allgather_data(bystander, *counts, MPI_M_DATA_IGNORE, MPI_M_ALL_COMM));
  for (int i = 0; i < N * N; i++) EXPECT(counts[i / N][i % N], 0);
}

/* On two nodes of two cores, the pairs that are `steps` apart should share a node. */
static void reordering(int steps, int moved, int before, int after) {
  MPI_M_msid id;
  MPI_Comm reordered;
  MPI_M_reordering outcome;
  int new_rank, process_of[N], carried = rank;
  OK(MPI_M_start(MPI_COMM_WORLD, &id));
  MPI_Sendrecv_replace(&carried, 1, MPI_INT, rank ^ steps, 0, rank ^ steps, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  OK(MPI_M_suspend(id));
  OK(MPI_M_reorder(id, "2x2", MPI_M_P2P_ONLY, &reordered, &outcome));
  EXPECT(outcome.moved, moved);
  EXPECT(outcome.hop_bytes_before, before);
  EXPECT(outcome.hop_bytes_after, after);
  MPI_Comm_rank(reordered, &new_rank);
  MPI_Allgather(&rank, 1, MPI_INT, process_of, 1, MPI_INT, reordered);
  EXPECT(process_of[new_rank ^ steps] / 2, rank / 2);
  EXPECT(outcome.send_to, process_of[rank]);
  EXPECT(outcome.receive_from, new_rank);
}

int main(void) {
  EXPECT(MPI_M_init(), MPI_M_MPI_NOT_RUNNING);
  expect_not_ready(MPI_M_MPI_NOT_RUNNING);
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  expect_not_ready(MPI_M_MISSING_INIT);
  OK(MPI_M_init());
  misuse();
  OK(MPI_M_finalize());
  expect_not_ready(MPI_M_MISSING_INIT);
  OK(MPI_M_init());
  overlapping_monitors();
  results();
  reordering(1, 0, N * 4 * 2, N * 4 * 2);
  reordering(2, 2, N * 4 * 4, N * 4 * 2);
  MPI_Finalize();
  expect_not_ready(MPI_M_MPI_NOT_RUNNING);
  return failures > 0;
}
