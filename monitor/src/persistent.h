/* Persistent sends: what each request will send, from its MPI_Send_init to its MPI_Request_free. */
#ifndef PERSISTENT_H
#define PERSISTENT_H

#include <mpi.h>
#include <stdbool.h>

/* An array of requests, from C or else from Fortran. */
typedef struct {
  int count;
  const MPI_Request *c;
  const MPI_Fint *fortran;
} Requests;

typedef struct PersistentSend PersistentSend;

void persistent_add(MPI_Request request, int count, MPI_Datatype type, int target, MPI_Comm comm);
/* Before MPI frees the request, since another thread may get the same handle at once. */
void persistent_remove(MPI_Request request);

/* Open MPI's MPI_Start replaces the handle of a buffered send that is still under way. So the sends leave the table
 * before it, and come back after it under the handles that they have then. */
PersistentSend *persistent_take(Requests requests);
void persistent_return(PersistentSend *taken, Requests requests, bool started);

#endif
