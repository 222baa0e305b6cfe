/* On 8 ranks. For the collectives that Open MPI was measured on, it prints the modelled messages, a line for each call:
 * "name ranks: source target bytes messages, ...", with ranks counted from the root. The others it checks itself. */
#include "watch.h"

#define WORLD MPI_COMM_WORLD
#define EXPECT_MODELLED(condition, messages, bytes) EXPECT_SENT(MPI_M_COLL_ONLY, condition, messages, bytes)

/* Makes a call and then its non-blocking form, and does `after` for each. */
#define BOTH(after, blocking, nonblocking, ...) \
  do {                                          \
    MPI_Request request;                        \
    blocking(__VA_ARGS__);                      \
    after;                                      \
    nonblocking(__VA_ARGS__, &request);         \
    MPI_Wait(&request, MPI_STATUS_IGNORE);      \
    after;                                      \
  } while (0)

enum { COUNT = 120 };
static double out[MOST_RANKS * COUNT], in[MOST_RANKS * COUNT];

static void print_messages(const char *name, MPI_M_msid id, int n, int root) {
  unsigned long counts[MOST_RANKS * MOST_RANKS], sizes[MOST_RANKS * MOST_RANKS];
  EXPECT(MPI_M_suspend(id), MPI_SUCCESS);
  EXPECT(MPI_M_rootgather_data(id, 0, counts, sizes, MPI_M_COLL_ONLY), MPI_SUCCESS);
  EXPECT(MPI_M_reset(id), MPI_SUCCESS);
  EXPECT(MPI_M_continue(id), MPI_SUCCESS);
  if (rank != 0) return;
  printf("%s %d", name, n);
  for (int i = 0, printed = 0; i < n * n; i++) {
    int cell = (i / n + root) % n * n + (i % n + root) % n;
    if (counts[cell]) printf("%c %d %d %lu %lu", printed++ ? ',' : ':', i / n, i % n, sizes[cell], counts[cell]);
  }
  printf("\n");
}

static void print_measured(int n, int root) {
  MPI_Comm comm;
  MPI_M_msid id;
  MPI_Comm_split(WORLD, rank < n ? 0 : MPI_UNDEFINED, rank ? -rank : -size, &comm);
  if (comm == MPI_COMM_NULL) return;
  EXPECT(MPI_M_start(comm, &id), MPI_SUCCESS);
#define PRINT(root, blocking, ...) BOTH(print_messages(#blocking, id, n, root), blocking, __VA_ARGS__)
#define BUFFERS out, COUNT, MPI_DOUBLE, in, COUNT, MPI_DOUBLE
  PRINT(root, MPI_Bcast, MPI_Ibcast, in, COUNT, MPI_DOUBLE, root, comm);
  PRINT(root, MPI_Reduce, MPI_Ireduce, out, in, COUNT, MPI_DOUBLE, MPI_SUM, root, comm);
  PRINT(root, MPI_Gather, MPI_Igather, BUFFERS, root, comm);
  PRINT(root, MPI_Scatter, MPI_Iscatter, BUFFERS, root, comm);
  PRINT(0, MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, in, COUNT, MPI_DOUBLE, MPI_SUM, comm);
  PRINT(0, MPI_Allgather, MPI_Iallgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, COUNT, MPI_DOUBLE, comm);
  PRINT(0, MPI_Alltoall, MPI_Ialltoall, BUFFERS, comm);
  PRINT(0, MPI_Barrier, MPI_Ibarrier, comm);
  EXPECT(MPI_M_suspend(id), MPI_SUCCESS);
}

