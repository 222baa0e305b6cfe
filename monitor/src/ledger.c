#include "ledger.h"

#include <stdlib.h>
#include <strobe_monitor.h>

Row ledger;
bool threaded;

Row row_create(int size) {
  Row row = {.size = size};
  for (Kind kind = 0; kind < KINDS; kind++) row.to[kind] = NEW(Tally *, size);
  return row;
}

void row_clear(Row *row) {
  for (Kind kind = 0; kind < KINDS; kind++)
    for (int peer = 0; peer < row->size; peer++) {
      free(row->to[kind][peer]);
      row->to[kind][peer] = NULL;
    }
}

void row_destroy(Row *row) {
  row_clear(row);
  for (Kind kind = 0; kind < KINDS; kind++) free(row->to[kind]);
}

Tally *row_open(Row *row, Kind kind, int peer) {
  Tally *fresh = NEW(Tally, 1), *earlier = NULL;
  if (__atomic_compare_exchange_n(&row->to[kind][peer], &earlier, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return fresh;
  free(fresh);
  return earlier;
}

uint64_t tally_messages(const Tally *tally) {
  uint64_t messages = 0;
  for (int k = 0; tally && k < SIZE_CLASSES; k++) messages += tally->by_size[k];
  return messages;
}

bool kind_chosen(Kind kind, int flags) {
  return flags & (kind == SENT ? MPI_M_P2P_ONLY : kind == MODELLED ? MPI_M_COLL_ONLY : MPI_M_OSC_ONLY);
}

void row_add_ledger(Row *row, const int *world, int sign) {
  /* Unsigned sums wrap, so what is subtracted first comes right once the later reading is added. */
  uint64_t factor = (uint64_t)sign;
  for (Kind kind = 0; kind < KINDS; kind++)
    for (int peer = 0; peer < row->size; peer++) {
      const Tally *from = __atomic_load_n(&ledger.to[kind][world[peer]], __ATOMIC_ACQUIRE);
      if (!from) continue;
      Tally *to = row->to[kind][peer] ? row->to[kind][peer] : row_open(row, kind, peer);
      to->bytes += factor * __atomic_load_n(&from->bytes, __ATOMIC_RELAXED);
      for (int k = 0; k < SIZE_CLASSES; k++)
        to->by_size[k] += factor * __atomic_load_n(&from->by_size[k], __ATOMIC_RELAXED);
    }
}
