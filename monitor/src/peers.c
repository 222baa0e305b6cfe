#include "peers.h"

#include <pthread.h>
#include <stdlib.h>

PER_THREAD KnownPeers known_peers[CACHE_SLOTS];
uint64_t peers_epoch = 1;

static bool counting, met_outsider;
static int comm_key, window_key;
static MPI_Group world_group;
/* Keeps two threads from attaching peers to one handle. MPI's callbacks never take it. */
static pthread_mutex_t attaching = PTHREAD_MUTEX_INITIALIZER;

void peers_forget_handles(void) { __atomic_fetch_add(&peers_epoch, 1, __ATOMIC_ACQ_REL); }

bool peers_met_outsider(void) { return met_outsider; }

static int release(Peers *peers) {
  peers_forget_handles();
  /* MPI_Finalize frees what the program left, at a stage when MPI may no longer be called. */
  if (counting) PMPI_Group_free(&peers->group);
  free(peers);
  return MPI_SUCCESS;
}

static int on_comm_free(MPI_Comm comm, int key, void *peers, void *extra) {
  (void)comm, (void)key, (void)extra;
  return release(peers);
}

static int on_window_free(MPI_Win window, int key, void *peers, void *extra) {
  (void)window, (void)key, (void)extra;
  return release(peers);
}

void peers_start(void) {
  PMPI_Comm_group(MPI_COMM_WORLD, &world_group);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_comm_free, &comm_key, NULL);
  PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_window_free, &window_key, NULL);
  counting = true;
}

void peers_stop(void) {
  counting = false;
  peers_forget_handles();
  PMPI_Group_free(&world_group);
}

static Peers *create(MPI_Group group) {
  int size;
  PMPI_Group_size(group, &size);
  Peers *peers = allocate(1, sizeof(Peers) + size * sizeof(int));
  peers->group = group;
  peers->size = size;
  for (int rank = 0; rank < size; rank++) peers->world[rank] = group == world_group ? rank : UNTRANSLATED;
  return peers;
}

static Peers *attach_to_comm(MPI_Comm comm) {
  int inter;
  MPI_Group group;
  PMPI_Comm_test_inter(comm, &inter);
  (inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group);
  Peers *peers = create(group);
  peers->inter = inter;
  PMPI_Comm_rank(comm, &peers->rank);
  PMPI_Comm_size(comm, &peers->local_size);
  PMPI_Comm_set_attr(comm, comm_key, peers);
  return peers;
}

static Peers *attach_to_window(MPI_Win window) {
  MPI_Group group;
  PMPI_Win_get_group(window, &group);
  Peers *peers = create(group);
  PMPI_Win_set_attr(window, window_key, peers);
  return peers;
}

static Peers *remember(KnownPeers *slot, uintptr_t handle, Peers *peers) {
  *slot = (KnownPeers){handle, __atomic_load_n(&peers_epoch, __ATOMIC_ACQUIRE), peers};
  return peers;
}

Peers *find_comm_peers(MPI_Comm comm, KnownPeers *slot) {
  if (!counting) return NULL;
  Peers *peers;
  int found;
  pthread_mutex_lock(&attaching);
  PMPI_Comm_get_attr(comm, comm_key, &peers, &found);
  if (!found) peers = attach_to_comm(comm);
  pthread_mutex_unlock(&attaching);
  return remember(slot, (uintptr_t)comm, peers);
}

Peers *find_window_peers(MPI_Win window, KnownPeers *slot) {
  if (!counting) return NULL;
  Peers *peers;
  int found;
  pthread_mutex_lock(&attaching);
  PMPI_Win_get_attr(window, window_key, &peers, &found);
  if (!found) peers = attach_to_window(window);
  pthread_mutex_unlock(&attaching);
  return remember(slot, (uintptr_t)window, peers);
}

int translate_rank(Peers *peers, int rank) {
  int world;
  PMPI_Group_translate_ranks(peers->group, 1, &rank, world_group, &world);
  if (world == MPI_UNDEFINED) {
    world = OUTSIDE_WORLD;
    __atomic_store_n(&met_outsider, true, __ATOMIC_RELAXED);
  }
  __atomic_store_n(&peers->world[rank], world, __ATOMIC_RELAXED);
  return world;
}
