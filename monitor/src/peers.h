/* From the ranks of a communicator or window to world ranks. */
#ifndef PEERS_H
#define PEERS_H

#include <mpi.h>
#include <stdbool.h>

#include "cache.h"
#include "support.h"

enum { OUTSIDE_WORLD = -1, UNTRANSLATED = -2 };

/* It is an attribute of its communicator or window, so MPI says when it ends. */
typedef struct {
  bool inter;
  int rank, local_size;
  /* Those that can be sent to: the remote group of an intercommunicator. */
  MPI_Group group;
  int size;
  /* Filled on first use, since Open MPI takes time linear in the world's size for each rank. */
  int world[];
} Peers;

typedef struct {
  uintptr_t handle;
  uint64_t epoch;
  Peers *peers;
} KnownPeers;

extern PER_THREAD KnownPeers known_peers[CACHE_SLOTS];
/* Goes up whenever a handle is freed, which voids every thread's cache. */
extern uint64_t peers_epoch;

void peers_start(void);
void peers_stop(void);
void peers_forget_handles(void);
/* Whether something was sent to a process of another MPI_COMM_WORLD, which has no place in the matrix. */
bool peers_met_outsider(void);

Peers *find_comm_peers(MPI_Comm comm, KnownPeers *slot);
Peers *find_window_peers(MPI_Win window, KnownPeers *slot);
int translate_rank(Peers *peers, int rank);

static inline bool is_known(const KnownPeers *slot, uintptr_t handle) {
  return slot->handle == handle && slot->epoch == __atomic_load_n(&peers_epoch, __ATOMIC_ACQUIRE);
}

/* These two give NULL while the library is not counting. */
static inline Peers *comm_peers(MPI_Comm comm) {
  KnownPeers *slot = &known_peers[hash_handle((uintptr_t)comm, CACHE_BITS)];
  return UNLIKELY(!is_known(slot, (uintptr_t)comm)) ? find_comm_peers(comm, slot) : slot->peers;
}

static inline Peers *window_peers(MPI_Win window) {
  KnownPeers *slot = &known_peers[hash_handle((uintptr_t)window, CACHE_BITS)];
  return UNLIKELY(!is_known(slot, (uintptr_t)window)) ? find_window_peers(window, slot) : slot->peers;
}

/* Negative if there is nobody to count, as for MPI_PROC_NULL. */
static inline int world_rank(Peers *peers, int rank) {
  if (UNLIKELY(!peers || (unsigned)rank >= (unsigned)peers->size)) return OUTSIDE_WORLD;
  int world = __atomic_load_n(&peers->world[rank], __ATOMIC_RELAXED);
  return UNLIKELY(world == UNTRANSLATED) ? translate_rank(peers, rank) : world;
}

#endif
