/* Threads send at once, while they make and free communicators, datatypes and requests. No count may be lost. */
#include <pthread.h>

#include "watch.h"

enum { THREADS = 4, ROUNDS = 10, SENDS = 2000 };

static MPI_Comm parents[THREADS];

static void *work(void *parent) {
  int out[2] = {0}, in[2], tag = (int)((MPI_Comm *)parent - parents);
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Comm own;
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Comm_dup(*(MPI_Comm *)parent, &own);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Send_init(out, 1, pair, 0, 0, own, &request);
    for (int i = 0; i < SENDS; i++) {
      MPI_Start(&request);
      MPI_Recv(in, 2, MPI_INT, 0, 0, own, MPI_STATUS_IGNORE);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Sendrecv(out, 1, MPI_INT, rank, tag, in, 1, MPI_INT, rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Type_free(&pair);
    MPI_Comm_free(&own);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  begin_watch(MPI_THREAD_MULTIPLE);
  for (int i = 0; i < THREADS; i++) MPI_Comm_dup(MPI_COMM_SELF, &parents[i]);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &parents[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  EXPECT_SENT(MPI_M_ALL_COMM, peer == rank, THREADS * ROUNDS * SENDS * 2, THREADS * ROUNDS * SENDS * (8 + 4));
  return end_watch();
}
