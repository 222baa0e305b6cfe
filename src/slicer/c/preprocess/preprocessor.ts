import type { SourceFile } from '../../../model/prediction';
import { PREDEFINED } from '../../libc/headers';
import { Refused } from '../../refusal';
import { type Budget, MAX_NESTING, tooDeep } from '../limits';
import { conditionHolds } from './condition';
import type { Includes } from './includes';
import { closingBracket, Expander, type Macro, parseMacro, stringLiteral } from './macros';
import { quote, spell, type Token, tokenize } from './tokens';

interface OpenFile {
  file: SourceFile;
  tokens: Token[];
  at: number;
  conditionals: { directive: Token; isActive: boolean; wasTaken: boolean }[];
}

const IGNORED = new Set(['line', 'warning', 'ident', 'sccs', 'assert', 'unassert']);
const FEATURE_TESTS = new Set(['__has_include', '__has_attribute', '__has_builtin']);

/** Turns one translation unit into tokens that know their file and line. */
export class Preprocessor {
  private readonly macros = new Map<string, Macro>();
  private readonly open: OpenFile[] = [];
  private readonly includedOnce = new Set<SourceFile>();
  private readonly expander: Expander;
  private readonly packings: (number | undefined)[] = [];
  private packBytes?: number;

  constructor(
    private readonly includes: Includes,
    private readonly budget: Budget,
  ) {
    this.expander = new Expander(this.macros, budget, () => this.nextInFiles());
    let counter = 0;
    this.macros.set('__LINE__', { body: [], compute: (use) => String(use.line) });
    this.macros.set('__FILE__', { body: [], compute: (use) => stringLiteral(use.file) });
    this.macros.set('__COUNTER__', { body: [], compute: () => String(counter++) });
  }

  run(unit: SourceFile, defines: string[]): Token[] {
    this.enter(unit);
    this.enter({ path: '', text: defines.map(defineDirective).join('\n') });
    this.enter(PREDEFINED);
    const tokens: Token[] = [];
    for (let token = this.expander.next(); token; token = this.expander.next()) {
      if (token.text === '_Pragma') {
        const [, operand] = [this.expander.next(), this.expander.next(), this.expander.next()];
        if (operand?.text.startsWith('"pack'))
          this.pack(tokenize({ path: token.file, text: operand.text.slice(1, -1) }));
      } else if (token.text === 'struct' || token.text === 'union')
        tokens.push({ ...token, packBytes: this.packBytes });
      else tokens.push(token);
    }
    return tokens;
  }

  private enter(file: SourceFile): void {
    this.open.push({ file, tokens: this.includes.read(file), at: 0, conditionals: [] });
  }

  private nextInFiles(): Token | undefined {
    for (let current = this.open.at(-1); current; current = this.open.at(-1)) {
      const { tokens, conditionals } = current;
      const token = tokens[current.at++];
      const innermost = conditionals.at(-1);
      if (!token) {
        if (innermost)
          throw new Refused('source', `This #${innermost.directive.text} has no #endif.`, innermost.directive);
        this.open.pop();
      } else if (token.startsLine && token.text === '#') {
        const start = current.at;
        while (current.at < tokens.length && !tokens[current.at].startsLine) current.at++;
        if (token.file !== '') this.budget.spend((current.at - start + 1) / 8, token);
        if (current.at > start) this.obey(current, tokens[start], tokens.slice(start + 1, current.at));
      } else if (innermost?.isActive !== false) return token;
      else this.budget.spend(1 / 32, token);
    }
    return undefined;
  }

