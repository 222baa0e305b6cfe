! On 2 ranks, built for mpif.h, `use mpi` and `use mpi_f08`. Each call sends the other rank its own power of two.
#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#define ERROR
#define ONLY_ERROR
#define ADDRESS type(c_ptr)
#else
#define HANDLE(kind) integer
#define ERROR , error
#define ONLY_ERROR error
#define ADDRESS integer(kind=MPI_ADDRESS_KIND)
#endif

program bindings
  use iso_c_binding, only: c_ptr
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#ifdef USE_MPIF_H
  include 'mpif.h'
#endif
  integer :: rank, other, i, error, out(256), in(256)
  integer(kind=MPI_ADDRESS_KIND) :: offset = 0, window_bytes = 1024
  ADDRESS :: exposed
  HANDLE(MPI_Comm) :: backwards
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Datatype) :: types(2)
  HANDLE(MPI_Win) :: window

  out = 0
  in = 0
  call MPI_Init(ONLY_ERROR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, backwards ERROR)
  other = rank

  call MPI_Isend(out, 1, MPI_INTEGER, other, 0, backwards, requests(1) ERROR)
  call MPI_Recv(in, 1, MPI_INTEGER, other, 0, backwards, MPI_STATUS_IGNORE ERROR)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE ERROR)
  call MPI_Sendrecv(out, 2, MPI_INTEGER, other, 0, in, 9, MPI_INTEGER, other, 0, backwards, MPI_STATUS_IGNORE ERROR)
  error = -1
  call MPI_Send(out, 1, MPI_INTEGER, MPI_PROC_NULL, 0, backwards, error)
  if (error /= MPI_SUCCESS) stop 1

  call MPI_Recv_init(in, 4, MPI_INTEGER, other, 0, backwards, requests(1) ERROR)
  call MPI_Send_init(out, 4, MPI_INTEGER, other, 0, backwards, requests(2) ERROR)
  call MPI_Startall(2, requests ERROR)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE ERROR)
  do i = 1, 2
    call MPI_Start(requests(i) ERROR)
  end do
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE ERROR)
  call MPI_Request_free(requests(2) ERROR)

  call MPI_Allreduce(MPI_IN_PLACE, in, 1, MPI_INTEGER, MPI_SUM, backwards ERROR)
  call MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INTEGER, backwards ERROR)
  types = MPI_INTEGER
  call MPI_Alltoallw(out, [4, 4], [0, 16], types, in, [4, 4], [0, 16], types, backwards ERROR)
  call MPI_Iallgather(out, 8, MPI_INTEGER, in, 8, MPI_INTEGER, backwards, requests(2) ERROR)
  call MPI_Wait(requests(2), MPI_STATUS_IGNORE ERROR)

  call MPI_Win_allocate(window_bytes, 4, MPI_INFO_NULL, backwards, exposed, window ERROR)
  call MPI_Win_fence(0, window ERROR)
  call MPI_Put(out, 16, MPI_INTEGER, other, offset, 16, MPI_INTEGER, window ERROR)
  call MPI_Win_fence(0, window ERROR)
  call MPI_Get(in, 32, MPI_INTEGER, other, offset, 32, MPI_INTEGER, window ERROR)
  call MPI_Win_fence(0, window ERROR)
  call MPI_Win_free(window ERROR)

  call MPI_Comm_free(backwards ERROR)
  call MPI_Finalize(ONLY_ERROR)
end program
