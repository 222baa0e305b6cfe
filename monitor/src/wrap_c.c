/* MPI's C functions. Each counts after MPI has returned, when the message is already on its way, and only if the call
 * succeeded. The library itself calls nothing but PMPI, so its own traffic never comes through here. */
#include "collectives.h"
#include "lifetime.h"
#include "persistent.h"
#include "transfers.h"

#define LIST(...) __VA_ARGS__

#define WRAP(name, parameters, arguments, action) \
  int MPI_##name parameters {                     \
    int error = PMPI_##name arguments;            \
    if (error == MPI_SUCCESS) action;             \
    return error;                                 \
  }

#define WRAP_WITH_REQUEST(name, parameters, arguments, action) \
  WRAP(name, (LIST parameters, MPI_Request *request), (LIST arguments, request), action)

/* A call and its non-blocking form. */
#define WRAP_BOTH(name, nonblocking, parameters, arguments, action) \
  WRAP(name, parameters, arguments, action)                         \
  WRAP_WITH_REQUEST(nonblocking, parameters, arguments, action)

WRAP(Init, (int *argc, char ***argv), (argc, argv), start_counting())
WRAP(Init_thread, (int *argc, char ***argv, int required, int *provided), (argc, argv, required, provided),
     start_counting())

/* The program's own attribute callbacks may use a handle after ours has run, and so put it back in the cache. */
WRAP(Comm_free, (MPI_Comm *comm), (comm), peers_forget_handles())
WRAP(Comm_disconnect, (MPI_Comm *comm), (comm), peers_forget_handles())
WRAP(Win_free, (MPI_Win *window), (window), peers_forget_handles())

/* Point to point */

