/* Multilevel bisection: merge along heavy edges, cut the small graph, and improve the cut by Fiduccia-Mattheyses moves
 * at each level on the way back. */
#include "bisection.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "../support.h"
#include "heap.h"

enum {
  COARSEST = 24,      /* vertices at which merging stops */
  SEEDS = 4,          /* cuts grown on the coarsest graph */
  MOST_PASSES = 8,    /* of moves, at one level */
  PATIENCE = 100,     /* moves without gain that end a pass */
  MOST_TRIES = 12,    /* of the whole method */
  TRY_EDGES = 1 << 21 /* what all tries together may cover, so that a dense graph gets few */
};

/* Balance comes first: `excess` is how many ranks side 0 is off its size, beyond what the level allows. */
typedef struct {
  int excess;
  int64_t cut;
} Quality;

static const Quality WORST = {INT32_MAX, INT64_MAX};

static bool better(Quality a, Quality b) { return a.excess != b.excess ? a.excess < b.excess : a.cut < b.cut; }

static int random_below(uint64_t *state, int limit) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (int)((*state >> 33) % (uint64_t)limit);
}

typedef struct {
  const Graph *graph;
  char *side;
  int wanted, slack;
  int surplus; /* of side 0 */
  int64_t cut, *gain;
  bool *moved;
  int *moves;
  Heap heaps[2];
} Refiner;

static Quality quality_of(const Refiner *r) {
  return (Quality){abs(r->surplus) > r->slack ? abs(r->surplus) - r->slack : 0, r->cut};
}

static void begin_pass(Refiner *r) {
  const Graph *graph = r->graph;
  r->surplus = -r->wanted;
  r->cut = r->heaps[0].size = r->heaps[1].size = 0;
  for (int v = 0; v < graph->vertices; v++) {
    int64_t across = 0, within = 0;
    FOR_EDGES (e, graph, v) *(r->side[graph->target[e]] == r->side[v] ? &within : &across) += graph->weight[e];
    if (r->side[v] == 0) {
      r->surplus += graph->ranks[v];
      r->cut += across;
    }
    r->gain[v] = across - within;
    r->moved[v] = false;
    heap_push(&r->heaps[(int)r->side[v]], v);
  }
}

/* From the side that is too large, or else the one with the better move. -1 if there is none. */
static int next_move(Refiner *r) {
  Heap *heaps = r->heaps;
  int from = r->surplus < 0;
  if (abs(r->surplus) <= r->slack && heaps[0].size && heaps[1].size)
    from = r->gain[heaps[1].vertex[0]] > r->gain[heaps[0].vertex[0]];
  return heaps[from].size ? heap_pop(&heaps[from]) : -1;
}

static void move(Refiner *r, int v) {
  const Graph *graph = r->graph;
  r->surplus += r->side[v] ? graph->ranks[v] : -graph->ranks[v];
  r->cut -= r->gain[v];
  r->side[v] ^= 1;
  r->moved[v] = true;
  FOR_EDGES (e, graph, v) {
    int u = graph->target[e];
    if (r->moved[u]) continue;
    r->gain[u] += (r->side[u] == r->side[v] ? -2 : 2) * graph->weight[e];
    heap_settle(&r->heaps[(int)r->side[u]], u);
  }
}

/* Moves each vertex at most once, even at a loss, and then goes back to the best cut seen. */
static bool improve(Refiner *r, Quality *best) {
  begin_pass(r);
  *best = quality_of(r);
  int made = 0, kept = 0;
  for (int v; made - kept < PATIENCE && (v = next_move(r)) >= 0;) {
    move(r, r->moves[made++] = v);
    if (better(quality_of(r), *best)) {
      *best = quality_of(r);
      kept = made;
    }
  }
  while (made > kept) r->side[r->moves[--made]] ^= 1;
  return kept > 0;
}

