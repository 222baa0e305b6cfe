#include "collectives.h"

#include <stdlib.h>

#include "algorithms.h"
#include "datatypes.h"
#include "ledger.h"
#include "peers.h"

static uint64_t block_bytes(Blocks blocks, int i) {
  MPI_Datatype type = blocks.types ? blocks.types[i] : blocks.type;
  if (blocks.fortran_types) type = PMPI_Type_f2c(blocks.fortran_types[i]);
  return bytes_of(blocks.counts ? blocks.counts[i] : blocks.count, type);
}

static void post(Peers *peers, int rank, uint64_t bytes, uint64_t times) {
  int peer = world_rank(peers, rank);
  if (peer >= 0 && times) book(MODELLED, peer, bytes, times);
}

/* Only a barrier sends empty messages. */
static void send(Peers *peers, int rank, uint64_t bytes) {
  if (bytes) post(peers, rank, bytes, 1);
}

static void send_to_each(Peers *peers, Blocks blocks) {
  for (int rank = 0; rank < peers->size; rank++)
    if (peers->inter || rank != peers->rank) send(peers, rank, block_bytes(blocks, rank));
}

static int min(int a, int b) { return a < b ? a : b; }
static int lowest_bit(int n) { return n & -n; }
static int highest_bit(int n) { return n ? 1 << (31 - __builtin_clz(n)) : 0; }
/* The rank that is `steps` further round the ring; `steps` is at least -size. */
static int ahead(const Peers *peers, int steps) { return (peers->rank + steps + peers->size) % peers->size; }
static bool is_root(const Peers *peers, int root) { return root == (peers->inter ? MPI_ROOT : peers->rank); }
/* On an intercommunicator, the root's own group passes a negative root. */
static bool sends_to_root(const Peers *peers, int root) { return root >= 0 && !is_root(peers, root); }

/* Bruck */
void model_barrier(MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (peers->inter)
    for (int rank = 0; rank < peers->size; rank++) post(peers, rank, 0, 1);
  else
    for (int d = 1; d < peers->size; d *= 2) post(peers, ahead(peers, d), 0, 1);
}

/* A binomial or a binary tree */
void model_bcast(Blocks data, int root, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (peers->inter) {
    if (is_root(peers, root)) send_to_each(peers, data);
    return;
  }
  int r = ahead(peers, -root);
  bool binary = algorithms.bcast_binary_tree;
  int first = binary ? highest_bit(r + 1) : r ? 2 * highest_bit(r) : 1, last = binary ? 2 * first : peers->size;
  for (int d = first; d <= last && r + d < peers->size; d *= 2) send(peers, ahead(peers, d), block_bytes(data, 0));
}

/* One step up a binomial tree, with one block or with those of this rank's whole subtree. */
static void send_to_parent(Blocks data, bool gathering, int root, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers || !sends_to_root(peers, root)) return;
  if (peers->inter) {
    send(peers, root, block_bytes(data, 0));
    return;
  }
  int r = ahead(peers, -root), subtree = min(lowest_bit(r), peers->size - r);
  send(peers, ahead(peers, -lowest_bit(r)), block_bytes(data, 0) * (gathering ? subtree : 1));
}

void model_reduce(Blocks data, int root, MPI_Comm comm) { send_to_parent(data, false, root, comm); }

void model_gather(Blocks sent, int root, MPI_Comm comm) { send_to_parent(sent, true, root, comm); }

/* Direct */
void model_gatherv(Blocks sent, int root, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (peers && sends_to_root(peers, root)) send(peers, root, block_bytes(sent, 0));
}

/* Direct */
void model_scatterv(Blocks sent, int root, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (peers && is_root(peers, root)) send_to_each(peers, sent);
}

/* Gather's tree, downwards */
void model_scatter(Blocks sent, Blocks received, int root, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (peers->inter) {
    model_scatterv(sent, root, comm);
    return;
  }
  int r = ahead(peers, -root), subtree = r ? min(lowest_bit(r), peers->size - r) : peers->size;
  uint64_t bytes = block_bytes(r ? received : sent, 0);
  for (int d = 1; d < subtree; d *= 2) send(peers, ahead(peers, d), bytes * min(d, subtree - d));
}

