/* Which algorithm stands for a collective, where there is a choice. */
#ifndef ALGORITHMS_H
#define ALGORITHMS_H

#include <stdbool.h>

/* All false by default: binomial, recursive doubling and ring. */
typedef struct {
  bool bcast_binary_tree, allreduce_ring, allgather_bruck;
} Algorithms;

extern Algorithms algorithms;

/* Reads STROBE_MONITOR_ALGORITHMS, such as "allreduce=ring,bcast=binary-tree". */
void choose_algorithms(bool complain);

#endif
