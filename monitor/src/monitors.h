/* The monitors of this process, for the calls that read them. */
#ifndef MONITORS_H
#define MONITORS_H

#include <strobe_monitor.h>

#include "ledger.h"

typedef struct Monitor {
  MPI_M_msid id;
  bool active;
  /* A copy of the program's, which may be freed, and whose receives must not match the library's messages. */
  MPI_Comm comm;
  int rank;
  int *world; /* the members' world ranks */
  /* While it is active, less the ledger as it stood when counting began. */
  Row row;
  struct Monitor *next;
} Monitor;

/* Finds a monitor and checks that it can be read with these flags. `*monitor` is NULL only if it was not found. */
int monitor_to_read(MPI_M_msid id, int flags, Monitor **monitor);

/* Collective. This rank's error or else another's, so that a misuse on one rank leaves none waiting. */
int agree_on_error(const Monitor *monitor, int error);

/* The messages and bytes to each member. Either output may be NULL. */
void monitor_totals(const Monitor *monitor, int flags, unsigned long *counts, unsigned long *sizes);

#endif
