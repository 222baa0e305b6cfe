/* Where this process runs. */
#ifndef HOST_H
#define HOST_H

#include <mpi.h>

typedef struct {
  char name[MPI_MAX_PROCESSOR_NAME];
  int cores;
  /* The logical index that a rankfile takes, or -1 if the process is not bound to one core. */
  int core;
} Host;

const Host *this_host(void);

#endif
