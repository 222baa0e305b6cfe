#include "machine.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "../support.h"

bool machine_from_arities(Machine *machine, const char *text, const int *core) {
  long long arity[MOST_LEVELS + 1], cores = 1;
  int count = 0;
  for (char *end;; text = end + 1) {
    if (count > MOST_LEVELS || !isdigit((unsigned char)*text)) return false;
    arity[count] = strtoll(text, &end, 10);
    if (arity[count] < 1 || arity[count] > INT_MAX / cores) return false;
    cores *= arity[count++];
    if (!*end) break;
    if (*end != 'x' && *end != 'X') return false;
  }
  machine->levels = count - 1;
  for (int p = 0; p < machine->places; p++) {
    if (core[p] >= cores) return false;
    long long below = cores;
    for (int level = 0; level < machine->levels; level++)
      machine->place[p].domain[level] = (int)(core[p] / (below /= arity[level]));
  }
  return true;
}

static int compare_places(const void *left, const void *right, void *context) {
  const Machine *machine = context;
  int a = *(const int *)left, b = *(const int *)right, level = shared_levels(machine, a, b);
  return level == machine->levels ? a - b : machine->place[a].domain[level] - machine->place[b].domain[level];
}

int *places_in_order(const Machine *machine) {
  int *order = NEW(int, machine->places);
  for (int p = 0; p < machine->places; p++) order[p] = p;
  qsort_r(order, machine->places, sizeof *order, compare_places, (void *)machine);
  return order;
}

void machine_simplify(Machine *machine) {
  /* How many neighbours in the order first differ at each level, or at none. */
  int parting[MOST_LEVELS + 1] = {0}, *order = places_in_order(machine), kept = 0, domains = 1;
  for (int i = 1; i < machine->places; i++) parting[shared_levels(machine, order[i - 1], order[i])]++;
  for (int level = 0; level < machine->levels; level++) {
    domains += parting[level];
    if (!parting[level] || domains == machine->places) continue;
    for (int p = 0; p < machine->places; p++) machine->place[p].domain[kept] = machine->place[p].domain[level];
    kept++;
  }
  machine->levels = kept;
  free(order);
}
