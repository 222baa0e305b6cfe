/* The size of a message. */
#ifndef DATATYPES_H
#define DATATYPES_H

#include <mpi.h>

#include "cache.h"
#include "support.h"

/* Only a predefined type's size is kept. A derived type's handle may be freed and come back as another derived type,
 * so its size is 0 here and is asked for each time, which takes MPI a few nanoseconds. */
typedef struct {
  MPI_Datatype type;
  uint64_t size;
} KnownType;

extern PER_THREAD KnownType known_types[CACHE_SLOTS];

uint64_t ask_type_size(MPI_Datatype type, KnownType *slot);

static inline uint64_t bytes_of(int count, MPI_Datatype type) {
  if (count == 0) return 0; /* the type may then be MPI_DATATYPE_NULL */
  KnownType *slot = &known_types[hash_handle((uintptr_t)type, CACHE_BITS)];
  return (uint64_t)count * (UNLIKELY(slot->type != type || !slot->size) ? ask_type_size(type, slot) : slot->size);
}

#endif
