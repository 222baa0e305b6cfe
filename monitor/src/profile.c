#include "profile.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static const char LETTERS[KINDS] = {[SENT] = 'E', [MODELLED] = 'M', [PUT] = 'S', [FETCHED] = 'R'};

static void print_row(FILE *file, const Row *row, int flags, int rank) {
  const Host *host = this_host();
  fprintf(file, "H\t%d\t%s\t%d\t%d\n", rank, host->name, host->cores, host->core);
  for (Kind kind = 0; kind < KINDS; kind++)
    for (int peer = 0; kind_chosen(kind, flags) && peer < row->size; peer++) {
      const Tally *tally = row->to[kind][peer];
      uint64_t messages = tally_messages(tally);
      if (!messages) continue;
      fprintf(file, "%c\t%d\t%d\t%" PRIu64 " bytes\t%" PRIu64 " msgs sent", LETTERS[kind], rank, peer, tally->bytes,
              messages);
      if (kind == SENT || kind == MODELLED)
        for (int k = 0; k < SIZE_CLASSES; k++) fprintf(file, "%c%" PRIu64, k ? ',' : '\t', tally->by_size[k]);
      fputc('\n', file);
    }
}

static FILE *begin_file(const char *path) {
  FILE *file = fopen(path, "w");
  if (file) fputs("# STROBE MONITOR 1\n", file);
  else tell("cannot write %s: %s", path, strerror(errno));
  return file;
}

/* The list of ranks comes last, so that a reader can tell a file that was cut off. */
static bool end_file(FILE *file, const char *path, int ranks) {
  fputs("D\tMPI_COMM_WORLD\tprocs: 0", file);
  for (int rank = 1; rank < ranks; rank++) fprintf(file, ",%d", rank);
  fputc('\n', file);
  bool failed = ferror(file);
  if (fclose(file) == 0 && !failed) return true;
  tell("cannot write %s: %s", path, strerror(errno));
  return false;
}

bool write_own_row(const char *path, const Row *row, int flags, int rank) {
  FILE *file = begin_file(path);
  if (!file) return false;
  print_row(file, row, flags, rank);
  return end_file(file, path, row->size);
}

/* Synchronously, so that the root holds one row at a time. */
static void send_row(const Row *row, int flags, int rank, int root, MPI_Comm comm) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (!stream) out_of_memory();
  print_row(stream, row, flags, rank);
  if (fclose(stream) != 0) out_of_memory();
  PMPI_Ssend(text, (int)length, MPI_CHAR, root, 0, comm);
  free(text);
}

static void receive_row(FILE *file, int rank, MPI_Comm comm) {
  MPI_Status status;
  int length;
  PMPI_Probe(rank, 0, comm, &status);
  PMPI_Get_count(&status, MPI_CHAR, &length);
  char *text = NEW(char, length);
  PMPI_Recv(text, length, MPI_CHAR, rank, 0, comm, MPI_STATUS_IGNORE);
  fwrite(text, 1, length, file);
  free(text);
}

static bool root_says(bool answer, int root, MPI_Comm comm) {
  PMPI_Bcast(&answer, 1, MPI_C_BOOL, root, comm);
  return answer;
}

bool write_all_rows(const char *path, const Row *row, int flags, int root, MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  FILE *file = rank == root ? begin_file(path) : NULL;
  if (!root_says(file, root, comm)) return false;
  if (!file) send_row(row, flags, rank, root, comm);
  for (int writer = 0; file && writer < row->size; writer++) {
    if (writer == root) print_row(file, row, flags, rank);
    else receive_row(file, writer, comm);
  }
  return root_says(file && end_file(file, path, row->size), root, comm);
}
