/** Slices and runs a program, with few steps. */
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
  const files = Object.entries(input).map(([path, bytes]) => ({ path, text: bytes.toString() }));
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
