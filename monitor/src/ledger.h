/* All that this process has sent since MPI_Init, by kind and world rank. It only grows: monitors take differences. */
#ifndef LEDGER_H
#define LEDGER_H

#include <stdbool.h>
#include <stdint.h>

#include "support.h"

typedef enum { SENT, MODELLED, PUT, FETCHED, KINDS } Kind;

/* Class 0 is empty messages, and class k sizes from 2^(k-1) to 2^k - 1 bytes, as in Open MPI's monitoring. */
enum { SIZE_CLASSES = 66 };

typedef struct {
  uint64_t bytes;
  uint64_t by_size[SIZE_CLASSES];
} Tally;

/* One process's traffic. A tally is NULL until its peer is first sent to. */
typedef struct {
  int size;
  Tally **to[KINDS];
} Row;

extern Row ledger;
/* Whether MPI_THREAD_MULTIPLE is in force. Below it, no two threads are in MPI at once. */
extern bool threaded;

Row row_create(int size);
void row_clear(Row *row);
void row_destroy(Row *row);
Tally *row_open(Row *row, Kind kind, int peer);
uint64_t tally_messages(const Tally *tally);
/* Whether any of the MPI_M flags covers the kind. */
bool kind_chosen(Kind kind, int flags);

/* Adds to row->to[kind][i] the ledger's tally for world[i], times a sign of 1 or -1. */
void row_add_ledger(Row *row, const int *world, int sign);

/* Books `times` messages of `bytes` each. */
static inline void book(Kind kind, int peer, uint64_t bytes, uint64_t times) {
  Tally *tally = __atomic_load_n(&ledger.to[kind][peer], __ATOMIC_ACQUIRE);
  if (UNLIKELY(!tally)) tally = row_open(&ledger, kind, peer);
  uint64_t *messages = &tally->by_size[bytes ? 64 - __builtin_clzll(bytes) : 0];
  if (UNLIKELY(threaded)) {
    __atomic_fetch_add(&tally->bytes, bytes * times, __ATOMIC_RELAXED);
    __atomic_fetch_add(messages, times, __ATOMIC_RELAXED);
  } else {
    tally->bytes += bytes * times;
    *messages += times;
  }
}

#endif
