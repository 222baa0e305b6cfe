export const C_NAME = /\.c$/i;
export const FORTRAN_NAME = /\.(f|for|ftn|fpp|f77|f90|f95|f03|f08)$/i;

/** Whether a file is named as C or Fortran that is compiled, and not just included. */
export const isSourceName = (path: string): boolean => C_NAME.test(path) || FORTRAN_NAME.test(path);

const NAME = 'SourceNotTrace';

/** What opening fails with if the files hold no trace, but a program. Only its name survives the way between threads. */
export const sourceNotTrace = (path: string): Error =>
  Object.assign(new Error(`${path} is a program's source, not a trace. "strobe predict" makes a trace from it.`), {
    name: NAME,
  });

export const isSourceNotTrace = (error: unknown): boolean => error instanceof Error && error.name === NAME;
