/** The built-in headers hold only macros. What the library declares is always in scope, around the user's names. */
import type { SourceFile } from '../../model/prediction';
import { MPI_ADDRESSES, MPI_CONSTANTS } from '../mpi/interface';

/** From lines of `NAME BODY`, or several to a line with ` | ` between. */
function defines(text: string): string {
  return text
    .split(/\n| \| /)
    .map((definition) => `#define ${definition.trim()}\n`)
    .join('');
}

const includes = (...names: string[]): string => names.map((name) => `#include <${name}>\n`).join('');

/** GNU's other spellings of a keyword. */
const spellings = (keyword: string, meaning = keyword): string => `__${keyword} ${meaning} | __${keyword}__ ${meaning}`;

const KEYWORD_SPELLINGS = ['const', 'volatile', 'restrict', 'inline', 'signed', 'typeof', 'asm'].map((word) =>
  spellings(word),
);

export const PREDEFINED: SourceFile = {
  path: '',
  text: defines(`__STDC__ 1 | __STDC_VERSION__ 201710L | __STDC_HOSTED__ 1 | __VERSION__ "12.2.0"
    __GNUC__ 12 | __GNUC_MINOR__ 2 | __GNUC_PATCHLEVEL__ 0 | __DATE__ "Jan  1 2000" | __TIME__ "00:00:00"
    __linux__ 1 | __linux 1 | __gnu_linux__ 1 | __unix__ 1 | __unix 1 | __ELF__ 1 | __x86_64__ 1 | __x86_64 1 | __amd64__ 1
    __LP64__ 1 | _LP64 1 | __CHAR_BIT__ 8 | __INT_MAX__ 2147483647 | __LONG_MAX__ 9223372036854775807L
    __SIZEOF_SHORT__ 2 | __SIZEOF_INT__ 4 | __SIZEOF_LONG__ 8 | __SIZEOF_LONG_LONG__ 8 | __SIZEOF_POINTER__ 8
    __SIZEOF_SIZE_T__ 8 | __SIZEOF_FLOAT__ 4 | __SIZEOF_DOUBLE__ 8 | __SIZE_TYPE__ unsigned long | __PTRDIFF_TYPE__ long
    __ORDER_LITTLE_ENDIAN__ 1234 | __ORDER_BIG_ENDIAN__ 4321 | __BYTE_ORDER__ 1234
    ${KEYWORD_SPELLINGS.join(' | ')} | ${spellings('alignof', '_Alignof')} | ${spellings('complex', '_Complex')}
    NULL ((void *)0)
    __attribute __attribute__ | __thread _Thread_local | __FUNCTION__ __func__ | __PRETTY_FUNCTION__ __func__
    __builtin_offsetof(type, member) ((unsigned long)&((type *)0)->member) | __builtin_constant_p(value) 0
    __builtin_va_start(list, ...) ((void)((list) = __builtin_arguments)) | __builtin_va_end(list) ((void)0)
    __builtin_va_copy(to, from) ((void)((to) = (from)))`),
};

/** In C these are members of a status, or nothing. */
const FORTRAN_ONLY = /^MPI_(?:SOURCE|TAG|ERROR|STATUS_SIZE|\w+_KIND)$/;

const MPI = [
  ...[...MPI_CONSTANTS]
    .filter(([name]) => !FORTRAN_ONLY.test(name))
    .map(([name, value]) =>
      /^MPI_COMM_(?:WORLD|SELF)$/.test(name) ? `${name} ((MPI_Comm)${value})` : `${name} (${value})`,
    ),
  ...[...MPI_ADDRESSES].map(([name, value]) => `${name} ((void *)${value})`),
  ...'Comm Type Group Request Op Info Win File Errhandler'
    .split(' ')
    .map((kind) => `MPI_${kind}_c2f(handle) (handle) | MPI_${kind}_f2c(handle) (handle)`),
  'MPI_Aint_add(base, offset) ((MPI_Aint)(base) + (offset)) | MPI_Aint_diff(first, second) ((MPI_Aint)(first) - (second))',
].join('\n');

const WIDTHS = [8, 16, 32, 64];

const INTEGER_LIMITS = WIDTHS.map((bits) => {
  const most = 2n ** BigInt(bits - 1) - 1n;
  const [signed, unsigned] = bits === 64 ? ['L', 'UL'] : ['', bits === 32 ? 'U' : ''];
  return `INT${bits}_MAX ${most}${signed} | INT${bits}_MIN (-${most}${signed} - 1) | UINT${bits}_MAX ${2n * most + 1n}${unsigned}
    INT${bits}_C(value) value ${signed && `## ${signed}`} | UINT${bits}_C(value) value ${unsigned && `## ${unsigned}`}`;
}).join('\n');

