/* Cuts a graph in two parts of given sizes, with little traffic between them. */
#ifndef BISECTION_H
#define BISECTION_H

#include "graph.h"

/* Sets side[v] to 0 for exactly `wanted` vertices, and to 1 for the rest. The same input gives the same cut. */
void bisect(const Graph *graph, int wanted, char *side);

#endif