#define SEND_PARAMETERS (const void *data, int count, MPI_Datatype type, int target, int tag, MPI_Comm comm)
#define SEND_ARGUMENTS (data, count, type, target, tag, comm)
#define WRAP_SEND_MODE(name, nonblocking)                                                              \
  WRAP_BOTH(name, nonblocking, SEND_PARAMETERS, SEND_ARGUMENTS, count_send(count, type, target, comm)) \
  WRAP_WITH_REQUEST(name##_init, SEND_PARAMETERS, SEND_ARGUMENTS, persistent_add(*request, count, type, target, comm))

WRAP_SEND_MODE(Send, Isend)
WRAP_SEND_MODE(Bsend, Ibsend)
WRAP_SEND_MODE(Ssend, Issend)
WRAP_SEND_MODE(Rsend, Irsend)

WRAP(Sendrecv,
     (const void *out, int count, MPI_Datatype type, int target, int tag, void *in, int in_count, MPI_Datatype in_type,
      int source, int in_tag, MPI_Comm comm, MPI_Status *status),
     (out, count, type, target, tag, in, in_count, in_type, source, in_tag, comm, status),
     count_send(count, type, target, comm))
WRAP(Sendrecv_replace,
     (void *data, int count, MPI_Datatype type, int target, int tag, int source, int in_tag, MPI_Comm comm,
      MPI_Status *status),
     (data, count, type, target, tag, source, in_tag, comm, status), count_send(count, type, target, comm))

int MPI_Start(MPI_Request *request) {
  Requests requests = {.count = 1, .c = request};
  PersistentSend *sends = persistent_take(requests);
  int error = PMPI_Start(request);
  persistent_return(sends, requests, error == MPI_SUCCESS);
  return error;
}

int MPI_Startall(int count, MPI_Request array[]) {
  Requests requests = {.count = count, .c = array};
  PersistentSend *sends = persistent_take(requests);
  int error = PMPI_Startall(count, array);
  persistent_return(sends, requests, error == MPI_SUCCESS);
  return error;
}

int MPI_Request_free(MPI_Request *request) {
  if (request) persistent_remove(*request);
  return PMPI_Request_free(request);
}

/* One-sided */

#define TARGET_PARAMETERS int target, MPI_Aint offset, int target_count, MPI_Datatype target_type
#define TARGET target, offset, target_count, target_type

WRAP_BOTH(Put, Rput, (const void *out, int count, MPI_Datatype type, TARGET_PARAMETERS, MPI_Win window),
          (out, count, type, TARGET, window), count_put(count, type, target, window))
WRAP_BOTH(Accumulate, Raccumulate,
          (const void *out, int count, MPI_Datatype type, TARGET_PARAMETERS, MPI_Op op, MPI_Win window),
          (out, count, type, TARGET, op, window), count_put(count, type, target, window))
WRAP_BOTH(Get, Rget, (void *in, int count, MPI_Datatype type, TARGET_PARAMETERS, MPI_Win window),
          (in, count, type, TARGET, window), count_fetch(0, type, count, type, target, window))
WRAP_BOTH(Get_accumulate, Rget_accumulate,
          (const void *out, int count, MPI_Datatype type, void *in, int in_count, MPI_Datatype in_type,
           TARGET_PARAMETERS, MPI_Op op, MPI_Win window),
          (out, count, type, in, in_count, in_type, TARGET, op, window),
          count_fetch(op == MPI_NO_OP ? 0 : count, type, in_count, in_type, target, window))
WRAP(Fetch_and_op,
     (const void *out, void *in, MPI_Datatype type, int target, MPI_Aint offset, MPI_Op op, MPI_Win window),
     (out, in, type, target, offset, op, window), count_fetch(op == MPI_NO_OP ? 0 : 1, type, 1, type, target, window))
WRAP(Compare_and_swap,
     (const void *out, const void *compared, void *in, MPI_Datatype type, int target, MPI_Aint offset, MPI_Win window),
     (out, compared, in, type, target, offset, window), count_fetch(2, type, 1, type, target, window))

/* Collectives. The buffer that is sent (OUT) and the one that is received (IN) each come in three forms. */

#define OUT_PARAMETERS const void *out, int count, MPI_Datatype type
#define OUT out, count, type
#define OUT_BLOCKS EVEN(count, type)
#define OUT_V_PARAMETERS const void *out, const int counts[], const int offsets[], MPI_Datatype type
#define OUT_V out, counts, offsets, type
#define OUT_V_BLOCKS UNEVEN(counts, type)
#define OUT_W_PARAMETERS(Offset) \
  const void *out, const int out_counts[], const Offset offsets[], const MPI_Datatype out_types[]
#define OUT_W out, out_counts, offsets, out_types
#define OUT_W_BLOCKS ((Blocks){.counts = out_counts, .types = out_types})

#define IN_PARAMETERS void *in, int in_count, MPI_Datatype in_type
#define IN in, in_count, in_type
#define IN_BLOCKS EVEN(in_count, in_type)
#define IN_V_PARAMETERS void *in, const int in_counts[], const int in_offsets[], MPI_Datatype in_type
#define IN_V in, in_counts, in_offsets, in_type
#define IN_V_BLOCKS UNEVEN(in_counts, in_type)
#define IN_W_PARAMETERS(Offset) \
  void *in, const int in_counts[], const Offset in_offsets[], const MPI_Datatype in_types[]
#define IN_W in, in_counts, in_offsets, in_types
#define IN_W_BLOCKS ((Blocks){.counts = in_counts, .types = in_types})

#define REDUCTION_PARAMETERS const void *out, void *in, int count, MPI_Datatype type, MPI_Op op
#define REDUCTION out, in, count, type, op

#define WRAP_COLLECTIVE(name, nonblocking, parameters, arguments, action) \
  WRAP_BOTH(name, nonblocking, (LIST parameters, MPI_Comm comm), (LIST arguments, comm), action)

WRAP_BOTH(Barrier, Ibarrier, (MPI_Comm comm), (comm), model_barrier(comm))
WRAP_COLLECTIVE(Bcast, Ibcast, (IN_PARAMETERS, int root), (IN, root), model_bcast(IN_BLOCKS, root, comm))
WRAP_COLLECTIVE(Gather, Igather, (OUT_PARAMETERS, IN_PARAMETERS, int root), (OUT, IN, root),
                model_gather(OUT_BLOCKS, root, comm))
WRAP_COLLECTIVE(Gatherv, Igatherv, (OUT_PARAMETERS, IN_V_PARAMETERS, int root), (OUT, IN_V, root),
                model_gatherv(OUT_BLOCKS, root, comm))
WRAP_COLLECTIVE(Scatter, Iscatter, (OUT_PARAMETERS, IN_PARAMETERS, int root), (OUT, IN, root),
                model_scatter(OUT_BLOCKS, IN_BLOCKS, root, comm))
WRAP_COLLECTIVE(Scatterv, Iscatterv, (OUT_V_PARAMETERS, IN_PARAMETERS, int root), (OUT_V, IN, root),
                model_scatterv(OUT_V_BLOCKS, root, comm))
WRAP_COLLECTIVE(Allgather, Iallgather, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
                model_allgather(OUT_BLOCKS, IN_BLOCKS, comm))
WRAP_COLLECTIVE(Allgatherv, Iallgatherv, (OUT_PARAMETERS, IN_V_PARAMETERS), (OUT, IN_V),
                model_allgather(OUT_BLOCKS, IN_V_BLOCKS, comm))
WRAP_COLLECTIVE(Alltoall, Ialltoall, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
                model_alltoall(out == MPI_IN_PLACE ? IN_BLOCKS : OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Alltoallv, Ialltoallv, (OUT_V_PARAMETERS, IN_V_PARAMETERS), (OUT_V, IN_V),
                model_alltoall(out == MPI_IN_PLACE ? IN_V_BLOCKS : OUT_V_BLOCKS, comm))
WRAP_COLLECTIVE(Alltoallw, Ialltoallw, (OUT_W_PARAMETERS(int), IN_W_PARAMETERS(int)), (OUT_W, IN_W),
                model_alltoall(out == MPI_IN_PLACE ? IN_W_BLOCKS : OUT_W_BLOCKS, comm))

WRAP_COLLECTIVE(Reduce, Ireduce, (REDUCTION_PARAMETERS, int root), (REDUCTION, root),
                model_reduce(OUT_BLOCKS, root, comm))
WRAP_COLLECTIVE(Allreduce, Iallreduce, (REDUCTION_PARAMETERS), (REDUCTION), model_allreduce(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Scan, Iscan, (REDUCTION_PARAMETERS), (REDUCTION), model_scan(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Exscan, Iexscan, (REDUCTION_PARAMETERS), (REDUCTION), model_scan(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION_PARAMETERS), (REDUCTION),
                model_reduce_scatter(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Reduce_scatter, Ireduce_scatter,
                (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op),
                (out, in, counts, type, op), model_reduce_scatter(OUT_V_BLOCKS, comm))

WRAP_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
                model_neighbours(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (OUT_PARAMETERS, IN_V_PARAMETERS), (OUT, IN_V),
                model_neighbours(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (OUT_PARAMETERS, IN_PARAMETERS), (OUT, IN),
                model_neighbours(OUT_BLOCKS, comm))
WRAP_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (OUT_V_PARAMETERS, IN_V_PARAMETERS), (OUT_V, IN_V),
                model_neighbours(OUT_V_BLOCKS, comm))
WRAP_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, (OUT_W_PARAMETERS(MPI_Aint), IN_W_PARAMETERS(MPI_Aint)),
                (OUT_W, IN_W), model_neighbours(OUT_W_BLOCKS, comm))
