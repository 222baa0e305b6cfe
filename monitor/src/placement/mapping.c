/* Cuts the machine and the graph in two together, from the top. Swaps then mend what the early cuts missed. */
#include "mapping.h"

#include <stdlib.h>
#include <string.h>

#include "../support.h"
#include "bisection.h"

/* Edges that the swaps may visit. Only a large and dense graph comes near it. */
static const int64_t SWAP_BUDGET = 100000000;

typedef struct {
  const Machine *machine;
  const int *order; /* the places from left to right */
  const int *index; /* of each place in that order */
  int *place_of;
} Mapper;

static double hop_bytes(const Graph *graph, const Machine *machine, const int *place_of) {
  double sum = 0;
  for (int v = 0; v < graph->vertices; v++)
    FOR_EDGES (e, graph, v) sum += (double)graph->weight[e] * hops(machine, place_of[v], place_of[graph->target[e]]);
  return sum / 2;
}

static bool is_now_in(const Mapper *m, int rank, int start, int count) {
  return m->index[rank] >= start && m->index[rank] < start + count;
}

/* Within a lowest domain all places are alike, so a rank that is there already keeps its place and its data. */
static void fill_domain(const Mapper *m, const int *ranks, int start, int count) {
  bool *kept = NEW(bool, count);
  for (int v = 0; v < count; v++)
    if (is_now_in(m, ranks[v], start, count)) kept[m->index[ranks[v]] - start] = true;
  for (int v = 0, vacant = 0; v < count; v++) {
    bool stays = is_now_in(m, ranks[v], start, count);
    while (!stays && kept[vacant]) vacant++;
    m->place_of[ranks[v]] = stays ? ranks[v] : m->order[start + vacant++];
  }
  free(kept);
}

/* How many places lie before the highest boundary that is nearest the middle. 0 if they share their lowest domain. */
static int first_part(const Machine *machine, const int *places, int count) {
  int level = shared_levels(machine, places[0], places[count - 1]), best = 0;
  for (int i = 1; level < machine->levels && i < count; i++)
    if (shared_levels(machine, places[i - 1], places[i]) == level && abs(2 * i - count) < abs(2 * best - count))
      best = i;
  return best;
}

/* Equal halves may change sides, and do if fewer ranks then have to move. */
static void orient(const Mapper *m, const int *ranks, char *side, int start, int half) {
  int staying = 0;
  for (int v = 0; v < 2 * half; v++)
    if (is_now_in(m, ranks[v], start, 2 * half))
      staying += is_now_in(m, ranks[v], start + side[v] * half, half) ? 1 : -1;
  for (int v = 0; staying < 0 && v < 2 * half; v++) side[v] ^= 1;
}

/* Vertex v of the graph is ranks[v]. They go to the places from order[start] on. */
static void descend(const Mapper *m, const Graph *graph, const int *ranks, int start) {
  int n = graph->vertices, first = first_part(m->machine, m->order + start, n);
  if (!first) {
    fill_domain(m, ranks, start, n);
    return;
  }
  char *side = NEW(char, n);
  int *image = NEW(int, n), *part_ranks = NEW(int, n);
  bisect(graph, first, side);
  if (2 * first == n) orient(m, ranks, side, start, first);
  for (int s = 0; s < 2; s++) {
    int count = 0;
    for (int v = 0; v < n; v++) {
      image[v] = side[v] == s ? count : -1;
      if (side[v] == s) part_ranks[count++] = ranks[v];
    }
    Graph part = graph_project(graph, image, count);
    descend(m, &part, part_ranks, start + s * first);
    graph_destroy(&part);
  }
  free(side);
  free(image);
  free(part_ranks);
}

/* What v's traffic with all but `other` saves if v goes to the other's place. */
static int64_t saving(const Mapper *m, const Graph *graph, int v, int other, int64_t *budget) {
  int64_t sum = 0;
  FOR_EDGES (e, graph, v) {
    int there = m->place_of[graph->target[e]];
    if (graph->target[e] != other)
      sum += graph->weight[e] * (hops(m->machine, m->place_of[v], there) - hops(m->machine, m->place_of[other], there));
  }
  *budget -= 1 + (int64_t)(graph->first[v + 1] - graph->first[v]);
  return sum;
}

/* Swaps a rank with one that shares a lowest domain with a partner of its, for as long as that gains. */
static void swap_ranks(const Mapper *m, const Graph *graph) {
  int n = graph->vertices, *place_of = m->place_of;
  /* By index in the order: the rank there, where its lowest domain starts, and who last searched that domain. */
  int *rank_at = NEW(int, n), *domain = NEW(int, n);
  int64_t *searched = NEW(int64_t, n), search = 0, budget = SWAP_BUDGET;
  for (int i = 0; i < n; i++) {
    rank_at[m->index[place_of[i]]] = i;
    domain[i] = i && shared_levels(m->machine, m->order[i - 1], m->order[i]) == m->machine->levels ? domain[i - 1] : i;
  }
  for (int v = 0, calm = 0; calm < n && budget > 0; v = (v + 1) % n, calm++) {
    int best = v;
    int64_t best_saving = 0;
    searched[domain[m->index[place_of[v]]]] = ++search;
    FOR_EDGES (e, graph, v) {
      int start = domain[m->index[place_of[graph->target[e]]]];
      if (searched[start] == search) continue;
      searched[start] = search;
      for (int i = start; i < n && domain[i] == start; i++) {
        int64_t both = saving(m, graph, v, rank_at[i], &budget) + saving(m, graph, rank_at[i], v, &budget);
        if (both > best_saving) {
          best_saving = both;
          best = rank_at[i];
        }
      }
    }
    if (best == v) continue;
    int vacated = place_of[v];
    rank_at[m->index[place_of[v] = place_of[best]]] = v;
    rank_at[m->index[place_of[best] = vacated]] = best;
    calm = 0;
  }
  free(rank_at);
  free(domain);
  free(searched);
}

HopBytes map_ranks(const Graph *graph, const Machine *machine, int *place_of) {
  int n = graph->vertices, *order = places_in_order(machine), *index = NEW(int, n), *current = NEW(int, n);
  for (int i = 0; i < n; i++) {
    index[order[i]] = i;
    current[i] = i;
  }
  double before = hop_bytes(graph, machine, current);
  Mapper fresh = {machine, order, index, place_of}, mended = {machine, order, index, current};
  descend(&fresh, graph, current, 0);
  swap_ranks(&fresh, graph);
  /* Every swap gains, so this one is the present mapping or better. It wins a tie, since it moves fewer ranks. */
  swap_ranks(&mended, graph);
  if (hop_bytes(graph, machine, current) <= hop_bytes(graph, machine, place_of))
    memcpy(place_of, current, n * sizeof *current);
  free(order);
  free(index);
  free(current);
  return (HopBytes){before, hop_bytes(graph, machine, place_of)};
}
