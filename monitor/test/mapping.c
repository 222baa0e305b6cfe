/* The mapper alone, on seeded random machines and traffic, and on cases whose best mapping is known. */
#include "../src/placement/mapping.h"

#include <stdlib.h>

#include "expect.h"

enum { MOST = 1024 };

static Flow flows[8 * MOST];
static size_t flow_count;
static Place places[MOST];
static int cores[MOST], label[MOST], place_of[MOST];

static void add_flow(int source, int target, int64_t bytes) {
  flows[flow_count++] = (Flow){label[source], label[target], bytes};
}

static void shuffle(int *numbers, int n) {
  for (int i = 0; i < n; i++) {
    int other = rand() % (i + 1);
    numbers[i] = numbers[other];
    numbers[other] = i;
  }
}

static Machine begin_case(int n, const char *arities) {
  Machine machine = {.places = n, .place = places};
  EXPECT(machine_from_arities(&machine, arities, cores), true);
  flow_count = 0;
  shuffle(label, n);
  return machine;
}

/* Maps, and checks what must hold for any input. */
static HopBytes map(const Machine *machine) {
  int n = machine->places, taken[MOST] = {0}, moved = 0;
  Graph graph = graph_from_flows(n, flows, flow_count);
  HopBytes cost = map_ranks(&graph, machine, place_of);
  graph_destroy(&graph);
  for (int rank = 0; rank < n; rank++) {
    EXPECT(place_of[rank] >= 0 && place_of[rank] < n && !taken[place_of[rank]]++, true);
    moved += place_of[rank] != rank;
  }
  int64_t after = 0;
  for (Flow *flow = flows; flow < flows + flow_count; flow++)
    if (flow->source != flow->target)
      after += flow->bytes * hops(machine, place_of[flow->source], place_of[flow->target]);
  EXPECT(cost.after, after);
  EXPECT(cost.after <= cost.before, true);
  EXPECT(moved > 0, cost.after < cost.before);
  return cost;
}

/* The processes are on any of the cores, so the tree is uneven. */
static void random_case(void) {
  int a = 1 + rand() % 5, b = 1 + rand() % 4, c = 1 + rand() % 6, n = 1 + rand() % (a * b * c);
  char arities[40];
  snprintf(arities, sizeof arities, "%dx%dx%d", a, b, c);
  shuffle(cores, a * b * c);
  Machine machine = begin_case(n, arities);
  if (rand() % 2) machine_simplify(&machine);
  for (int i = rand() % (6 * n); i > 0; i--) add_flow(rand() % n, rand() % n, (int64_t)1 << rand() % 36);
  map(&machine);
}

/* Rings of 6 with heavy traffic, joined by light traffic, on nodes of 6 cores. */
static void planted_groups(void) {
  Machine machine = begin_case(210, "5x7x6");
  for (int v = 0; v < 210; v++) {
    add_flow(v, v - v % 6 + (v + 1) % 6, 1000);
    add_flow(v, rand() % 210, 1);
  }
  map(&machine);
  for (int v = 0; v < 210; v++) EXPECT(place_of[label[v]] / 6, place_of[label[v - v % 6]] / 6);
}

/* Square tiles of 16 and 4 ranks a side cut 64 and 448 of the 1,984 edges. */
static void shuffled_grid(void) {
  Machine machine = begin_case(32 * 32, "4x16x16");
  for (int v = 0; v < 32 * 32; v++) {
    if (v % 32 < 31) add_flow(v, v + 1, 1);
    if (v / 32 < 31) add_flow(v, v + 32, 1);
  }
  EXPECT(map(&machine).after <= 1.02 * 2 * (1984 + 448 + 64), true);
}

static void levels_without_meaning(void) {
  Machine machine = begin_case(8, "1x2x1x4x1");
  machine_simplify(&machine);
  EXPECT(hops(&machine, 0, 3), 2);
  EXPECT(hops(&machine, 3, 4), 4);
}

int main(void) {
  srand(1);
  for (int i = 0; i < 200; i++) random_case();
  for (int i = 0; i < MOST; i++) cores[i] = i;
  planted_groups();
  shuffled_grid();
  levels_without_meaning();
  return failures > 0;
}
