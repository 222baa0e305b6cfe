/* Writes .prof files. Both calls say on standard error why a file could not be written, and return false. */
#ifndef PROFILE_H
#define PROFILE_H

#include <mpi.h>

#include "ledger.h"

bool write_own_row(const char *path, const Row *row, int flags, int rank);

/* Collective, on a communicator that the program does not use. Only the root's path is read. */
bool write_all_rows(const char *path, const Row *row, int flags, int root, MPI_Comm comm);

#endif
