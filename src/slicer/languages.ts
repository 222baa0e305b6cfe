/** Chooses the files that make up the program, and the front end for them. */
import type { PredictionSettings, SourceFile } from '../model/prediction';
import { C_NAME, FORTRAN_NAME } from '../model/sourceNames';
import { lowerC } from './c/frontEnd';
import { lowerFortran } from './fortran/frontEnd';
import type { FrontEnd, Program } from './ir/program';
import { Refused } from './refusal';

interface Language {
  name: string;
  /** The names of files that are compiled, not just included. */
  units: RegExp;
  /** Only asked when there is source of several languages. */
  main: RegExp;
  lower: FrontEnd;
}

const LANGUAGES: Language[] = [
  { name: 'C', units: C_NAME, main: /\bmain\s*\(/, lower: lowerC },
  { name: 'Fortran', units: FORTRAN_NAME, main: /^[ \t\uFEFF]*program\s+\w/im, lower: lowerFortran },
];

export function lowerSources(files: SourceFile[], settings: PredictionSettings): Program {
  const present = LANGUAGES.map((language) => ({
    ...language,
    units: files.filter(({ path }) => language.units.test(path)),
  })).filter(({ units }) => units.length > 0);
  if (present.length === 0) {
    const isCpp = files.some(({ path }) => /\.(cc|cpp|cxx|c\+\+)$/i.test(path));
    const cause = isCpp ? 'C++ cannot be sliced' : 'No file is named as source';
    throw new Refused('source', `${cause}: Strobe slices C (.c) and Fortran (.f, .f90 and the like).`);
  }
  const chosen =
    present.length === 1 ? present : present.filter(({ units, main }) => units.some(({ text }) => main.test(text)));
  if (chosen.length !== 1) {
    const how = chosen.length === 0 ? 'neither has a main program' : 'both have a main program';
    throw new Refused('source', `There is C and Fortran here, and ${how}: give the files of one program.`);
  }
  return chosen[0].lower(chosen[0].units, files, settings);
}
