/* Traffic as an undirected graph, in compressed rows. */
#ifndef GRAPH_H
#define GRAPH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  int vertices;
  int *ranks;    /* how many ranks each vertex stands for */
  size_t *first; /* the edges of v are first[v] to first[v + 1] - 1 */
  int *target;
  int64_t *weight;
} Graph;

#define FOR_EDGES(e, graph, v) for (size_t e = (graph)->first[v]; e < (graph)->first[(v) + 1]; e++)

typedef struct {
  int64_t source, target, bytes;
} Flow;

/* Sums both directions, and drops what a rank sends to itself. */
Graph graph_from_flows(int vertices, const Flow *flows, size_t count);
/* Vertex v becomes part of vertex image[v], or is left out if that is negative. */
Graph graph_project(const Graph *graph, const int *image, int vertices);
void graph_destroy(Graph *graph);

#endif
