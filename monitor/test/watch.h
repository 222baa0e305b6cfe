/* One monitor on the world, which each check reads and starts afresh. */
#ifndef WATCH_H
#define WATCH_H

#include <strobe_monitor.h>

#include "expect.h"

enum { MOST_RANKS = 8 };

static int rank, size, next, previous;
static MPI_M_msid watch;

static inline void begin_watch(int thread_level) {
  int provided;
  MPI_Init_thread(NULL, NULL, thread_level, &provided);
  EXPECT(provided, thread_level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  EXPECT(MPI_M_init(), MPI_SUCCESS);
  EXPECT(MPI_M_start(MPI_COMM_WORLD, &watch), MPI_SUCCESS);
}

static inline int end_watch(void) {
  EXPECT(MPI_M_suspend(watch), MPI_SUCCESS);
  EXPECT(MPI_M_finalize(), MPI_SUCCESS);
  MPI_Finalize();
  return failures > 0;
}

static inline void take_row(int flags, unsigned long *counts, unsigned long *sizes) {
  EXPECT(MPI_M_suspend(watch), MPI_SUCCESS);
  EXPECT(MPI_M_get_data(watch, counts, sizes, flags), MPI_SUCCESS);
  EXPECT(MPI_M_reset(watch), MPI_SUCCESS);
  EXPECT(MPI_M_continue(watch), MPI_SUCCESS);
}

/* The traffic since the last check. `messages` and `bytes` are expressions in the world rank `peer`. */
#define EXPECT_ROW(flags, messages, bytes)                 \
  do {                                                     \
    unsigned long counts_[MOST_RANKS], sizes_[MOST_RANKS]; \
    take_row(flags, counts_, sizes_);                      \
    for (int peer = 0; peer < size; peer++) {              \
      EXPECT(counts_[peer], messages);                     \
      EXPECT(sizes_[peer], bytes);                         \
    }                                                      \
  } while (0)

/* The same, if it all went to the peers for which `condition` holds. */
#define EXPECT_SENT(flags, condition, messages, bytes) \
  EXPECT_ROW(flags, (condition) ? (messages) : 0, (condition) ? (bytes) : 0)

#endif
