/* The same functions for Fortran, since Open MPI's bindings call PMPI directly. Each passes its arguments on untouched
 * to the Fortran profiling interface. `use mpi_f08` passes the same as mpif.h and `use mpi`, except that it may leave
 * out the error code, so one wrapper serves all three. */
#include "collectives.h"
#include "lifetime.h"
#include "persistent.h"
#include "transfers.h"

/* Fortran's MPI_IN_PLACE is the address of this common block. */
extern MPI_Fint mpi_fortran_in_place_;

/* Every argument is an address. POINTERS(a, b) is `MPI_Fint *a, MPI_Fint *b,`. */
#define P1(a) MPI_Fint *a,
#define P2(a, ...) P1(a) P1(__VA_ARGS__)
#define P3(a, ...) P1(a) P2(__VA_ARGS__)
#define P4(a, ...) P1(a) P3(__VA_ARGS__)
#define P5(a, ...) P1(a) P4(__VA_ARGS__)
#define P6(a, ...) P1(a) P5(__VA_ARGS__)
#define P7(a, ...) P1(a) P6(__VA_ARGS__)
#define P8(a, ...) P1(a) P7(__VA_ARGS__)
#define P9(a, ...) P1(a) P8(__VA_ARGS__)
#define P10(a, ...) P1(a) P9(__VA_ARGS__)
#define P11(a, ...) P1(a) P10(__VA_ARGS__)
#define P12(a, ...) P1(a) P11(__VA_ARGS__)
#define P13(a, ...) P1(a) P12(__VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) n
#define POINTERS(...) FOURTEENTH(__VA_ARGS__, P13, P12, P11, P10, P9, P8, P7, P6, P5, P4, P3, P2, P1, )(__VA_ARGS__)
#define LIST(...) __VA_ARGS__

#define EXPORT __attribute__((visibility("default")))

/* Opens the definition of mpi_<name>_, which also gets the names that mpi_f08 and -fsecond-underscore call. The name
 * without an underscore is left alone: C libraries have functions of their own called mpi_init or mpi_bcast. */
#define DEFINE(name, ...)                                                              \
  void pmpi_##name##_(__VA_ARGS__);                                                    \
  EXPORT void mpi_##name##__(__VA_ARGS__) __attribute__((alias("mpi_" #name "_")));    \
  EXPORT void mpi_##name##_f08_(__VA_ARGS__) __attribute__((alias("mpi_" #name "_"))); \
  EXPORT void mpi_##name##_(__VA_ARGS__)

#define WRAP(name, arguments, action)                 \
  DEFINE(name, POINTERS arguments MPI_Fint *result) { \
    MPI_Fint error;                                   \
    pmpi_##name##_(LIST arguments, &error);           \
    if (error == MPI_SUCCESS) action;                 \
    if (result) *result = error;                      \
  }

/* A call and its non-blocking form. */
#define WRAP_BOTH(name, nonblocking, arguments, action) \
  WRAP(name, arguments, action)                         \
  WRAP(nonblocking, (LIST arguments, request), action)

#define COMM PMPI_Comm_f2c(*comm)
#define WINDOW PMPI_Win_f2c(*window)
#define TYPE PMPI_Type_f2c(*type)
#define IN_TYPE PMPI_Type_f2c(*in_type)

DEFINE(init, MPI_Fint *result) {
  MPI_Fint error;
  pmpi_init_(&error);
  if (error == MPI_SUCCESS) start_counting();
  if (result) *result = error;
}

WRAP(init_thread, (required, provided), start_counting())
WRAP(comm_free, (comm), peers_forget_handles())
WRAP(comm_disconnect, (comm), peers_forget_handles())
WRAP(win_free, (window), peers_forget_handles())

/* Point to point */

