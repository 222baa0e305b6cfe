/* The machine as a tree whose leaves are the places of the processes. Place p is that of the process with rank p. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>

enum { MOST_LEVELS = 8 };

/* The domains (switch, node, socket) that hold a place, from the top. */
typedef struct {
  int domain[MOST_LEVELS];
} Place;

typedef struct {
  int places, levels;
  Place *place;
} Machine;

/* Sets the levels and domains from arities such as "4x2x8", with place p on core[p]. False if that cannot be. */
bool machine_from_arities(Machine *machine, const char *text, const int *core);

/* Drops the levels that tell no places apart, or that tell all apart, since neither is a step in the tree. */
void machine_simplify(Machine *machine);

/* How many domains two places share. */
static inline int shared_levels(const Machine *machine, int a, int b) {
  int level = 0;
  while (level < machine->levels && machine->place[a].domain[level] == machine->place[b].domain[level]) level++;
  return level;
}

/* Between two different places: up to their common ancestor, and down again. */
static inline int hops(const Machine *machine, int a, int b) {
  return 2 * (machine->levels + 1 - shared_levels(machine, a, b));
}

/* The places from left to right. The caller frees them. */
int *places_in_order(const Machine *machine);

#endif