/* Beyond the largest power of two, the first even ranks hand their data to the next rank and wait for the result. */
static void recursive_doubling(Peers *peers, uint64_t bytes) {
  int rank = peers->rank, power = highest_bit(peers->size), extra = peers->size - power;
  bool paired = rank < 2 * extra;
  if (paired) send(peers, rank ^ 1, bytes);
  if (paired && rank % 2 == 0) return;
  for (int d = 1; d < power; d *= 2) {
    int partner = (paired ? rank / 2 : rank - extra) ^ d;
    send(peers, partner < extra ? 2 * partner + 1 : partner + extra, bytes);
  }
}

/* Passes on to the next rank every block but one. */
static void ring(Peers *peers, Blocks blocks, int kept) {
  int next = ahead(peers, 1);
  if (blocks.counts) {
    for (int i = 0; i < peers->size; i++)
      if (i != kept) send(peers, next, block_bytes(blocks, i));
  } else {
    uint64_t bytes = block_bytes(blocks, 0);
    if (bytes) post(peers, next, bytes, peers->size - 1);
  }
}

/* Recursive doubling, or twice round a ring if there is an element for each rank */
void model_allreduce(Blocks data, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (peers->inter) {
    send_to_each(peers, data);
  } else if (algorithms.allreduce_ring && data.count >= peers->size) {
    uint64_t share = block_bytes(data, 0) / peers->size;
    if (share) post(peers, ahead(peers, 1), share, 2 * (peers->size - 1));
  } else {
    recursive_doubling(peers, block_bytes(data, 0));
  }
}

/* A ring, or Bruck for even blocks */
void model_allgather(Blocks sent, Blocks received, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (peers->inter) send_to_each(peers, sent);
  else if (algorithms.allgather_bruck && !received.counts)
    for (int d = 1; d < peers->size; d *= 2)
      send(peers, ahead(peers, -d), block_bytes(received, 0) * min(d, peers->size - d));
  else ring(peers, received, ahead(peers, 1));
}

/* Pairwise */
void model_alltoall(Blocks sent, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (peers) send_to_each(peers, sent);
}

/* A ring */
void model_reduce_scatter(Blocks received, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  if (!peers->inter) {
    ring(peers, received, peers->rank);
    return;
  }
  /* How the other group divides the vector is not known here. */
  uint64_t total = 0;
  for (int i = 0; i < peers->local_size; i++) total += block_bytes(received, i);
  for (int rank = 0; rank < peers->size; rank++) send(peers, rank, total / peers->size);
}

/* A chain */
void model_scan(Blocks data, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (peers && peers->rank + 1 < peers->size) send(peers, peers->rank + 1, block_bytes(data, 0));
}

/* The ranks that a neighbourhood collective sends to, in the order of its blocks. The caller frees them. */
static int *neighbours_of(MPI_Comm comm, int rank, int *count) {
  int topology, *targets;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    int dimensions;
    PMPI_Cartdim_get(comm, &dimensions);
    targets = NEW(int, *count = 2 * dimensions);
    for (int d = 0; d < dimensions; d++) PMPI_Cart_shift(comm, d, 1, &targets[2 * d], &targets[2 * d + 1]);
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, rank, count);
    targets = NEW(int, *count);
    PMPI_Graph_neighbors(comm, rank, *count, targets);
  } else {
    int in, weighted;
    PMPI_Dist_graph_neighbors_count(comm, &in, count, &weighted);
    targets = NEW(int, 2 * (*count + in));
    int *weights = targets + *count, *sources = weights + *count;
    PMPI_Dist_graph_neighbors(comm, in, sources, sources + in, *count, targets, weights);
  }
  return targets;
}

/* Direct */
void model_neighbours(Blocks sent, MPI_Comm comm) {
  Peers *peers = comm_peers(comm);
  if (!peers) return;
  int count, *targets = neighbours_of(comm, peers->rank, &count);
  for (int i = 0; i < count; i++)
    if (targets[i] != MPI_PROC_NULL) send(peers, targets[i], block_bytes(sent, i));
  free(targets);
}
