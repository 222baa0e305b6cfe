/** cpp in its traditional mode, as gfortran runs it: on lines of text, whose columns matter, and not on C's tokens. */
import type { SourceFile, SourceLine } from '../../../model/prediction';
import { type Budget, MAX_NESTING, tooDeep } from '../../c/limits';
import { conditionHolds } from '../../c/preprocess/condition';
import { quote, tokenize } from '../../c/preprocess/tokens';
import { Refused } from '../../refusal';
import { type Line, linesOf } from './forms';

interface Macro {
  parameters?: string[];
  body: string;
}

interface Conditional {
  start: Line;
  isActive: boolean;
  wasTaken: boolean;
}

const CHARACTERS_PER_CALL = 400;
const PREDEFINED = ['__GFORTRAN__', '__GNUC__=12', '_LANGUAGE_FORTRAN'];
const IGNORED = /^(line|warning|ident|pragma|\d*)$/;
const DIRECTIVE = /^\s*#\s*(\w*)(.*)$/s;
const WORD = /'[^']*(?:'|$)|"[^"]*(?:"|$)|\d\w*|[A-Za-z_]\w*/g;

/** In column 6 the sign continues a line of fixed form. */
export const isDirective = ({ text }: Line): boolean => /^(?! {5}#)\s*#/.test(text);

/** The arguments of a call whose name ends at `start`, and where the call ends. */
function argumentsAt(text: string, start: number): { args: string[]; end: number } | undefined {
  const pieces = /'[^']*'|"[^"]*"|[(),]/g;
  pieces.lastIndex = start;
  const args: string[] = [];
  let from = start;
  let depth = 0;
  for (let piece = pieces.exec(text); piece; piece = pieces.exec(text)) {
    if (piece[0] === '(' && depth++ === 0) from = pieces.lastIndex;
    else if ((piece[0] === ')' && --depth === 0) || (piece[0] === ',' && depth === 1)) {
      args.push(text.slice(from, piece.index));
      from = pieces.lastIndex;
      if (depth === 0) return { args, end: from };
    }
  }
  return undefined;
}

export class Preprocessor {
  private readonly macros = new Map<string, Macro>();

  /** `include` gives the file that a name stands for, or the text that does. */
  constructor(
    defines: string[],
    private readonly budget: Budget,
    private readonly include: (name: string, from: Line) => SourceFile | string,
  ) {
    for (const define of [...PREDEFINED, ...defines]) {
      this.define(define.includes('=') ? define.replace('=', ' ') : `${define} 1`, { file: '', line: 0 });
    }
  }

  run(file: SourceFile, output: Line[] = [], depth = 0): Line[] {
    const conditionals: Conditional[] = [];
    for (const line of this.logicalLines(file)) {
      this.budget.spend(line.text.length + 1, line);
      const isActive = conditionals.at(-1)?.isActive !== false;
      const [, name, rest] = (isDirective(line) && DIRECTIVE.exec(line.text)) || [];
      if (name === undefined) {
        if (isActive) output.push({ ...line, text: this.expandCode(line) });
      } else if (/^(if(n?def)?|elif|else|endif)$/.test(name)) this.branch(conditionals, name, rest.trim(), line);
      else if (isActive && name === 'include') this.insert(rest.trim(), line, output, depth);
      else if (isActive) this.obey(name, rest.trim(), line);
    }
    const open = conditionals.at(-1);
    if (open) throw new Refused('source', 'This #if has no #endif.', open.start);
    return output;
  }

  /** Joins the lines of a directive, and takes out the C comments that begin in one or at the start of a line. */
  private *logicalLines(file: SourceFile): Generator<Line> {
    const lines = linesOf(file);
    for (let row = 0; row < lines.length; row++) {
      const line = lines[row];
      if (!isDirective(line) && !/^\s*\/\*/.test(line.text)) {
        yield line;
        continue;
      }
      const parts: string[] = [];
      for (let isInComment = false; row < lines.length; row++) {
        const text: string = (isInComment ? '/*' : '') + lines[row].text;
        isInComment = false;
        const plain = text.replace(/\/\*.*?(\*\/|$)/g, (_, closing: string) => {
          isInComment = closing === '';
          return '\0';
        });
        parts.push(plain.replace(/\\\s*$/, ''));
        if (!isInComment && !/\\\s*$/.test(plain)) break;
      }
      // A comment in a macro parts two names until its arguments are in, and then joins them.
      yield { ...line, text: parts.join('').replaceAll('\0', /^\s*#\s*define/.test(line.text) ? '\0' : ' ') };
    }
  }

  private branch(conditionals: Conditional[], name: string, rest: string, line: Line): void {
    const innermost = conditionals.at(-1);
    if (name.startsWith('if')) {
      const isActive = innermost?.isActive !== false;
      const holds = isActive && this.holds(name, rest, line);
      conditionals.push({ start: line, isActive: holds, wasTaken: holds || !isActive });
      return;
    }
    if (!innermost) throw new Refused('source', `This #${name} has no #if.`, line);
    if (name === 'endif') conditionals.pop();
    else innermost.isActive = !innermost.wasTaken && (name === 'else' || this.holds(name, rest, line));
    innermost.wasTaken ||= innermost.isActive;
  }

  private holds(name: string, rest: string, { file, line }: Line): boolean {
    if (name.endsWith('def')) return this.macros.has(rest.split(/\W/)[0]) === (name === 'ifdef');
    const answered = rest.replace(/\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, first?: string, second?: string) =>
      this.macros.has(first ?? second ?? '') ? ' 1 ' : ' 0 ',
    );
    const text = `if ${this.expand(answered, { file, line }, [])}`;
    const [directive, ...tokens] = tokenize({ path: file, text }).map((token) => ({ ...token, line }));
    return conditionHolds(tokens, directive);
  }

  private insert(rest: string, line: Line, output: Line[], depth: number): void {
    if (depth > MAX_NESTING) throw tooDeep('Includes are', MAX_NESTING, line);
    const name = /^["<']([^">']+)/.exec(/^\w/.test(rest) ? this.expand(rest, line, []).trim() : rest)?.[1];
    if (!name) throw new Refused('source', 'An include needs a "file" or a <file>.', line);
    const found = this.include(name, line);
    if (typeof found === 'string') output.push({ ...line, text: `      ${found}` });
    else this.run(found, output, depth + 1);
  }

  private obey(name: string, rest: string, line: Line): void {
    if (name === 'define') this.define(rest, line);
    else if (name === 'undef') this.macros.delete(rest.split(/\W/)[0]);
    else if (name === 'error') throw new Refused('source', `The source stops at #error ${quote(rest)}.`, line);
    else if (!IGNORED.test(name)) throw new Refused('source', `${quote(`#${name}`)} is not a directive.`, line);
  }

  private define(text: string, where: SourceLine): void {
    const [, name, list, body] = /^([A-Za-z_]\w*)(?:\(([\w\s,]*)\))?(.*)$/s.exec(text) ?? [];
    if (!name) throw new Refused('source', `The define ${quote(text)} has no name.`, where.file ? where : []);
    this.macros.set(name, { parameters: list?.split(',').map((each) => each.trim()), body: body.trim() });
  }

  private expandCode(line: Line): string {
    const code = /^(?:[^'"!]+|'[^']*(?:'|$)|"[^"]*(?:"|$))*/.exec(line.text.replace(/^( {5})!/, '$1+'))?.[0] ?? '';
    return this.expand(code.replaceAll('/**/', '\0'), line, []).replaceAll('\0', '') + line.text.slice(code.length);
  }

  private expand(text: string, where: SourceLine, open: string[]): string {
    if (open.length > MAX_NESTING) throw tooDeep('Macro calls are', MAX_NESTING, where);
    this.budget.spend(text.length + 1, where);
    const words = new RegExp(WORD);
    let result = '';
    let done = 0;
    for (let word = words.exec(text); word; word = words.exec(text)) {
      const [name] = word;
      const macro = open.includes(name) ? undefined : (this.macros.get(name) ?? placeMacro(name, where));
      if (!macro) continue;
      this.budget.spend(CHARACTERS_PER_CALL, where);
      let { body } = macro;
      const { parameters } = macro;
      if (parameters) {
        const call = /^\s*\(/.test(text.slice(words.lastIndex)) && argumentsAt(text, words.lastIndex);
        if (call === false) continue;
        if (call?.args.length !== parameters.length) {
          throw new Refused(
            'source',
            `The macro ${quote(name)} needs ${parameters.length} arguments on its line.`,
            where,
          );
        }
        const args = call.args.map((each) => this.expand(each, where, [...open, '']));
        body = body.replace(/\w+/g, (each) => {
          const replacement = args[parameters.indexOf(each)] ?? each;
          this.budget.spend(replacement.length, where);
          return replacement;
        });
        words.lastIndex = call.end;
      }
      result += text.slice(done, word.index) + this.expand(body.replaceAll('\0', ''), where, [...open, name]);
      done = words.lastIndex;
    }
    return result + text.slice(done);
  }
}

function placeMacro(name: string, { line }: SourceLine): Macro | undefined {
  if (name === '__LINE__') return { body: `${line}` };
  // The path is left out, since it could push a line of fixed form past its last column.
  return ['__FILE__', '__DATE__', '__TIME__'].includes(name) ? { body: '"?"' } : undefined;
}
