/** Turns files into statements, with what they include. */
import type { PredictionSettings, SourceFile, SourceLine } from '../../../model/prediction';
import { Budget, MAX_NESTING, tooDeep } from '../../c/limits';
import { Includes } from '../../c/preprocess/includes';
import { quote } from '../../c/preprocess/tokens';
import type { Program } from '../../ir/program';
import { Refused } from '../../refusal';
import { fixedStatements, freeStatements, type Line, linesOf, type SourceStatement } from './forms';
import { isDirective, Preprocessor } from './preprocessor';

export const MAX_CHARACTERS = 100_000_000;
const CHARACTERS_PER_STATEMENT = 50;

/** These are read as modules. A library's is not there, so that only the names which it would declare are in doubt. */
const SYSTEM_INCLUDE = /(?:^|\/)(?:(mpi)f\.h|(omp_lib)\.h|(fftw3|netcdf|pnetcdf|f\d*papi)[\w-]*\.\w+)$/i;

function statementFor(name: string): string | undefined {
  const [, mpi, threads, library] = SYSTEM_INCLUDE.exec(name) ?? [];
  const module = mpi ?? threads ?? library;
  return module && `use${module.toLowerCase()}`;
}

/** Code in the columns of the labels shows a file of free form that is named as fixed. */
function isFixed({ path }: SourceFile, lines: Line[]): boolean {
  const startsEarly = ({ text }: Line): boolean => /^(?: {1,4}[a-z]|[abe-z])[a-z]/i.test(text);
  return /\.(f|for|ftn|fpp|f77)$/i.test(path) && !lines.some(startsEarly);
}

export class SourceReader {
  private readonly includes: Includes;
  private readonly budget = new Budget(MAX_CHARACTERS, 'characters');
  private readonly included = new Set<SourceFile>();
  /** Whether each file that was read is of fixed form. */
  private readonly forms = new Map<SourceFile, boolean>();
  private readonly cache = [new Map<SourceFile, SourceStatement[]>(), new Map<SourceFile, SourceStatement[]>()];

  constructor(
    private readonly files: SourceFile[],
    private readonly settings: Pick<PredictionSettings, 'defines' | 'includeFolders'>,
  ) {
    this.includes = new Includes(files, settings.includeFolders);
  }

  /** A file that another includes is not compiled on its own, whatever its name. */
  readUnits(units: SourceFile[]): SourceStatement[][] {
    const read = units.map((unit) => this.readUnit(unit));
    return read.filter((_, index) => !this.included.has(units[index]));
  }

  filesRead(): Program['files'] {
    return [...this.forms].map(([{ path, text }, fixed]) => ({
      path,
      text,
      language: fixed ? 'fixedFortran' : 'fortran',
    }));
  }

  private readUnit(unit: SourceFile): SourceStatement[] {
    const met: SourceFile[] = [];
    const include = (name: string, from: SourceLine): SourceFile | string => {
      const found = this.find(name, from);
      if (typeof found !== 'string') met.push(found);
      return found;
    };
    let lines = linesOf(unit);
    if (/\.(F\w*|fpp)$/.test(unit.path) || lines.some(isDirective)) {
      lines = new Preprocessor(this.settings.defines, this.budget, include).run(unit);
    }
    const fixed = isFixed(unit, lines);
    if (!this.forms.has(unit)) this.forms.set(unit, fixed);
    for (const file of met) this.forms.set(file, fixed);
    return this.expand((fixed ? fixedStatements : freeStatements)(lines), fixed, [], 0);
  }

  private expand(
    statements: SourceStatement[],
    fixed: boolean,
    into: SourceStatement[],
    depth: number,
  ): SourceStatement[] {
    for (const statement of statements) {
      this.budget.spend(statement.text.length + CHARACTERS_PER_STATEMENT, statement.at);
      const name = /^include(['"])(.*)\1$/.exec(statement.text)?.[2];
      const found = name === undefined ? statement.text : this.find(name.trim(), statement.at);
      if (typeof found === 'string') into.push({ ...statement, text: found });
      else if (depth < MAX_NESTING) this.expand(this.statementsOf(found, fixed), fixed, into, depth + 1);
      else throw tooDeep('Includes are', MAX_NESTING, statement.at);
    }
    return into;
  }

  private statementsOf(file: SourceFile, fixed: boolean): SourceStatement[] {
    const cache = this.cache[Number(fixed)];
    const statements = cache.get(file) ?? (fixed ? fixedStatements : freeStatements)(linesOf(file));
    cache.set(file, statements);
    this.forms.set(file, fixed);
    return statements;
  }

  private find(name: string, from: SourceLine): SourceFile | string {
    const statement = statementFor(name);
    // A copy of a real or dummy mpif.h would bring another library's handles.
    if (statement === 'usempi') return statement;
    const given = (path: string): SourceFile | undefined => {
      const file = this.includes.find(path, true, from);
      return file?.path ? file : undefined;
    };
    const file = given(name) ?? given(this.spelledAsGiven(name));
    if (file) this.included.add(file);
    const found = file ?? statement;
    if (found) return found;
    throw new Refused('source', `The included file ${quote(name)} is not among the files given.`, from);
  }

  /** Old programs name their includes in capitals. */
  private spelledAsGiven(name: string): string {
    const ending = `/${name}`.toLowerCase();
    return this.files.find(({ path }) => `/${path}`.toLowerCase().endsWith(ending))?.path.slice(-name.length) ?? name;
  }
}
