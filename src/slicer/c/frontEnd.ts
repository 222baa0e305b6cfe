import type { SourceFile } from '../../model/prediction';
import type { FrontEnd, Place } from '../ir/program';
import { LIBRARY } from '../libc/library';
import type { Refused } from '../refusal';
import { Budget, isFault } from './limits';
import { Linker } from './lower/linker';
import { Parser } from './parse/parser';
import type { Unit } from './parse/syntax';
import { Includes } from './preprocess/includes';
import { Preprocessor } from './preprocess/preprocessor';

/** The tokens that may be read, and again the operations that may be lowered, for any source and for each character. */
export const LEAST_BUDGET = 2_000_000;
export const BUDGET_PER_CHARACTER = 4;

export const lowerC: FrontEnd = (units, files, { defines, includeFolders }) => {
  const limit = files.reduce((sum, { text }) => sum + BUDGET_PER_CHARACTER * text.length, LEAST_BUDGET);
  const tokenBudget = new Budget(limit, 'tokens');
  const includes = new Includes(files, includeFolders);
  const places = new Map<string, Place>();
  const libraryParser = new Parser(new Preprocessor(includes, tokenBudget).run(LIBRARY, []));
  const library = libraryParser.unit();
  let hasExitHandlers = false;

  function parse(file: SourceFile): Unit | Refused {
    try {
      const tokens = new Preprocessor(includes, tokenBudget).run(file, defines);
      hasExitHandlers ||= tokens.some(({ text }) => text === 'atexit');
      return new Parser(tokens, places).seeing(libraryParser).unit();
    } catch (error) {
      if (isFault(error)) return error;
      throw error;
    }
  }

  // A .c file that another includes is not compiled by itself, and may make no sense so.
  const parsed = units.map(parse).filter((_, row) => !includes.included.has(units[row].path));
  const linker = new Linker(library, new Budget(limit, 'operations'), hasExitHandlers);
  for (const unit of parsed) {
    if (unit instanceof Error) throw unit;
    linker.add(unit);
  }
  return { ...linker.finish(), files: [...includes.used].map(({ path, text }) => ({ path, text, language: 'c' })) };
};
