/* Every way to send, and one-sided calls, on 4 ranks. */
#include "watch.h"

#define WORLD MPI_COMM_WORLD
#define EXPECT_P2P(target, messages, bytes) EXPECT_SENT(MPI_M_P2P_ONLY, peer == (target), messages, bytes)

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int SendWithRequest(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

enum { LONG = 1 << 15 };
static int out[LONG], in[LONG];

/* Posts the receive before anybody sends, as a ready send needs. */
static MPI_Request await(void) {
  MPI_Request request;
  MPI_Irecv(in, LONG, MPI_INT, previous, 0, WORLD, &request);
  MPI_Barrier(WORLD);
  return request;
}

static void modes(void) {
  Send *blocking[] = {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend};
  SendWithRequest *immediate[] = {MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend};
  SendWithRequest *persistent[] = {MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init, MPI_Rsend_init};
  for (int mode = 0; mode < 4; mode++) {
    MPI_Request requests[2] = {await()};
    blocking[mode](out, 3, MPI_INT, next, 0, WORLD);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    EXPECT_P2P(next, 1, 12);

    requests[0] = await();
    immediate[mode](out, 5, MPI_INT, next, 0, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT_P2P(next, 1, 20);

    persistent[mode](out, 7, MPI_INT, next, 0, WORLD, &requests[1]);
    EXPECT_P2P(next, 0, 0);
    for (int i = 0; i < 2; i++) {
      requests[0] = await();
      MPI_Start(&requests[1]);
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[1]);
    EXPECT_P2P(next, 2, 56);
  }
  MPI_Sendrecv(out, 2, MPI_DOUBLE, next, 0, in, 100, MPI_DOUBLE, previous, 0, WORLD, MPI_STATUS_IGNORE);
  EXPECT_P2P(next, 1, 16);
  MPI_Sendrecv_replace(in, 0, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  EXPECT_P2P(rank, 1, 0);
}

static void nothing_sent(void) {
  MPI_Request request;
  MPI_Comm lenient;
  MPI_Send(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Send_init(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Comm_dup(WORLD, &lenient);
  MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
  EXPECT(MPI_Send(out, 1, MPI_INT, size, 0, lenient), MPI_ERR_RANK);
  EXPECT(MPI_Send(out, 1, MPI_DATATYPE_NULL, next, 0, lenient), MPI_ERR_TYPE);
  MPI_Comm_free(&lenient);
  EXPECT_ROW(MPI_M_ALL_COMM, 0, 0);
}

/* Enough requests to grow the table. In the second round the receives get handles that sends had. */
static void many_requests(void) {
  enum { MANY = 200 };
  MPI_Request requests[2 * MANY];
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < MANY; i++) {
      MPI_Datatype pair;
      MPI_Type_contiguous(2, MPI_INT, &pair);
      MPI_Type_commit(&pair);
      MPI_Send_init(out, 1 + round, pair, next, i, WORLD, &requests[2 * i + round]);
      MPI_Type_free(&pair);
      MPI_Recv_init(in + 4 * i, 4, MPI_INT, previous, i, WORLD, &requests[2 * i + 1 - round]);
    }
    for (int i = 0; i < 3; i++) {
      MPI_Startall(2 * MANY, requests);
      MPI_Waitall(2 * MANY, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < 2 * MANY; i++) MPI_Request_free(&requests[i]);
    EXPECT_P2P(next, 3 * MANY, 3 * MANY * 8 * (1 + round));
  }
}

/* Started again while its message is undelivered, a buffered send gets a new handle. */
static void replaced_request(void) {
  MPI_Request request;
  MPI_Bsend_init(out, LONG, MPI_INT, next, 0, WORLD, &request);
  for (int i = 0; i < 3; i++) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(WORLD);
  for (int i = 0; i < 3; i++) MPI_Recv(in, LONG, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  EXPECT_P2P(next, 3, 3 * sizeof out);
}

static void reused_datatypes(void) {
  for (int blocks = 1; blocks < 40; blocks++) {
    MPI_Datatype strided;
    MPI_Type_vector(blocks, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Sendrecv_replace(in, 3, strided, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);
    EXPECT_P2P(next, 1, 3 * blocks * 8);
  }
}

static void swap_with(int partner, MPI_Comm comm) {
  MPI_Sendrecv_replace(in, 1, MPI_INT, partner, 0, partner, 0, comm, MPI_STATUS_IGNORE);
}

static int swap_on_free(MPI_Comm comm, int key, void *value, void *extra) {
  (void)key, (void)extra;
  swap_with(*(int *)value, comm);
  return MPI_SUCCESS;
}

/* Each is freed before the next is made, so they share a handle. Each is last used by a callback as it is freed. */
static void reused_communicators(void) {
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, swap_on_free, &key, NULL);
  for (int round = 0; round < 12; round++) {
    int partner = rank ^ (1 + round % 3), other = partner < rank;
    MPI_Comm backwards;
    MPI_Comm_split(WORLD, partner < rank ? partner : rank, -rank, &backwards);
    MPI_Comm_set_attr(backwards, key, &other);
    swap_with(other, backwards);
    MPI_Comm_free(&backwards);
    EXPECT_P2P(partner, 2, 8);
  }
}

static void intercommunicator(void) {
  MPI_Comm half, inter;
  MPI_Comm_split(WORLD, rank / 2, rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 0, &inter);
  swap_with(rank % 2, inter);
  EXPECT_P2P(rank ^ 2, 1, 4);
}

static void one_sided(void) {
  MPI_Comm backwards;
  MPI_Win window;
  MPI_Request requests[4];
  int *memory, target = size - 1 - next;
  MPI_Comm_split(WORLD, 0, -rank, &backwards);
  MPI_Win_allocate(4096, 4, MPI_INFO_NULL, backwards, &memory, &window);
  MPI_Win_lock_all(0, window);
  MPI_Put(out, 1, MPI_INT, target, 0, 1, MPI_INT, window);
  MPI_Put(out, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
  MPI_Rput(out, 2, MPI_INT, target, 10, 2, MPI_INT, window, &requests[0]);
  MPI_Accumulate(out, 4, MPI_INT, target, 20, 4, MPI_INT, MPI_SUM, window);
  MPI_Raccumulate(out, 8, MPI_INT, target, 30, 8, MPI_INT, MPI_SUM, window, &requests[1]);
  EXPECT_SENT(MPI_M_OSC_ONLY, peer == next, 4, 15 * 4);
  MPI_Get(in, 1, MPI_INT, target, 40, 1, MPI_INT, window);
  MPI_Rget(in + 10, 2, MPI_INT, target, 50, 2, MPI_INT, window, &requests[2]);
  MPI_Get_accumulate(NULL, 0, MPI_INT, in + 20, 4, MPI_INT, target, 60, 4, MPI_INT, MPI_NO_OP, window);
  MPI_Rget_accumulate(out, 8, MPI_INT, in + 30, 8, MPI_INT, target, 70, 8, MPI_INT, MPI_SUM, window, &requests[3]);
  EXPECT_SENT(MPI_M_OSC_ONLY, peer == next, 4, (15 + 8) * 4);
  MPI_Fetch_and_op(out, in + 40, MPI_INT, target, 80, MPI_SUM, window);
  MPI_Compare_and_swap(out, out + 1, in + 50, MPI_INT, target, 90, window);
  EXPECT_SENT(MPI_M_OSC_ONLY, peer == next, 2, (2 + 3) * 4);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

int main(void) {
  static char buffer[4 * sizeof out];
  begin_watch(MPI_THREAD_SINGLE);
  MPI_Buffer_attach(buffer, sizeof buffer);
  modes();
  nothing_sent();
  many_requests();
  replaced_request();
  reused_datatypes();
  reused_communicators();
  intercommunicator();
  one_sided();
  return end_watch();
}
