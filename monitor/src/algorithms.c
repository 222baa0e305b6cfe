#include "algorithms.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "support.h"

Algorithms algorithms;

static const struct {
  const char *name;
  bool *setting, value;
} CHOICES[] = {
    {"bcast=binomial", &algorithms.bcast_binary_tree, false},
    {"bcast=binary-tree", &algorithms.bcast_binary_tree, true},
    {"allreduce=recursive-doubling", &algorithms.allreduce_ring, false},
    {"allreduce=ring", &algorithms.allreduce_ring, true},
    {"allgather=ring", &algorithms.allgather_bruck, false},
    {"allgather=bruck", &algorithms.allgather_bruck, true},
};

static bool choose(const char *name) {
  for (size_t i = 0; i < sizeof CHOICES / sizeof *CHOICES; i++)
    if (strcasecmp(name, CHOICES[i].name) == 0) {
      *CHOICES[i].setting = CHOICES[i].value;
      return true;
    }
  return false;
}

void choose_algorithms(bool complain) {
  const char *wanted = getenv("STROBE_MONITOR_ALGORITHMS");
  if (!wanted) return;
  char *list = format_text("%s", wanted), *rest;
  for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
    if (!choose(name) && complain)
      tell(
          "STROBE_MONITOR_ALGORITHMS: \"%s\" is ignored. Besides the defaults there are bcast=binary-tree, "
          "allreduce=ring and allgather=bruck.",
          name);
  free(list);
}