#define WRAP_SEND_MODE(name)                                                                                \
  WRAP_BOTH(name, i##name, (data, count, type, target, tag, comm), count_send(*count, TYPE, *target, COMM)) \
  WRAP(name##_init, (data, count, type, target, tag, comm, request),                                        \
       persistent_add(PMPI_Request_f2c(*request), *count, TYPE, *target, COMM))

WRAP_SEND_MODE(send)
WRAP_SEND_MODE(bsend)
WRAP_SEND_MODE(ssend)
WRAP_SEND_MODE(rsend)

WRAP(sendrecv, (out, count, type, target, tag, in, in_count, in_type, source, in_tag, comm, status),
     count_send(*count, TYPE, *target, COMM))
WRAP(sendrecv_replace, (data, count, type, target, tag, source, in_tag, comm, status),
     count_send(*count, TYPE, *target, COMM))

DEFINE(start, MPI_Fint *request, MPI_Fint *result) {
  MPI_Fint error;
  Requests requests = {.count = 1, .fortran = request};
  PersistentSend *sends = persistent_take(requests);
  pmpi_start_(request, &error);
  persistent_return(sends, requests, error == MPI_SUCCESS);
  if (result) *result = error;
}

DEFINE(startall, MPI_Fint *count, MPI_Fint *array, MPI_Fint *result) {
  MPI_Fint error;
  Requests requests = {.count = *count, .fortran = array};
  PersistentSend *sends = persistent_take(requests);
  pmpi_startall_(count, array, &error);
  persistent_return(sends, requests, error == MPI_SUCCESS);
  if (result) *result = error;
}

DEFINE(request_free, MPI_Fint *request, MPI_Fint *result) {
  MPI_Fint error;
  persistent_remove(PMPI_Request_f2c(*request));
  pmpi_request_free_(request, &error);
  if (result) *result = error;
}

/* One-sided */

#define TARGET target, offset, target_count, target_type
#define UNLESS_NO_OP(count) (PMPI_Op_f2c(*op) == MPI_NO_OP ? 0 : (count))

WRAP_BOTH(put, rput, (out, count, type, TARGET, window), count_put(*count, TYPE, *target, WINDOW))
WRAP_BOTH(accumulate, raccumulate, (out, count, type, TARGET, op, window), count_put(*count, TYPE, *target, WINDOW))
WRAP_BOTH(get, rget, (in, count, type, TARGET, window), count_fetch(0, TYPE, *count, TYPE, *target, WINDOW))
WRAP_BOTH(get_accumulate, rget_accumulate, (out, count, type, in, in_count, in_type, TARGET, op, window),
          count_fetch(UNLESS_NO_OP(*count), TYPE, *in_count, IN_TYPE, *target, WINDOW))
WRAP(fetch_and_op, (out, in, type, target, offset, op, window),
     count_fetch(UNLESS_NO_OP(1), TYPE, 1, TYPE, *target, WINDOW))
WRAP(compare_and_swap, (out, compared, in, type, target, offset, window),
     count_fetch(2, TYPE, 1, TYPE, *target, WINDOW))

/* Collectives. The buffer that is sent (OUT) and the one that is received (IN) each come in three forms. */

#define OUT out, count, type
#define OUT_BLOCKS EVEN(*count, TYPE)
#define OUT_V out, count, offsets, type
#define OUT_V_BLOCKS UNEVEN(count, TYPE)
#define OUT_W_BLOCKS ((Blocks){.counts = count, .fortran_types = type})

#define IN in, in_count, in_type
#define IN_BLOCKS EVEN(*in_count, IN_TYPE)
#define IN_V in, in_count, in_offsets, in_type
#define IN_V_BLOCKS UNEVEN(in_count, IN_TYPE)
#define IN_W_BLOCKS ((Blocks){.counts = in_count, .fortran_types = in_type})

#define IN_PLACE (out == &mpi_fortran_in_place_)
#define REDUCTION out, in, count, type, op
#define WRAP_COLLECTIVE(name, arguments, action) WRAP_BOTH(name, i##name, arguments, action)

WRAP_COLLECTIVE(barrier, (comm), model_barrier(COMM))
WRAP_COLLECTIVE(bcast, (IN, root, comm), model_bcast(IN_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(gather, (OUT, IN, root, comm), model_gather(OUT_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(gatherv, (OUT, IN_V, root, comm), model_gatherv(OUT_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(scatter, (OUT, IN, root, comm), model_scatter(OUT_BLOCKS, IN_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(scatterv, (OUT_V, IN, root, comm), model_scatterv(OUT_V_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(allgather, (OUT, IN, comm), model_allgather(OUT_BLOCKS, IN_BLOCKS, COMM))
WRAP_COLLECTIVE(allgatherv, (OUT, IN_V, comm), model_allgather(OUT_BLOCKS, IN_V_BLOCKS, COMM))
WRAP_COLLECTIVE(alltoall, (OUT, IN, comm), model_alltoall(IN_PLACE ? IN_BLOCKS : OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(alltoallv, (OUT_V, IN_V, comm), model_alltoall(IN_PLACE ? IN_V_BLOCKS : OUT_V_BLOCKS, COMM))
WRAP_COLLECTIVE(alltoallw, (OUT_V, IN_V, comm), model_alltoall(IN_PLACE ? IN_W_BLOCKS : OUT_W_BLOCKS, COMM))

WRAP_COLLECTIVE(reduce, (REDUCTION, root, comm), model_reduce(OUT_BLOCKS, *root, COMM))
WRAP_COLLECTIVE(allreduce, (REDUCTION, comm), model_allreduce(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(scan, (REDUCTION, comm), model_scan(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(exscan, (REDUCTION, comm), model_scan(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(reduce_scatter_block, (REDUCTION, comm), model_reduce_scatter(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(reduce_scatter, (REDUCTION, comm), model_reduce_scatter(OUT_V_BLOCKS, COMM))

WRAP_COLLECTIVE(neighbor_allgather, (OUT, IN, comm), model_neighbours(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(neighbor_allgatherv, (OUT, IN_V, comm), model_neighbours(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(neighbor_alltoall, (OUT, IN, comm), model_neighbours(OUT_BLOCKS, COMM))
WRAP_COLLECTIVE(neighbor_alltoallv, (OUT_V, IN_V, comm), model_neighbours(OUT_V_BLOCKS, COMM))
WRAP_COLLECTIVE(neighbor_alltoallw, (OUT_V, IN_V, comm), model_neighbours(OUT_W_BLOCKS, COMM))
