/** Slices and runs a program, with few steps. */
import { decodeSource } from '../../model/sourceText';
import { Refused, refusalOf } from '../../slicer/refusal';
import { traceOfJob } from '../mpiJob';
import { predicted, sentValues } from '../slicing';
import { checkSound } from '../soundness';
import type { Input } from './mutate/files';
import { checkWording } from './outcome';
import { fixtureText } from './seeds/traces';

const SETTINGS = { maxSteps: 300_000, maxMemoryBytes: 2 ** 24 };

/** What the fixtures show goes to `MPI_Send` through these, so their whole program is in the slice. */
const SHOWING = { 'show.h': 'c/show.h', 'show.F90': 'fortran/show.F90' };

export function trySource(input: Input): string {
  const files = Object.entries(input).map(([path, bytes]) => ({ path, text: decodeSource(bytes) }));
  const quotable = files.map(({ text }) => text).join('');
  const helper = quotable.includes('show.h') ? 'show.h' : /use shows|call say/i.test(quotable) && 'show.F90';
  try {
    if (helper) sentValues([...files, { path: helper, text: fixtureText(SHOWING[helper]) }], SETTINGS);
    else checkSound(traceOfJob(predicted(files, { ...SETTINGS, ranks: 4 }).job));
    return 'ran';
  } catch (error) {
    const { message } = refusalOf(error);
    if (error instanceof Refused) checkWording(message, quotable);
    return message;
  }
}

/** Each takes its formats from the start of `input.txt`, and uses them to read the rest and to write. */
const FORMATTING = {
  'a.c': `#include <stdio.h>
#include <stdlib.h>
#include "show.h"
char format[200], printing[200], line[200], out[400], a[99], b[99], c[99];
int main() {
  FILE *file = fopen("input.txt", "r");
  fgets(format, 200, file); fgets(printing, 200, file); fgets(line, 200, file);
  SHOW(strtol(line, 0, 0)); SHOW(strtod(line, 0));
  SHOW(sscanf(line, format, a, b, c)); SHOW(fscanf(file, format, a, b, c));
  SHOW(snprintf(out, 400, printing, 42, 1.5, line));
}`,
  'a.f90': `program formats
  use shows
  character(200) :: format, line, word
  open (10, file='input.txt')
  read (10, '(a)') format
  write (line, format, iostat=i) 42, 1.5, 'word'
  call ints('written', [i, len_trim(line)])
  read (10, format, iostat=i) n, x, word
  call ints('read', [i, n, int(x), len_trim(word)])
end program`,
};

export const tryFormat =
  (program: keyof typeof FORMATTING) =>
  (text: string): string =>
    trySource({ [program]: Buffer.from(FORMATTING[program]), 'input.txt': Buffer.from(text) });

export const tryFortranInput = (text: string): string =>
  trySource({ 'files.f90': Buffer.from(fixtureText('fortran/files.f90')), 'files.in': Buffer.from(text) });
