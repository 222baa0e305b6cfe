/* Lets an MPI program read its own traffic and reorder its ranks. The manual is docs/monitor.md.
 * The calls are modelled on Jeannot and Sartori, "An introspection monitoring library to improve MPI communication
 * time" (2023). Each returns MPI_SUCCESS or one of the errors below. */
#ifndef STROBE_MONITOR_H
#define STROBE_MONITOR_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Names a monitor. A freed one's name is never used again. */
typedef int MPI_M_msid;

/* Every monitor of this process, for suspend, continue, reset and free. */
#define MPI_M_ALL_MSID (-1)
/* In place of an output that is not wanted. */
#define MPI_M_DATA_IGNORE 0

/* Kinds of traffic. They combine with |. */
enum {
  MPI_M_P2P_ONLY = 1,
  MPI_M_COLL_ONLY = 2, /* modelled, not measured */
  MPI_M_OSC_ONLY = 4,
  MPI_M_ALL_COMM = 7
};

enum {
  MPI_M_INTERNAL_FAIL = 1,
  MPI_M_MPI_NOT_RUNNING,
  MPI_M_BYPASSED,
  MPI_M_MISSING_INIT,
  MPI_M_MULTIPLE_CALL,
  MPI_M_SESSION_STILL_ACTIVE,
  MPI_M_SESSION_NOT_SUSPENDED,
  MPI_M_INVALID_MSID,
  MPI_M_INVALID_COMM,
  MPI_M_INVALID_ROOT,
  MPI_M_INVALID_FLAGS,
  MPI_M_INVALID_ARGUMENT,
  MPI_M_INVALID_TOPOLOGY,
  MPI_M_FILE_FAIL
};

const char *MPI_M_error_string(int error);

/* Between MPI_Init and MPI_Finalize. Finalizing frees the monitors, which must all be suspended. */
int MPI_M_init(void);
int MPI_M_finalize(void);

/* Collective. Starts to count what the members of comm send each other, on whichever communicator. */
int MPI_M_start(MPI_Comm comm, MPI_M_msid *msid);
int MPI_M_suspend(MPI_M_msid msid);
int MPI_M_continue(MPI_M_msid msid);
/* MPI's thread level, and the number n of members. */
int MPI_M_get_info(MPI_M_msid msid, int *provided, int *array_size);

/* The calls from here on need a suspended monitor. Ranks are those of its communicator. */

int MPI_M_reset(MPI_M_msid msid);
int MPI_M_free(MPI_M_msid msid);

/* The messages and bytes from this rank to each of the n. */
int MPI_M_get_data(MPI_M_msid msid, unsigned long *counts, unsigned long *sizes, int flags);
/* Collective. The n x n matrices, a row for each sender, on every rank or on the root. */
int MPI_M_allgather_data(MPI_M_msid msid, unsigned long *counts, unsigned long *sizes, int flags);
int MPI_M_rootgather_data(MPI_M_msid msid, int root, unsigned long *counts, unsigned long *sizes, int flags);

/* Writes this rank's row to <name>.<rank>.prof. */
int MPI_M_flush(MPI_M_msid msid, const char *name, int flags);
/* Collective. The root writes all rows to <name>.prof. */
int MPI_M_rootflush(MPI_M_msid msid, int root, const char *name, int flags);

typedef struct {
  /* The sum of bytes x hops, as monitored and as it would have been in the new order. */
  double hop_bytes_before, hop_bytes_after;
  /* How many processes change their rank. It is 0 if there is nothing to gain. */
  int moved;
  /* In the monitored communicator: who takes over this process's rank, and whose rank this process takes. */
  int send_to, receive_from;
} MPI_M_reordering;

/* Collective. A new communicator of the same processes, in which ranks that exchanged much are close together.
 * `topology` is NULL for the machine that MPI reports, or arities from the top, such as "4x2x8", with world rank r on
 * core r. Only rank 0's is read. */
int MPI_M_reorder(MPI_M_msid msid, const char *topology, int flags, MPI_Comm *reordered, MPI_M_reordering *outcome);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