static Quality refine(const Graph *graph, int wanted, char *side) {
  int n = graph->vertices, *numbers = NEW(int, 4 * (size_t)n);
  Refiner r = {graph, side, wanted, .gain = NEW(int64_t, n), .moved = NEW(bool, n), .moves = numbers};
  for (int s = 0; s < 2; s++) r.heaps[s] = (Heap){0, numbers + (1 + s) * n, numbers + 3 * n, r.gain};
  /* Merged vertices cannot meet a size exactly. Single ranks can, and must. */
  for (int v = 0; v < n; v++)
    if (graph->ranks[v] - 1 > r.slack) r.slack = graph->ranks[v] - 1;
  Quality quality;
  for (int pass = 0; improve(&r, &quality) && ++pass < MOST_PASSES;) continue;
  free(r.gain);
  free(r.moved);
  free(numbers);
  return quality;
}

/* Pairs each vertex with its heaviest free neighbour, in a random order. Returns the number of images. */
static int match(const Graph *graph, int most_ranks, int *image, uint64_t *random) {
  int n = graph->vertices, images = 0, *order = NEW(int, n);
  for (int v = 0; v < n; v++) {
    int other = random_below(random, v + 1);
    order[v] = order[other];
    order[other] = v;
    image[v] = -1;
  }
  for (int i = 0; i < n; i++) {
    int v = order[i], mate = v;
    if (image[v] >= 0) continue;
    double heaviest = 0;
    FOR_EDGES (e, graph, v) {
      int u = graph->target[e];
      double weight = (double)graph->weight[e] / graph->ranks[u];
      if (image[u] < 0 && weight > heaviest && graph->ranks[u] + graph->ranks[v] <= most_ranks) {
        heaviest = weight;
        mate = u;
      }
    }
    image[v] = image[mate] = images++;
  }
  free(order);
  return images;
}

static void keep_if_better(Quality quality, const char *trial, Quality *best, char *side, int n) {
  if (!better(quality, *best)) return;
  *best = quality;
  memcpy(side, trial, n);
}

/* From one vertex on side 0, the moves that restore the balance grow a region round it. */
static Quality grow(const Graph *graph, int wanted, char *side, uint64_t *random) {
  int n = graph->vertices;
  char *trial = NEW(char, n);
  Quality best = WORST;
  for (int seed = 0; seed < SEEDS; seed++) {
    memset(trial, 1, n);
    trial[random_below(random, n)] = 0;
    keep_if_better(refine(graph, wanted, trial), trial, &best, side, n);
  }
  free(trial);
  return best;
}

static Quality cut_by_levels(const Graph *graph, int wanted, int most_ranks, char *side, uint64_t *random) {
  int n = graph->vertices, *image = NEW(int, n);
  int images = n > COARSEST ? match(graph, most_ranks, image, random) : n;
  Quality quality;
  if (images > n * 0.9) {
    quality = grow(graph, wanted, side, random);
  } else {
    Graph coarse = graph_project(graph, image, images);
    char *coarse_side = NEW(char, images);
    cut_by_levels(&coarse, wanted, most_ranks, coarse_side, random);
    for (int v = 0; v < n; v++) side[v] = coarse_side[image[v]];
    free(coarse_side);
    graph_destroy(&coarse);
    quality = refine(graph, wanted, side);
  }
  free(image);
  return quality;
}

void bisect(const Graph *graph, int wanted, char *side) {
  int n = graph->vertices;
  /* Programs often number their ranks well, so their order is the cut to beat. */
  for (int v = 0; v < n; v++) side[v] = v >= wanted;
  Quality best = refine(graph, wanted, side);
  size_t tries = 1 + TRY_EDGES / (graph->first[n] + 1);
  char *trial = NEW(char, n);
  uint64_t random = 1;
  for (size_t i = 0; i < tries && i < MOST_TRIES && best.cut > 0; i++)
    keep_if_better(cut_by_levels(graph, wanted, 2 + 2 * n / COARSEST, trial, &random), trial, &best, side, n);
  free(trial);
}
