/* Counts sends and one-sided calls. This is the hot path: it is inlined into the wrappers. */
#ifndef TRANSFERS_H
#define TRANSFERS_H

#include "datatypes.h"
#include "ledger.h"
#include "peers.h"

static inline void count_send(int count, MPI_Datatype type, int target, MPI_Comm comm) {
  int peer = world_rank(comm_peers(comm), target);
  if (peer >= 0) book(SENT, peer, bytes_of(count, type), 1);
}

static inline void count_put(int count, MPI_Datatype type, int target, MPI_Win window) {
  int peer = world_rank(window_peers(window), target);
  if (peer >= 0) book(PUT, peer, bytes_of(count, type), 1);
}

/* A request, which is empty for a plain get, and its answer. */
static inline void count_fetch(int count, MPI_Datatype type, int result_count, MPI_Datatype result_type, int target,
                               MPI_Win window) {
  int peer = world_rank(window_peers(window), target);
  if (peer < 0) return;
  book(PUT, peer, bytes_of(count, type), 1);
  book(FETCHED, peer, bytes_of(result_count, result_type), 1);
}

#endif
