import { FILE_ROUTINES } from './files';
import { FORMAT_ROUTINES } from './format';
import { PROCESS_ROUTINES } from './process';
import { RANDOM_ROUTINES } from './random';
import { SCAN_ROUTINES } from './scan';
import { STRING_ROUTINES } from './strings';

/** The functions of the C library that are written in TypeScript, by name. */
export const ROUTINES = new Map(
  [FILE_ROUTINES, FORMAT_ROUTINES, PROCESS_ROUTINES, RANDOM_ROUTINES, SCAN_ROUTINES, STRING_ROUTINES]
    .flat()
    .map((routine) => [routine.name, routine]),
);