  private obey({ file, conditionals }: OpenFile, directive: Token, rest: Token[]): void {
    const name = directive.text;
    const innermost = conditionals.at(-1);
    const isActive = innermost?.isActive !== false;
    if (name === 'if' || name === 'ifdef' || name === 'ifndef') {
      const holds = isActive && this.holds(directive, rest);
      conditionals.push({ directive, isActive: holds, wasTaken: holds || !isActive });
    } else if (/^(?:elif(?:n?def)?|else|endif)$/.test(name)) {
      if (!innermost) throw new Refused('source', `This #${name} has no #if.`, directive);
      if (name === 'endif') conditionals.pop();
      else innermost.isActive = !innermost.wasTaken && (name === 'else' || this.holds(directive, rest));
      innermost.wasTaken ||= innermost.isActive;
    } else if (!isActive || IGNORED.has(name) || directive.kind === 'number') return;
    else if (name === 'define') this.macros.set(macroName(directive, rest), parseMacro(rest[0], rest.slice(1)));
    else if (name === 'undef') this.macros.delete(macroName(directive, rest));
    else if (name === 'include' || name === 'include_next') this.include(directive, rest);
    else if (name === 'error')
      throw new Refused('source', `The source stops at #error ${quote(spell(rest))}.`, directive);
    else if (name !== 'pragma') throw new Refused('source', `${quote(`#${name}`)} is not a directive.`, directive);
    else if (rest[0]?.text === 'once') this.includedOnce.add(file);
    else if (rest[0]?.text === 'pack') this.pack(rest);
  }

  private holds(directive: Token, rest: Token[]): boolean {
    if (directive.text.endsWith('def'))
      return this.isDefined(macroName(directive, rest)) !== directive.text.endsWith('ndef');
    // The second round is for a `defined` that a macro expands to.
    return conditionHolds(this.answerTests(this.expander.expandAll(this.answerTests(rest))), directive);
  }

  private isDefined(name: string): boolean {
    return this.macros.has(name) || FEATURE_TESTS.has(name);
  }

  private answerTests(tokens: Token[]): Token[] {
    const answered: Token[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (token.text !== 'defined' && !FEATURE_TESTS.has(token.text)) {
        answered.push(token);
        continue;
      }
      const isBracketed = tokens[at + 1]?.text === '(';
      const last = isBracketed ? closingBracket(tokens, at + 1) : at + 1;
      const operand = isBracketed ? tokens.slice(at + 2, last) : tokens.slice(last, last + 1);
      const holds =
        token.text === '__has_include'
          ? this.includes.find(...this.headerName(token, operand), token)
          : token.text === 'defined' && this.isDefined(macroName(token, operand));
      answered.push({ ...token, kind: 'number', text: holds ? '1' : '0' });
      at = last;
    }
    return answered;
  }

  private headerName(directive: Token, rest: Token[]): [name: string, isQuoted: boolean] {
    const match = /^"([^"]+)"|^<([^>]+)>/.exec(spell(rest[0]?.kind === 'name' ? this.expander.expandAll(rest) : rest));
    if (!match) throw new Refused('source', 'An include needs a "file" or a <file>.', directive);
    return [match[1] ?? match[2], match[1] !== undefined];
  }

  private include(directive: Token, rest: Token[]): void {
    if (this.open.length > MAX_NESTING) throw tooDeep('Includes are', MAX_NESTING, directive);
    const file = this.includes.require(...this.headerName(directive, rest), directive);
    if (!file || this.includedOnce.has(file)) return;
    this.budget.spend(10, directive);
    this.enter(file);
  }

  private pack(words: Token[]): void {
    const has = (word: string): boolean => words.some((token) => token.text === word);
    const bytes = Number(words.find((token) => /^(?:1|2|4|8|16)$/.test(token.text))?.text) || undefined;
    if (has('push')) this.packings.push(this.packBytes);
    if (has('pop')) this.packBytes = this.packings.pop();
    else if (bytes || !has('push')) this.packBytes = bytes;
  }
}

function macroName(directive: Token, [name]: Token[]): string {
  if (name?.kind !== 'name') throw new Refused('source', `${quote(directive.text)} needs a macro's name.`, directive);
  return name.text;
}

function defineDirective(define: string): string {
  const match = /^([A-Za-z_]\w*(?:\([\w ,.]*\))?)(?:=(.*))?$/.exec(define);
  if (!match) throw new Refused('source', `The define ${quote(define)} is neither NAME nor NAME=VALUE.`);
  return `#define ${match[1]} ${match[2] ?? 1} /**/`;
}
