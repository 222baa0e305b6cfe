/* Rank 0 collects the traffic and the machine, and maps. Processes stay where they are and change their ranks. */
#include <limits.h>
#include <stdlib.h>

#include "monitors.h"
#include "placement/mapping.h"

/* Splits off the processes that share a domain with this one, and names it by its lowest rank. */
static int enter_domain(MPI_Comm outer, int type, int rank, MPI_Comm *inner) {
  PMPI_Comm_split_type(outer, type, rank, MPI_INFO_NULL, inner);
  if (*inner != MPI_COMM_NULL) PMPI_Bcast(&rank, 1, MPI_INT, 0, *inner);
  return rank;
}

/* The node and the socket. Open MPI tells the socket only of a process that is bound. */
static void discover_machine(const Monitor *monitor, Machine *machine) {
  Place own = {{0}};
  MPI_Comm node, socket;
  own.domain[0] = enter_domain(monitor->comm, MPI_COMM_TYPE_SHARED, monitor->rank, &node);
  own.domain[1] = enter_domain(node, OMPI_COMM_TYPE_SOCKET, monitor->rank, &socket);
  if (socket != MPI_COMM_NULL) PMPI_Comm_free(&socket);
  PMPI_Comm_free(&node);
  PMPI_Gather(&own, MOST_LEVELS, MPI_INT, machine->place, MOST_LEVELS, MPI_INT, 0, monitor->comm);
  machine->levels = 2;
  if (monitor->rank == 0) machine_simplify(machine);
}

/* Fills the machine on rank 0. */
static int learn_machine(const Monitor *monitor, const char *topology, Machine *machine) {
  bool given = topology;
  PMPI_Bcast(&given, 1, MPI_C_BOOL, 0, monitor->comm);
  if (!given) discover_machine(monitor, machine);
  bool invalid = given && monitor->rank == 0 && !machine_from_arities(machine, topology, monitor->world);
  return agree_on_error(monitor, invalid ? MPI_M_INVALID_TOPOLOGY : MPI_SUCCESS);
}

static Flow *own_flows(const Monitor *monitor, int flags, int *count) {
  int n = monitor->row.size;
  unsigned long *sizes = NEW(unsigned long, n);
  Flow *flows = NEW(Flow, n);
  monitor_totals(monitor, flags, NULL, sizes);
  *count = 0;
  for (int peer = 0; peer < n; peer++)
    if (sizes[peer]) flows[(*count)++] = (Flow){monitor->rank, peer, (int64_t)sizes[peer]};
  free(sizes);
  return flows;
}

/* Only the pairs that talk travel. The graph is empty except on rank 0. */
static Graph gather_graph(const Monitor *monitor, int flags) {
  int n = monitor->rank == 0 ? monitor->row.size : 0, count, *counts = NEW(int, n), *offsets = NEW(int, n);
  Flow *own = own_flows(monitor, flags, &count);
  PMPI_Gather(&count, 1, MPI_INT, counts, 1, MPI_INT, 0, monitor->comm);
  size_t total = 0;
  for (int rank = 0; rank < n; total += counts[rank++]) offsets[rank] = (int)total;
  if (total > INT_MAX) out_of_memory();
  Flow *all = NEW(Flow, total);
  MPI_Datatype type;
  PMPI_Type_contiguous(3, MPI_INT64_T, &type);
  PMPI_Type_commit(&type);
  PMPI_Gatherv(own, count, type, all, counts, offsets, type, 0, monitor->comm);
  PMPI_Type_free(&type);
  Graph graph = graph_from_flows(n, all, total);
  free(counts);
  free(offsets);
  free(own);
  free(all);
  return graph;
}

/* Each process's outcome, on rank 0. */
static MPI_M_reordering *decide(const Graph *graph, const Machine *machine) {
  int n = graph->vertices, *place_of = NEW(int, n), moved = 0;
  HopBytes cost = map_ranks(graph, machine, place_of);
  MPI_M_reordering *outcomes = NEW(MPI_M_reordering, n);
  for (int rank = 0; rank < n; rank++) moved += place_of[rank] != rank;
  for (int rank = 0; rank < n; rank++)
    outcomes[rank] = (MPI_M_reordering){cost.before, cost.after, moved, .send_to = place_of[rank]};
  for (int rank = 0; rank < n; rank++) outcomes[place_of[rank]].receive_from = rank;
  free(place_of);
  return outcomes;
}

static MPI_M_reordering find_order(const Monitor *monitor, int flags, const Machine *machine) {
  Graph graph = gather_graph(monitor, flags);
  MPI_M_reordering own, *all = monitor->rank == 0 ? decide(&graph, machine) : NULL;
  PMPI_Scatter(all, sizeof own, MPI_BYTE, &own, sizeof own, MPI_BYTE, 0, monitor->comm);
  free(all);
  graph_destroy(&graph);
  return own;
}

int MPI_M_reorder(MPI_M_msid msid, const char *topology, int flags, MPI_Comm *reordered, MPI_M_reordering *outcome) {
  Monitor *monitor;
  int error = monitor_to_read(msid, flags, &monitor);
  if (!error && !reordered) error = MPI_M_INVALID_ARGUMENT;
  if ((error = agree_on_error(monitor, error))) return error;
  int places = monitor->rank == 0 ? monitor->row.size : 0;
  Machine machine = {.places = places, .place = NEW(Place, places)};
  if (!(error = learn_machine(monitor, topology, &machine))) {
    MPI_M_reordering own = find_order(monitor, flags, &machine);
    PMPI_Comm_split(monitor->comm, 0, own.receive_from, reordered);
    if (outcome) *outcome = own;
  }
  free(machine.place);
  return error;
}
