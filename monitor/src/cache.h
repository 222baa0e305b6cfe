/* What the caches of facts about MPI handles share. Each thread has its own caches, so none needs a lock. */
#ifndef CACHE_H
#define CACHE_H

#include <stdint.h>

/* This model reaches a variable without a call. It suits a library that is loaded with the program. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

enum { CACHE_BITS = 4, CACHE_SLOTS = 1 << CACHE_BITS };

/* Handles are aligned addresses, so the top bits of a product are taken. */
static inline unsigned hash_handle(uintptr_t handle, int bits) {
  return (unsigned)((handle * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - bits));
}

#endif
