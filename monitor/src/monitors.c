/* Starting, suspending and freeing monitors. None of it touches the path of a send. */
#include "monitors.h"

#include <pthread.h>
#include <stdlib.h>

#include "lifetime.h"
#include "peers.h"

static bool initialized;
static Monitor *monitors;
static MPI_M_msid last_id;
/* Guards the above, and is never held while waiting for another rank. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static bool mpi_runs(void) {
  int begun, ended;
  PMPI_Initialized(&begun);
  PMPI_Finalized(&ended);
  return begun && !ended;
}

/* Takes the mutex, whatever it returns. */
static int enter(void) {
  pthread_mutex_lock(&mutex);
  return !mpi_runs() ? MPI_M_MPI_NOT_RUNNING : initialized ? MPI_SUCCESS : MPI_M_MISSING_INIT;
}

static int leave(int error) {
  pthread_mutex_unlock(&mutex);
  return error;
}

static Monitor *find(MPI_M_msid id) {
  Monitor *monitor = monitors;
  while (monitor && monitor->id != id) monitor = monitor->next;
  return monitor;
}

static bool any_active(void) {
  for (Monitor *monitor = monitors; monitor; monitor = monitor->next)
    if (monitor->active) return true;
  return false;
}

static void set_active(Monitor *monitor, bool active) {
  if (monitor->active != active) row_add_ledger(&monitor->row, monitor->world, active ? -1 : 1);
  monitor->active = active;
}

static void destroy(Monitor *monitor) {
  Monitor **link = &monitors;
  while (*link != monitor) link = &(*link)->next;
  *link = monitor->next;
  PMPI_Comm_free(&monitor->comm);
  row_destroy(&monitor->row);
  free(monitor->world);
  free(monitor);
}

int MPI_M_init(void) {
  int error = enter();
  if (error != MPI_M_MISSING_INIT) return leave(error ? error : MPI_M_MULTIPLE_CALL);
  /* If MPI_Init went elsewhere, so will the sends, and every matrix would be empty. */
  if (!ledger.size) return leave(MPI_M_BYPASSED);
  leave_files_to_program();
  initialized = true;
  return leave(MPI_SUCCESS);
}

int MPI_M_finalize(void) {
  int error = enter();
  if (error) return leave(error);
  if (any_active()) return leave(MPI_M_SESSION_STILL_ACTIVE);
  while (monitors) destroy(monitors);
  initialized = false;
  return leave(MPI_SUCCESS);
}

static bool lies_within_world(MPI_Comm comm) {
  if (!comm || comm == MPI_COMM_NULL) return false;
  Peers *peers = comm_peers(comm);
  if (!peers || peers->inter) return false;
  for (int rank = 0; rank < peers->size; rank++)
    if (world_rank(peers, rank) < 0) return false;
  return true;
}

int MPI_M_start(MPI_Comm comm, MPI_M_msid *msid) {
  int error = leave(enter());
  if (error) return error;
  if (!lies_within_world(comm)) return MPI_M_INVALID_COMM;
  Peers *peers = comm_peers(comm);
  Monitor fresh = {.rank = peers->rank};
  /* MPI_Comm_dup would run the program's attribute callbacks. */
  if (PMPI_Comm_split(comm, 0, fresh.rank, &fresh.comm) != MPI_SUCCESS) return MPI_M_INTERNAL_FAIL;
  PMPI_Comm_set_errhandler(fresh.comm, MPI_ERRORS_ARE_FATAL);
  if ((error = agree_on_error(&fresh, msid ? MPI_SUCCESS : MPI_M_INVALID_ARGUMENT))) {
    PMPI_Comm_free(&fresh.comm);
    return error;
  }
  fresh.row = row_create(peers->size);
  fresh.world = NEW(int, peers->size);
  for (int rank = 0; rank < peers->size; rank++) fresh.world[rank] = world_rank(peers, rank);
  set_active(&fresh, true);

  enter();
  *msid = fresh.id = ++last_id;
  fresh.next = monitors;
  monitors = NEW(Monitor, 1);
  *monitors = fresh;
  return leave(MPI_SUCCESS);
}

static int switch_monitors(MPI_M_msid id, bool active) {
  int error = enter();
  if (error) return leave(error);
  if (id == MPI_M_ALL_MSID) {
    for (Monitor *monitor = monitors; monitor; monitor = monitor->next) set_active(monitor, active);
    return leave(MPI_SUCCESS);
  }
  Monitor *monitor = find(id);
  if (!monitor) return leave(MPI_M_INVALID_MSID);
  if (monitor->active == active) return leave(MPI_M_MULTIPLE_CALL);
  set_active(monitor, active);
  return leave(MPI_SUCCESS);
}

int MPI_M_suspend(MPI_M_msid msid) { return switch_monitors(msid, false); }

int MPI_M_continue(MPI_M_msid msid) { return switch_monitors(msid, true); }

/* Changes all that `id` names, or none. */
static int change_suspended(MPI_M_msid id, void (*change)(Monitor *)) {
  int error = enter();
  if (error) return leave(error);
  bool all = id == MPI_M_ALL_MSID;
  if (!all && !find(id)) return leave(MPI_M_INVALID_MSID);
  if (all ? any_active() : find(id)->active) return leave(MPI_M_SESSION_NOT_SUSPENDED);
  for (Monitor *monitor = monitors, *next; monitor; monitor = next) {
    next = monitor->next;
    if (all || monitor->id == id) change(monitor);
  }
  return leave(MPI_SUCCESS);
}

static void clear(Monitor *monitor) { row_clear(&monitor->row); }

int MPI_M_reset(MPI_M_msid msid) { return change_suspended(msid, clear); }

int MPI_M_free(MPI_M_msid msid) { return change_suspended(msid, destroy); }

int MPI_M_get_info(MPI_M_msid msid, int *provided, int *array_size) {
  int error = enter();
  if (error) return leave(error);
  Monitor *monitor = find(msid);
  if (!monitor) return leave(MPI_M_INVALID_MSID);
  if (provided) PMPI_Query_thread(provided);
  if (array_size) *array_size = monitor->row.size;
  return leave(MPI_SUCCESS);
}

int monitor_to_read(MPI_M_msid id, int flags, Monitor **monitor) {
  *monitor = NULL;
  int error = enter();
  if (error) return leave(error);
  if (!(*monitor = find(id))) return leave(MPI_M_INVALID_MSID);
  if ((*monitor)->active) return leave(MPI_M_SESSION_NOT_SUSPENDED);
  return leave(flags > 0 && flags <= MPI_M_ALL_COMM ? MPI_SUCCESS : MPI_M_INVALID_FLAGS);
}

int agree_on_error(const Monitor *monitor, int error) {
  int worst = error;
  if (monitor) PMPI_Allreduce(&error, &worst, 1, MPI_INT, MPI_MAX, monitor->comm);
  return error ? error : worst;
}

void monitor_totals(const Monitor *monitor, int flags, unsigned long *counts, unsigned long *sizes) {
  for (int peer = 0; peer < monitor->row.size; peer++) {
    uint64_t messages = 0, bytes = 0;
    for (Kind kind = 0; kind < KINDS; kind++) {
      const Tally *tally = monitor->row.to[kind][peer];
      if (!tally || !kind_chosen(kind, flags)) continue;
      bytes += tally->bytes;
      /* A fetch is already counted by its request. */
      if (kind != FETCHED) messages += tally_messages(tally);
    }
    if (counts) counts[peer] = messages;
    if (sizes) sizes[peer] = bytes;
  }
}
