import type { FrontEnd, Place } from '../ir/program';
import { LIBRARY } from '../libc/library';
import { Budget } from './limits';
import { Linker } from './lower/linker';
import { Parser } from './parse/parser';
import { Includes } from './preprocess/includes';
import { Preprocessor } from './preprocess/preprocessor';

/** For each unit, counting those that macros read again. */
const MAX_TOKENS = 4_000_000;

export const lowerC: FrontEnd = (units, files, { defines, includeFolders }) => {
  const includes = new Includes(files, includeFolders);
  const places = new Map<string, Place>();
  const preprocess = () => new Preprocessor(includes, new Budget(MAX_TOKENS, 'tokens'));
  const libraryParser = new Parser(preprocess().run(LIBRARY, []));
  const library = libraryParser.unit();
  let hasExitHandlers = false;
  const parsed = units.map((unit) => {
    const tokens = preprocess().run(unit, defines);
    hasExitHandlers ||= tokens.some(({ text }) => text === 'atexit');
    return new Parser(tokens, places).seeing(libraryParser).unit();
  });
  const linker = new Linker(library, hasExitHandlers);
  for (const unit of parsed) linker.add(unit);
  return { ...linker.finish(), files: [...includes.used].map(({ path, text }) => ({ path, text, language: 'c' })) };
};
