/* Gives each rank a place, so that the sum of bytes x hops is small. */
#ifndef MAPPING_H
#define MAPPING_H

#include "graph.h"
#include "machine.h"

typedef struct {
  double before, after;
} HopBytes;

/* Rank r is at place r now, and all stay unless the new mapping is strictly better. */
HopBytes map_ranks(const Graph *graph, const Machine *machine, int *place_of);

#endif
