/* Reading a monitor: into arrays, or into files. */
#include <stdlib.h>

#include "monitors.h"
#include "profile.h"

enum { EVERY_RANK = -1 };

int MPI_M_get_data(MPI_M_msid msid, unsigned long *counts, unsigned long *sizes, int flags) {
  Monitor *monitor;
  int error = monitor_to_read(msid, flags, &monitor);
  if (!error) monitor_totals(monitor, flags, counts, sizes);
  return error;
}

/* As monitor_to_read, for a collective with a root, which must be the same on all ranks. */
static int monitor_to_collect(MPI_M_msid msid, int root, int flags, Monitor **monitor) {
  int error = monitor_to_read(msid, flags, monitor);
  if ((error = agree_on_error(*monitor, error))) return error;
  int known = root >= 0 && root < (*monitor)->row.size ? root : -1, extremes[] = {known, -known};
  PMPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_INT, MPI_MAX, (*monitor)->comm);
  return known >= 0 && extremes[0] == -extremes[1] ? MPI_SUCCESS : MPI_M_INVALID_ROOT;
}

/* A rank that ignores a matrix must still take part if another wants it. */
static void gather_matrix(const Monitor *monitor, const unsigned long *row, unsigned long *matrix, int root) {
  int n = monitor->row.size;
  bool receives = root == EVERY_RANK || root == monitor->rank, wanted = receives && matrix;
  PMPI_Allreduce(MPI_IN_PLACE, &wanted, 1, MPI_C_BOOL, MPI_LOR, monitor->comm);
  if (!wanted) return;
  unsigned long *spare = receives && !matrix ? NEW(unsigned long, (size_t)n *n) : NULL, *into = spare ? spare : matrix;
  if (root == EVERY_RANK) PMPI_Allgather(row, n, MPI_UNSIGNED_LONG, into, n, MPI_UNSIGNED_LONG, monitor->comm);
  else PMPI_Gather(row, n, MPI_UNSIGNED_LONG, into, n, MPI_UNSIGNED_LONG, root, monitor->comm);
  free(spare);
}

static void gather(const Monitor *monitor, int root, unsigned long *counts, unsigned long *sizes, int flags) {
  int n = monitor->row.size;
  unsigned long *own_counts = NEW(unsigned long, 2 * (size_t)n), *own_sizes = own_counts + n;
  monitor_totals(monitor, flags, own_counts, own_sizes);
  gather_matrix(monitor, own_counts, counts, root);
  gather_matrix(monitor, own_sizes, sizes, root);
  free(own_counts);
}

int MPI_M_allgather_data(MPI_M_msid msid, unsigned long *counts, unsigned long *sizes, int flags) {
  Monitor *monitor;
  int error = monitor_to_read(msid, flags, &monitor);
  error = agree_on_error(monitor, error);
  if (!error) gather(monitor, EVERY_RANK, counts, sizes, flags);
  return error;
}

int MPI_M_rootgather_data(MPI_M_msid msid, int root, unsigned long *counts, unsigned long *sizes, int flags) {
  Monitor *monitor;
  int error = monitor_to_collect(msid, root, flags, &monitor);
  if (!error) gather(monitor, root, counts, sizes, flags);
  return error;
}

int MPI_M_flush(MPI_M_msid msid, const char *name, int flags) {
  Monitor *monitor;
  int error = monitor_to_read(msid, flags, &monitor);
  if (error) return error;
  if (!name || !*name) return MPI_M_INVALID_ARGUMENT;
  char *path = format_text("%s.%d.prof", name, monitor->rank);
  bool written = write_own_row(path, &monitor->row, flags, monitor->rank);
  free(path);
  return written ? MPI_SUCCESS : MPI_M_FILE_FAIL;
}

int MPI_M_rootflush(MPI_M_msid msid, int root, const char *name, int flags) {
  Monitor *monitor;
  int error = monitor_to_collect(msid, root, flags, &monitor);
  if (error) return error;
  bool writes = monitor->rank == root;
  if ((error = agree_on_error(monitor, writes && (!name || !*name) ? MPI_M_INVALID_ARGUMENT : MPI_SUCCESS)))
    return error;
  char *path = writes ? format_text("%s.prof", name) : NULL;
  bool written = write_all_rows(path, &monitor->row, flags, root, monitor->comm);
  free(path);
  return written ? MPI_SUCCESS : MPI_M_FILE_FAIL;
}
