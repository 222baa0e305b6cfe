/** What is known of functions that are not run. */

const giving = (result: number, names: string): [string, number][] => names.split(/\s+/).map((name) => [name, result]);

/** They change nothing that a program of one thread can see, and give a constant. */
export const IDLE_FUNCTIONS = new Map([
  ...giving(
    0,
    `fflush fclose perror setbuf setvbuf setlinebuf ferror fsync warn warnx syslog sleep usleep nanosleep sched_yield
    signal sigaction alarm setlocale mallopt setjmp _setjmp sigsetjmp MPI_Pcontrol
    __builtin_prefetch
    omp_get_thread_num omp_in_parallel omp_get_dynamic omp_get_nested omp_get_level omp_set_num_threads omp_set_dynamic
    omp_set_nested omp_set_schedule omp_init_lock omp_destroy_lock omp_set_lock omp_unset_lock`,
  ),
  ...giving(
    1,
    `puts fputs vprintf vfprintf omp_get_num_threads omp_get_max_threads omp_get_num_procs omp_get_thread_limit
    omp_test_lock`,
  ),
  ...giving(4096, 'getpagesize'),
]);

const either = (names: string): string => `(?:${names.trim().split(/\s+/).join('|')})`;

const REAL_FUNCTIONS = either(`fabs sqrt cbrt pow exp exp2 log log2 log10 a?sinh? a?cosh? a?tanh? atan2 floor ceil round
  trunc fmod fmin fmax hypot`);

/** Those of `long double` and of complex numbers. */
export const INEXACT_FUNCTIONS = new RegExp(
  `^(?:${REAL_FUNCTIONS}l|strtold|c${either('real imag abs arg onj proj sqrt pow exp log a?sinh? a?cosh? a?tanh?')}[fl]?)$`,
);

const BLAS =
  either(`axpy copy swap scal dot[uc]? nrm2 asum amax rotg? ger[uc]? (?:ge|gb|sy|he|tr|sp)(?:mv|mm|sv|sm|rk|r2k)
  (?:ge|po|sy|tr)(?:trf|trs|tri|qrf|ls|svd|evd?) la[a-z]{2,3}`);

/** A program's user need not be told that these were taken not to communicate. */
export const WELL_KNOWN = new RegExp(
  `^${either(`(?:cblas|LAPACKE|fftw[fl]?|gsl|mkl|METIS|PAPI|TRACE|MPE|SCOREP|VT|likwid|omp|nc|pthread_mutex|_mm\\d*|__builtin)_\\w+
    H5\\w+ i?[sdcz]${BLAS}_? l?gamma[fl]? tgamma[fl]? erfc?[fl]? [jy][01n] getrusage [gs]etrlimit times sysconf uname getcwd
    localtime(?:_r)? gmtime(?:_r)? ctime(?:_r)? asctime mktime strftime sched_[gs]etaffinity sched_getcpu getuid getppid
    open creat close read lseek [fl]?stat mkdir rmdir unlink remove rename fileno isatty mmap munmap madvise setenv putenv`)}$`,
);

/** These communicate, or run the program's code, without being handed anything that shows it. */
export const COMMUNICATING_LIBRARIES = new RegExp(
  `^${either(`C?blacs_\\w+ p[sdcz]${BLAS}_? C[sdczi](?:ge|tr)(?:sd|rv|bs|br)2d fftw[fl]?_mpi_\\w+ Petsc\\w+ HYPRE_\\w+ ParMETIS_\\w+
    shmem_\\w+ ncmpi_\\w+ mpi_[a-z_]+_ pthread_create thrd_create fork exec[lv]p?e?`)}$`,
);
