#include "graph.h"

#include <stdlib.h>

#include "../support.h"

static Graph create(int vertices, size_t edges) {
  return (Graph){vertices, NEW(int, vertices), NEW(size_t, vertices + 1), NEW(int, edges), NEW(int64_t, edges)};
}

void graph_destroy(Graph *graph) {
  free(graph->ranks);
  free(graph->first);
  free(graph->target);
  free(graph->weight);
}

static void prepend_edge(Graph *graph, int64_t from, int64_t to, int64_t weight) {
  size_t e = --graph->first[from];
  graph->target[e] = (int)to;
  graph->weight[e] = weight;
}

Graph graph_from_flows(int vertices, const Flow *flows, size_t count) {
  Graph raw = create(vertices, 2 * count);
  int *same = NEW(int, vertices);
  for (size_t i = 0; i < count; i++) raw.first[flows[i].source]++, raw.first[flows[i].target]++;
  for (int v = 0; v < vertices; v++) {
    raw.first[v + 1] += raw.first[v];
    raw.ranks[v] = 1;
    same[v] = v;
  }
  for (size_t i = 0; i < count; i++) {
    prepend_edge(&raw, flows[i].source, flows[i].target, flows[i].bytes);
    prepend_edge(&raw, flows[i].target, flows[i].source, flows[i].bytes);
  }
  Graph graph = graph_project(&raw, same, vertices);
  graph_destroy(&raw);
  free(same);
  return graph;
}

Graph graph_project(const Graph *graph, const int *image, int vertices) {
  /* Each image's sources as a linked list, in which v is stored as v + 1 and 0 is the end. */
  int *head = NEW(int, vertices), *next = NEW(int, graph->vertices);
  size_t most_edges = 0, edges = 0;
  for (int v = 0; v < graph->vertices; v++) {
    if (image[v] < 0) continue;
    next[v] = head[image[v]];
    head[image[v]] = v + 1;
    most_edges += graph->first[v + 1] - graph->first[v];
  }
  Graph result = create(vertices, most_edges);
  /* One past the latest edge to each vertex. It belongs to the current row if it is past the row's start. */
  size_t *latest = NEW(size_t, vertices);
  for (int from = 0; from < vertices; from++) {
    for (int v = head[from] - 1; v >= 0; v = next[v] - 1) {
      result.ranks[from] += graph->ranks[v];
      FOR_EDGES (e, graph, v) {
        int to = image[graph->target[e]];
        if (to < 0 || to == from) continue;
        if (latest[to] <= result.first[from]) {
          result.target[edges] = to;
          latest[to] = ++edges;
        }
        result.weight[latest[to] - 1] += graph->weight[e];
      }
    }
    result.first[from + 1] = edges;
  }
  free(head);
  free(next);
  free(latest);
  return result;
}
