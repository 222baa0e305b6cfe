#include "host.h"

#include <hwloc.h>
#include <pthread.h>
#include <unistd.h>

static Host host;

static int bound_core(hwloc_topology_t topology, int depth) {
  hwloc_bitmap_t binding = hwloc_bitmap_alloc();
  hwloc_obj_t core = NULL;
  if (binding && hwloc_get_cpubind(topology, binding, HWLOC_CPUBIND_PROCESS) == 0)
    while ((core = hwloc_get_next_obj_by_depth(topology, depth, core)))
      if (hwloc_bitmap_isincluded(binding, core->cpuset)) break;
  hwloc_bitmap_free(binding);
  return core ? (int)core->logical_index : -1;
}

/* Through hwloc, because that is how mpirun numbers cores. */
static void discover(void) {
  int length;
  PMPI_Get_processor_name(host.name, &length);
  host.cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
  host.core = -1;
  hwloc_topology_t topology;
  if (hwloc_topology_init(&topology) != 0) return;
  if (hwloc_topology_load(topology) == 0) {
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    host.cores = (int)hwloc_get_nbobjs_by_depth(topology, depth);
    host.core = bound_core(topology, depth);
  }
  hwloc_topology_destroy(topology);
}

const Host *this_host(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, discover);
  return &host;
}