/* Rank r's block is r doubles, so rank 0's is empty. */
static void uneven(void) {
  int counts[MOST_RANKS], own[MOST_RANKS], sums[MOST_RANKS], offsets[MOST_RANKS], bytes[MOST_RANKS], total = 0;
  MPI_Datatype types[MOST_RANKS], own_types[MOST_RANKS];
  for (int r = 0; r < size; r++) {
    total += counts[r] = r;
    own[r] = rank;
    sums[r] = r + rank;
    offsets[r] = r * COUNT;
    bytes[r] = r * COUNT * 8;
    types[r] = r % 2 ? MPI_INT : MPI_DOUBLE;
    own_types[r] = rank % 2 ? MPI_INT : MPI_DOUBLE;
  }
  BOTH(EXPECT_MODELLED(peer == 2 && rank != 2 && rank, 1, 8 * rank), MPI_Gatherv, MPI_Igatherv, out, rank, MPI_DOUBLE,
       in, rank == 2 ? counts : NULL, offsets, MPI_DOUBLE, 2, WORLD);
  BOTH(EXPECT_MODELLED(rank == 2 && peer != 2 && peer, 1, 8 * peer), MPI_Scatterv, MPI_Iscatterv, out,
       rank == 2 ? counts : NULL, offsets, MPI_DOUBLE, in, rank, MPI_DOUBLE, 2, WORLD);
  BOTH(EXPECT_MODELLED(peer == next, size - 1 - (next > 0), 8 * (total - next)), MPI_Allgatherv, MPI_Iallgatherv, out,
       rank, MPI_DOUBLE, in, counts, offsets, MPI_DOUBLE, WORLD);
  BOTH(EXPECT_MODELLED(peer != rank && peer, 1, 8 * peer), MPI_Alltoallv, MPI_Ialltoallv, out, counts, offsets,
       MPI_DOUBLE, in, own, offsets, MPI_DOUBLE, WORLD);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, sums, offsets, MPI_DOUBLE, WORLD);
  EXPECT_MODELLED(peer != rank, 1, 8 * (peer + rank));
  BOTH(EXPECT_MODELLED(peer != rank && peer, 1, (peer % 2 ? 4 : 8) * peer), MPI_Alltoallw, MPI_Ialltoallw, out, counts,
       bytes, types, in, own, bytes, own_types, WORLD);
  BOTH(EXPECT_MODELLED(peer == next, size - 1 - (rank > 0), 8 * (total - rank)), MPI_Reduce_scatter,
       MPI_Ireduce_scatter, out, in, counts, MPI_DOUBLE, MPI_SUM, WORLD);
}

static void chains(void) {
#define REDUCTION out, in, 3, MPI_DOUBLE, MPI_SUM, WORLD
  BOTH(EXPECT_MODELLED(peer == rank + 1, 1, 24), MPI_Scan, MPI_Iscan, REDUCTION);
  BOTH(EXPECT_MODELLED(peer == rank + 1, 1, 24), MPI_Exscan, MPI_Iexscan, REDUCTION);
  BOTH(EXPECT_MODELLED(peer == next, size - 1, 24 * (size - 1)), MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
       REDUCTION);
  MPI_Bcast(in, 0, MPI_DOUBLE, 0, WORLD);
  MPI_Barrier(MPI_COMM_SELF);
  MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  EXPECT_ROW(MPI_M_ALL_COMM, 0, 0);
}

static void neighbours(void) {
  MPI_Comm line, ring;
  int open = 0, counts[] = {1, 2}, received[] = {2, 1}, offsets[] = {0, COUNT};
  MPI_Cart_create(WORLD, 1, &size, &open, 0, &line);
  BOTH(EXPECT_MODELLED(peer == rank - 1 || peer == rank + 1, 1, peer < rank ? 8 : 16), MPI_Neighbor_alltoallv,
       MPI_Ineighbor_alltoallv, out, counts, offsets, MPI_DOUBLE, in, received, offsets, MPI_DOUBLE, line);
  MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, counts, 1, &next, counts, MPI_INFO_NULL, 0, &ring);
  BOTH(EXPECT_MODELLED(peer == next, 1, 8 * COUNT), MPI_Neighbor_allgather, MPI_Ineighbor_allgather, BUFFERS, ring);
}

/* Ranks 0 to 2 against the rest. */
static void between_groups(void) {
  MPI_Comm group, inter;
  int low = rank < 3, root = rank == 1 ? MPI_ROOT : low ? MPI_PROC_NULL : 1;
  MPI_Comm_split(WORLD, low, rank, &group);
  MPI_Intercomm_create(group, 0, WORLD, low ? 3 : 0, 0, &inter);
  MPI_Bcast(in, 2, MPI_DOUBLE, root, inter);
  EXPECT_MODELLED(rank == 1 && peer >= 3, 1, 16);
  MPI_Gather(BUFFERS, root, inter);
  EXPECT_MODELLED(!low && peer == 1, 1, 8 * COUNT);
  MPI_Allreduce(out, in, 2, MPI_DOUBLE, MPI_SUM, inter);
  EXPECT_MODELLED((peer < 3) != low, 1, 16);
}

int main(void) {
  begin_watch(MPI_THREAD_SINGLE);
  uneven();
  chains();
  neighbours();
  between_groups();
  print_measured(8, 0);
  print_measured(6, 4);
  return end_watch();
}
