/* PMPI cannot see inside a collective. These book the messages that this rank would send in a known algorithm.
 * Each reads only the arguments that MPI gives a meaning on this rank: the others may hold anything. */
#ifndef COLLECTIVES_H
#define COLLECTIVES_H

#include <mpi.h>

/* A buffer's block for each rank. The arrays, where given, replace the single count or type. */
typedef struct {
  int count;
  MPI_Datatype type;
  const int *counts;
  const MPI_Datatype *types;
  const MPI_Fint *fortran_types;
} Blocks;

#define EVEN(n, t) ((Blocks){.count = (n), .type = (t)})
#define UNEVEN(ns, t) ((Blocks){.counts = (ns), .type = (t)})

void model_barrier(MPI_Comm comm);
void model_bcast(Blocks data, int root, MPI_Comm comm);
void model_reduce(Blocks data, int root, MPI_Comm comm);
void model_gather(Blocks sent, int root, MPI_Comm comm);
void model_gatherv(Blocks sent, int root, MPI_Comm comm);
void model_scatter(Blocks sent, Blocks received, int root, MPI_Comm comm);
void model_scatterv(Blocks sent, int root, MPI_Comm comm);
void model_allreduce(Blocks data, MPI_Comm comm);
void model_allgather(Blocks sent, Blocks received, MPI_Comm comm);
void model_alltoall(Blocks sent, MPI_Comm comm);
void model_reduce_scatter(Blocks received, MPI_Comm comm);
void model_scan(Blocks data, MPI_Comm comm);
void model_neighbours(Blocks sent, MPI_Comm comm);

#endif
