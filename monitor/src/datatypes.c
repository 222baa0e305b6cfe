#include "datatypes.h"

PER_THREAD KnownType known_types[CACHE_SLOTS];

uint64_t ask_type_size(MPI_Datatype type, KnownType *slot) {
  MPI_Count size;
  PMPI_Type_size_x(type, &size);
  if (slot->type != type) {
    int integers, addresses, types, combiner;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    *slot = (KnownType){type, combiner == MPI_COMBINER_NAMED ? (uint64_t)size : 0};
  }
  return (uint64_t)size;
}
