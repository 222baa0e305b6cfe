#include "persistent.h"

#include <pthread.h>
#include <stdlib.h>

#include "datatypes.h"
#include "ledger.h"
#include "peers.h"

/* It holds no datatype or communicator, since the program may free those while the request lives. */
struct PersistentSend {
  MPI_Request request;
  int peer;
  uint64_t bytes;
  int index; /* while taken: its place among the requests */
  PersistentSend *next;
};

/* A chained hash table of 2^bits buckets, NULL before the first send. */
static PersistentSend **buckets;
static int bits = 5;
static size_t alive;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
  if (threaded) pthread_mutex_lock(&mutex);
}

static void unlock(void) {
  if (threaded) pthread_mutex_unlock(&mutex);
}

static void push(PersistentSend **list, PersistentSend *send) {
  send->next = *list;
  *list = send;
}

static PersistentSend *pop(PersistentSend **list) {
  PersistentSend *send = *list;
  if (send) *list = send->next;
  return send;
}

static PersistentSend **bucket_of(MPI_Request request) { return &buckets[hash_handle((uintptr_t)request, bits)]; }

static PersistentSend *extract(MPI_Request request) {
  if (!alive) return NULL;
  PersistentSend **link = bucket_of(request);
  while (*link && (*link)->request != request) link = &(*link)->next;
  return pop(link);
}

static void grow(void) {
  PersistentSend **old = buckets, *send;
  size_t old_size = old ? (size_t)1 << bits : 0;
  buckets = NEW(PersistentSend *, (size_t)1 << ++bits);
  for (size_t i = 0; i < old_size; i++)
    while ((send = pop(&old[i]))) push(bucket_of(send->request), send);
  free(old);
}

static MPI_Request request_at(Requests requests, int i) {
  return requests.fortran ? PMPI_Request_f2c(requests.fortran[i]) : requests.c ? requests.c[i] : MPI_REQUEST_NULL;
}

void persistent_add(MPI_Request request, int count, MPI_Datatype type, int target, MPI_Comm comm) {
  int peer = world_rank(comm_peers(comm), target);
  if (peer < 0) return;
  PersistentSend *send = NEW(PersistentSend, 1);
  *send = (PersistentSend){.request = request, .peer = peer, .bytes = bytes_of(count, type)};
  lock();
  if (!buckets || alive >> bits) grow();
  alive++;
  push(bucket_of(request), send);
  unlock();
}

void persistent_remove(MPI_Request request) {
  lock();
  PersistentSend *send = extract(request);
  if (send) alive--;
  unlock();
  free(send);
}

PersistentSend *persistent_take(Requests requests) {
  PersistentSend *taken = NULL;
  lock();
  for (int i = 0; i < requests.count; i++) {
    PersistentSend *send = extract(request_at(requests, i));
    if (!send) continue;
    send->index = i;
    push(&taken, send);
  }
  unlock();
  return taken;
}

void persistent_return(PersistentSend *taken, Requests requests, bool started) {
  if (!taken) return;
  lock();
  for (PersistentSend *send; (send = pop(&taken));) {
    send->request = request_at(requests, send->index);
    push(bucket_of(send->request), send);
    if (started) book(SENT, send->peer, send->bytes, 1);
  }
  unlock();
}