const FORMATS = [...WIDTHS, 'PTR', 'MAX']
  .flatMap((width) =>
    [...'diuoxX'].map((letter) => {
      const size = width === 8 ? 'hh' : width === 16 ? 'h' : width === 32 ? '' : 'l';
      return `PRI${letter}${width} "${size}${letter}" | SCN${letter}${width} "${size}${letter}"`;
    }),
  )
  .join('\n');

const SEEKS = defines('SEEK_SET 0 | SEEK_CUR 1 | SEEK_END 2');

/** SimGrid's macros for simulation, as a real run has them. */
const SMPI =
  includes('mpi.h') +
  defines(`SMPI_SHARED_MALLOC(bytes) malloc(bytes) | SMPI_SHARED_FREE(block) free(block)
    SMPI_PARTIAL_SHARED_MALLOC(bytes, ...) malloc(bytes)
    SMPI_SAMPLE_GLOBAL(start, test, step, ...) for (start; test; step) | SMPI_SAMPLE_LOCAL SMPI_SAMPLE_GLOBAL`);

const TEXTS: Record<string, string> = {
  'mpi.h': includes('stddef.h') + defines(MPI),
  'smpi/mpi.h': SMPI,
  'smpi/smpi.h': SMPI,
  'assert.h': `#ifdef NDEBUG\n${defines('assert(condition) ((void)0)')}#else
    ${defines('assert(condition) ((condition) ? (void)0 : (void)__builtin_abort())')}#endif
    ${defines('static_assert _Static_assert')}`,
  'complex.h': defines(
    'complex _Complex | I 1.0if | _Complex_I 1.0if | CMPLX(real, imaginary) ((real) + I * (imaginary))',
  ),
  'errno.h': defines(`EPERM 1 | ENOENT 2 | EINTR 4 | EIO 5 | EAGAIN 11 | ENOMEM 12 | EACCES 13 | EBUSY 16 | EEXIST 17
    EINVAL 22 | ENOSPC 28 | EDOM 33 | ERANGE 34`),
  'float.h': defines(`FLT_RADIX 2 | FLT_MANT_DIG 24 | DBL_MANT_DIG 53 | FLT_DIG 6 | DBL_DIG 15 | DECIMAL_DIG 21
    FLT_EPSILON 0x1p-23f | FLT_MIN 0x1p-126f | FLT_MAX 0x1.fffffep127f | FLT_MIN_EXP (-125) | FLT_MAX_EXP 128
    DBL_EPSILON 0x1p-52 | DBL_MIN 0x1p-1022 | DBL_MAX 1.7976931348623157e308 | DBL_MIN_EXP (-1021) | DBL_MAX_EXP 1024
    FLT_MAX_10_EXP 38 | DBL_MAX_10_EXP 308 | FLT_MIN_10_EXP (-37) | DBL_MIN_10_EXP (-307)`),
  'getopt.h': defines('no_argument 0 | required_argument 1 | optional_argument 2'),
  'inttypes.h': includes('stdint.h') + defines(FORMATS),
  'iso646.h': defines('and && | or || | not ! | not_eq != | xor ^ | bitand & | compl ~'),
  'limits.h': defines(`CHAR_BIT 8 | CHAR_MIN (-128) | CHAR_MAX 127 | SCHAR_MIN (-128) | SCHAR_MAX 127 | UCHAR_MAX 255
    SHRT_MIN (-32768) | SHRT_MAX 32767 | USHRT_MAX 65535 | INT_MIN (-INT_MAX - 1) | INT_MAX 2147483647 | UINT_MAX 4294967295U
    LONG_MIN (-LONG_MAX - 1) | LONG_MAX 9223372036854775807L | ULONG_MAX 18446744073709551615UL | SSIZE_MAX LONG_MAX
    LLONG_MIN (-LLONG_MAX - 1) | LLONG_MAX 9223372036854775807LL | ULLONG_MAX 18446744073709551615ULL
    PATH_MAX 4096 | NAME_MAX 255 | HOST_NAME_MAX 64 | LINE_MAX 2048 | _POSIX_PATH_MAX 256`),
  'linux/limits.h': includes('limits.h'),
  'math.h':
    defines(`M_E ${Math.E} | M_LOG2E ${Math.LOG2E} | M_LOG10E ${Math.LOG10E} | M_LN2 ${Math.LN2} | M_LN10 ${Math.LN10}
    M_PI ${Math.PI} | M_PI_2 ${Math.PI / 2} | M_PI_4 ${Math.PI / 4} | M_1_PI ${1 / Math.PI} | M_2_PI ${2 / Math.PI}
    M_2_SQRTPI 1.1283791670955126 | M_SQRT2 ${Math.SQRT2} | M_SQRT1_2 ${Math.SQRT1_2}
    HUGE_VAL 1e999 | HUGE_VALF 1e999f | INFINITY 1e999f | NAN (0.0f / 0.0f)`),
  'signal.h':
    defines(`SIGHUP 1 | SIGINT 2 | SIGQUIT 3 | SIGABRT 6 | SIGFPE 8 | SIGKILL 9 | SIGUSR1 10 | SIGSEGV 11 | SIGUSR2 12
    SIGPIPE 13 | SIGALRM 14 | SIGTERM 15 | SIG_DFL ((void *)0) | SIG_IGN ((void *)1) | SIG_ERR ((void *)2)`),
  'stdalign.h': defines('alignas _Alignas | alignof _Alignof'),
  'stdarg.h': defines(
    'va_start __builtin_va_start | va_arg __builtin_va_arg | va_end __builtin_va_end | va_copy __builtin_va_copy',
  ),
  'stdbool.h': defines('bool _Bool | true 1 | false 0 | __bool_true_false_are_defined 1'),
  'stddef.h': defines('offsetof __builtin_offsetof'),
  'stdint.h': defines(`${INTEGER_LIMITS}
    SIZE_MAX UINT64_MAX | UINTPTR_MAX UINT64_MAX | UINTMAX_MAX UINT64_MAX | INTPTR_MAX INT64_MAX | INTMAX_MAX INT64_MAX
    PTRDIFF_MAX INT64_MAX`),
  'stdio.h':
    SEEKS +
    defines(`EOF (-1) | BUFSIZ 8192 | FILENAME_MAX 4096 | L_tmpnam 20 | _IOFBF 0 | _IOLBF 1 | _IONBF 2
      stdin __standard_input | stdout __standard_output | stderr __standard_output`),
  'stdlib.h': defines('EXIT_SUCCESS 0 | EXIT_FAILURE 1 | RAND_MAX 2147483647'),
  'stdnoreturn.h': defines('noreturn _Noreturn'),
  'sys/param.h':
    includes('limits.h') +
    defines(
      'MIN(a, b) ((a) < (b) ? (a) : (b)) | MAX(a, b) ((a) > (b) ? (a) : (b)) | MAXPATHLEN 4096 | MAXHOSTNAMELEN 64',
    ),
  'tgmath.h': includes('math.h', 'complex.h'),
  'time.h':
    defines(`CLOCKS_PER_SEC 1000000L | TIME_UTC 1 | CLOCK_REALTIME 0 | CLOCK_MONOTONIC 1 | CLOCK_PROCESS_CPUTIME_ID 2
      CLOCK_THREAD_CPUTIME_ID 3 | CLOCK_MONOTONIC_RAW 4`),
  'unistd.h': SEEKS + defines('STDIN_FILENO 0 | STDOUT_FILENO 1 | STDERR_FILENO 2 | F_OK 0 | X_OK 1 | W_OK 2 | R_OK 4'),
  'values.h': includes('limits.h', 'float.h') + defines('MAXINT INT_MAX | MAXDOUBLE DBL_MAX | MAXFLOAT FLT_MAX'),
};

/** Each is read once, so that it does not undo what a program defines between two includes. */
const HEADERS = new Map(
  Object.entries(TEXTS).map(([name, text]) => [
    name,
    { path: '', text: name === 'assert.h' ? text : `#pragma once\n${text}` },
  ]),
);

export function builtInHeader(name: string): SourceFile | undefined {
  return HEADERS.get(name) ?? (name.endsWith('/mpi.h') ? HEADERS.get('mpi.h') : undefined);
}

const LIBRARY_HEADERS =
  /^(?:(?:sys|simgrid|xbt|gsl|scorep)\/.*|(?:ctype|strings?|memory|malloc|setjmp|fcntl|locale|alloca|libgen|wchar|pthread|sched|omp|mpe\w*|mpio|hdf5\w*|p?netcdf\w*|fftw3?[\w-]*|cblas|lapacke?|mkl\w*|(?:par)?metis|papi|likwid[\w-]*|petsc\w*|HYPRE\w*|[xei]?mmintrin)\.h)$/;

/** Whether it is known to be a library's, though it is included in quotes. */
export function isLibraryHeader(name: string): boolean {
  return LIBRARY_HEADERS.test(name);
}
