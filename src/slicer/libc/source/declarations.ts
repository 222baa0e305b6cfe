const SIZED_INTEGERS = Object.entries({ 8: 'char', 16: 'short', 32: 'int', 64: 'long' }).map(
  ([bits, type]) => `
typedef signed ${type} int${bits}_t, int_least${bits}_t, __int${bits}_t;
typedef unsigned ${type} uint${bits}_t, uint_least${bits}_t, __uint${bits}_t, u_int${bits}_t, u_${type};
typedef signed ${bits === '8' ? 'char' : 'long'} int_fast${bits}_t;
typedef unsigned ${bits === '8' ? 'char' : 'long'} uint_fast${bits}_t;`,
);

export const DECLARATIONS = `${SIZED_INTEGERS.join('')}
typedef unsigned long size_t, uintptr_t, uintmax_t, ulong;
typedef long ssize_t, ptrdiff_t, intptr_t, intmax_t, off_t, off64_t, time_t, clock_t, suseconds_t;
typedef unsigned uint, mode_t, uid_t, gid_t, useconds_t;
typedef unsigned short ushort;
typedef int wchar_t, pid_t, clockid_t, sig_atomic_t, omp_lock_t;
typedef _Bool bool;
enum { false, true };
typedef float float_t;
typedef double double_t;
typedef __int128 __int128_t, __uint128_t;
typedef void *va_list, *__builtin_va_list;
typedef long jmp_buf[25], sigjmp_buf[25];
typedef struct _IO_FILE { long unused[2]; } FILE;
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
struct timespec { time_t tv_sec; long tv_nsec; };
struct timezone { int tz_minuteswest, tz_dsttime; };
int errno;
char *getenv(const char *);
FILE *fopen(const char *, const char *);

typedef int MPI_Comm, MPI_Datatype, MPI_Request, MPI_Group, MPI_Op, MPI_Info, MPI_Errhandler, MPI_Win, MPI_File,
  MPI_Message, MPI_Fint;
typedef long MPI_Aint;
typedef long long MPI_Offset, MPI_Count;
typedef struct MPI_Status { int MPI_SOURCE, MPI_TAG, MPI_ERROR, __cancelled; size_t __count; } MPI_Status;
typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);
typedef void MPI_Comm_errhandler_function(MPI_Comm *, int *, ...), MPI_Handler_function(MPI_Comm *, int *, ...);
`;
