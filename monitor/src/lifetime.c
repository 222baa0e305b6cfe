#include "lifetime.h"

#include <stdlib.h>
#include <strobe_monitor.h>
#include <unistd.h>

#include "algorithms.h"
#include "ledger.h"
#include "peers.h"
#include "profile.h"

static bool started, program_monitors;

void leave_files_to_program(void) { program_monitors = true; }

static bool on_any_rank(bool here, MPI_Comm comm) {
  PMPI_Allreduce(MPI_IN_PLACE, &here, 1, MPI_C_BOOL, MPI_LOR, comm);
  return here;
}

static bool sent_anything(void) {
  for (Kind kind = 0; kind < KINDS; kind++)
    for (int peer = 0; peer < ledger.size; peer++)
      if (ledger.to[kind][peer]) return true;
  return false;
}

/* NULL if no file is wanted. A spawned job must not overwrite its parent's. */
static char *path_of_run(bool monitored, bool spawned) {
  const char *path = getenv("STROBE_MONITOR_FILE");
  if (!path && !monitored) path = "strobe-monitor.prof";
  if (!path || !*path) return NULL;
  return spawned ? format_text("%s.spawned-%ld", path, (long)getpid()) : format_text("%s", path);
}

static void write_run(bool spawned) {
  int rank;
  MPI_Comm comm;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comm);
  bool monitored = on_any_rank(program_monitors, comm), sent = on_any_rank(sent_anything(), comm);
  bool outsiders = on_any_rank(peers_met_outsider(), comm);
  /* Rank 0 decides, since the environment may differ between hosts. */
  char *path = rank == 0 ? path_of_run(monitored, spawned) : NULL;
  if (on_any_rank(path, comm) && write_all_rows(path, &ledger, MPI_M_ALL_COMM, 0, comm) && rank == 0) {
    tell("wrote %s", path);
    if (!sent) tell("it holds no traffic: the program sent nothing, or only through calls that bypass this library");
    if (outsiders) tell("it leaves out the traffic with processes outside MPI_COMM_WORLD");
  }
  free(path);
  PMPI_Comm_free(&comm);
}

/* MPI_Finalize first deletes MPI_COMM_SELF's attributes, the oldest last. So this runs in any language binding, with
 * MPI still whole, and after what other libraries send from such callbacks. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *spawned) {
  (void)comm, (void)key, (void)value;
  write_run(*(bool *)spawned);
  peers_stop();
  return MPI_SUCCESS;
}

void start_counting(void) {
  static bool spawned;
  if (started) return;
  started = true;
  int level, rank, size, key;
  MPI_Comm parent;
  PMPI_Query_thread(&level);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Comm_get_parent(&parent);
  spawned = parent != MPI_COMM_NULL;
  threaded = level == MPI_THREAD_MULTIPLE;
  ledger = row_create(size);
  choose_algorithms(rank == 0);
  peers_start();
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, &spawned);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

__attribute__((destructor)) static void tell_if_bypassed(void) {
  int initialized;
  PMPI_Initialized(&initialized);
  if (initialized && !started)
    tell("nothing was counted or written: MPI_Init did not pass through this library. Is another MPI tool loaded?");
}
