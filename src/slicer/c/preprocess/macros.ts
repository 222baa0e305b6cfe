import { Refused } from '../../refusal';
import { type Budget, MAX_NESTING, tooDeep } from '../limits';
import { quote, spell, type Token, tokenize } from './tokens';

export interface Macro {
  /** Each parameter's position. An object-like macro has none. */
  parameters?: Map<string, number>;
  isVariadic?: boolean;
  body: Token[];
  /** Gives the text of such a macro as `__LINE__`. */
  compute?(use: Token): string;
  isExpanding?: boolean;
}

/** From what follows `#define` and the name. */
export function parseMacro(name: Token, rest: Token[]): Macro {
  if (rest[0]?.text !== '(' || rest[0].followsSpace) return { body: rest };
  const close = rest.findIndex((token) => token.text === ')');
  const list = rest.slice(1, close).map((token) => (token.kind === 'name' ? 'n' : token.text));
  if (close < 0 || !/^(?:(?:n,)*(?:n|n?\.\.\.))?$/.test(list.join(''))) {
    throw new Refused('source', `The parameters of the macro ${quote(name.text)} are malformed.`, name);
  }
  const names = rest.slice(1, close).flatMap((token) => (token.kind === 'name' ? token.text : []));
  const isVariadic = list.at(-1) === '...';
  if (isVariadic && list.at(-2) !== 'n') names.push('__VA_ARGS__');
  return { parameters: new Map(names.map((text, index) => [text, index])), isVariadic, body: rest.slice(close + 1) };
}

export function stringLiteral(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** The position of the bracket that closes the one at `open`, or the length if none does. */
export function closingBracket(tokens: Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    if (tokens[at].text === '(') depth++;
    else if (tokens[at].text === ')' && --depth === 0) return at;
  }
  return tokens.length;
}

/** Expands the macros in a stream of tokens. */
export class Expander {
  /** What is read before the source, last first. A macro stands for the end of its expansion. */
  private readonly pending: (Token | Macro)[] = [];

  constructor(
    private readonly macros: Map<string, Macro>,
    private readonly budget: Budget,
    private readonly source: () => Token | undefined,
    private readonly depth = 0,
  ) {}

  next(): Token | undefined {
    for (;;) {
      const token = this.take();
      const macro = token?.kind === 'name' && !token.isPainted && this.macros.get(token.text);
      if (!token || !macro) return token;
      if (macro.compute) return this.retokenize(macro.compute(token), token)[0];
      const args = macro.parameters ? this.takeArguments(token, macro, macro.parameters.size) : [];
      if (!args) return token;
      const expansion = this.substitute(token, macro, macro.body, args);
      if (expansion.length > 0) expansion[0] = { ...expansion[0], followsSpace: token.followsSpace };
      macro.isExpanding = true;
      this.pending.push(macro);
      for (const piece of expansion.reverse()) this.pending.push(piece);
    }
  }

  expandAll(tokens: Token[]): Token[] {
    if (this.depth > MAX_NESTING) throw tooDeep('Macro calls are', MAX_NESTING, tokens[0] ?? { file: '', line: 0 });
    let at = 0;
    const inner = new Expander(this.macros, this.budget, () => tokens[at++], this.depth + 1);
    const expanded: Token[] = [];
    for (let token = inner.next(); token; token = inner.next()) expanded.push(token);
    return expanded;
  }

  private take(): Token | undefined {
    let item = this.pending.pop();
    for (; item && 'body' in item; item = this.pending.pop()) item.isExpanding = false;
    const token = item ?? this.source();
    if (token) this.budget.spend(1, token);
    return token?.kind === 'name' && this.macros.get(token.text)?.isExpanding ? { ...token, isPainted: true } : token;
  }

  private takeArguments(use: Token, macro: Macro, count: number): Token[][] | undefined {
    const open = this.take();
    if (open?.text !== '(') {
      if (open) this.pending.push(open);
      return undefined;
    }
    const args: Token[][] = [[]];
    for (let depth = 0; ; ) {
      const token = this.take();
      if (!token) throw new Refused('source', `The call of the macro ${quote(use.text)} is never closed.`, use);
      if (token.text === '(') depth++;
      else if (token.text === ')' && depth-- === 0) break;
      if (token.text === ',' && depth === 0 && !(macro.isVariadic && args.length === count)) args.push([]);
      else args[args.length - 1].push(token);
    }
    if (macro.isVariadic && args.length === count - 1) args.push([]);
    if (args.length === count || (count === 0 && args.length === 1 && args[0].length === 0)) return args;
    throw new Refused('source', `The macro ${quote(use.text)} takes ${count} arguments, not ${args.length}.`, use);
  }

  private substitute(use: Token, macro: Macro, body: Token[], args: Token[][]): Token[] {
    const result: Token[] = [];
    const expanded: Token[][] = [];
    const expandedArgument = (index: number): Token[] => (expanded[index] ??= this.expandAll(args[index]));
    let pastes = false;
    let leftIsEmpty = true;
    for (let at = 0; at < body.length; at++) {
      const token = body[at];
      if (token.text === '##') {
        pastes = true;
        continue;
      }
      const parameter = macro.parameters?.get(token.text);
      const quoted = token.text === '#' ? macro.parameters?.get(body[at + 1]?.text) : undefined;
      let pieces: Token[];
      if (quoted !== undefined) {
        pieces = this.retokenize(stringLiteral(spell(args[quoted])), use);
        at++;
      } else if (token.text === '__VA_OPT__' && macro.isVariadic && body === macro.body) {
        const close = closingBracket(body, at + 1);
        const isGiven = expandedArgument(args.length - 1).length > 0;
        pieces = isGiven ? this.substitute(use, macro, body.slice(at + 2, close), args) : [];
        at = close;
      } else if (parameter === undefined) {
        pieces = [{ ...token, file: use.file, line: use.line, offset: use.offset }];
      } else if (pastes && macro.isVariadic && parameter === args.length - 1 && body[at - 2]?.text === ',') {
        // GNU's `, ## __VA_ARGS__` pastes nothing, but drops the comma if there are no arguments.
        pieces = args[parameter];
        if (pieces.length === 0) result.pop();
        pastes = false;
      } else pieces = pastes || body[at + 1]?.text === '##' ? args[parameter] : expandedArgument(parameter);
      this.budget.spend(pieces.length + 1, use);
      pieces.forEach((piece, index) => {
        const left = index === 0 && pastes && !leftIsEmpty ? result.pop() : undefined;
        if (left) result.push(...this.retokenize(left.text + piece.text, left));
        else result.push(index === 0 ? { ...piece, followsSpace: token.followsSpace } : piece);
      });
      leftIsEmpty = pieces.length === 0 && (leftIsEmpty || !pastes);
      pastes = false;
    }
    return result;
  }

  private retokenize(text: string, { file, line, offset, followsSpace }: Token): Token[] {
    this.budget.spend(text.length, { file, line });
    if (/^\/[/*]/.test(text)) throw new Refused('source', 'A macro pastes a comment together.', { file, line });
    return tokenize({ path: file, text }).map((token) => ({ ...token, line, offset, followsSpace, startsLine: false }));
  }
}
