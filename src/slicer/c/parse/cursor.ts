import { BUILT_IN, type Place } from '../../ir/program';
import { Refused } from '../../refusal';
import { MAX_CHAIN, MAX_NESTING, tooDeep } from '../limits';
import { quote, type Token } from '../preprocess/tokens';
import { KEYWORDS } from './keywords';

const BRACKET_DEPTHS = new Map(Object.entries({ '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 }));

/** A position in a unit's tokens. */
export class Cursor {
  position = 0;
  private readonly end: Token;
  private depth = 0;

  /** Units share `places`, so that a statement in a header is one statement. */
  constructor(
    private readonly tokens: Token[],
    private readonly places = new Map<string, Place>(),
  ) {
    const { file, line } = tokens.at(-1) ?? BUILT_IN;
    this.end = { kind: 'end', text: '', file, line, offset: 0, followsSpace: false, startsLine: false };
  }

  get token(): Token {
    return this.peek(0);
  }

  peek(ahead: number): Token {
    return this.tokens[this.position + ahead] ?? this.end;
  }

  take(): Token {
    return this.tokens[this.position++] ?? this.end;
  }

  sees(text: string): boolean {
    return this.token.text === text;
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.expected(quote(text));
  }

  seesName(ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    return kind === 'name' && !KEYWORDS.has(text);
  }

  name(): string {
    if (!this.seesName()) throw this.expected('A name');
    return this.take().text;
  }

  expected(what: string): Refused {
    const found = this.token.kind === 'end' ? 'the end of the file' : quote(this.token.text);
    return new Refused('source', `${what} is expected before ${found}.`, this.token);
  }

  /** Skips a token, or a bracket with all that it holds. Gives false if the file ends first. */
  trySkip(): boolean {
    let depth = 0;
    do {
      if (this.token.kind === 'end') return false;
      depth += BRACKET_DEPTHS.get(this.take().text) ?? 0;
    } while (depth > 0);
    return true;
  }

  skip(): void {
    if (!this.trySkip()) throw this.expected('A closing bracket');
  }

  /** Items up to the closing bracket, with commas between and perhaps after them. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.sees(close)) {
      items.push(item());
      if (!this.accept(',')) break;
    }
    this.expect(close);
    return items;
  }

  /** A link of a chain takes less of the stack than a bracket does. */
  nested<Result>(parse: () => Result, isLink = false): Result {
    const cost = isLink ? 1 : MAX_CHAIN / MAX_NESTING;
    if (this.depth + cost > MAX_CHAIN) throw tooDeep('The source is', isLink ? MAX_CHAIN : MAX_NESTING, this.token);
    this.depth += cost;
    try {
      return parse();
    } finally {
      this.depth -= cost;
    }
  }

  /** Of the tokens from `start` to here. */
  placeFrom(start: number): Place {
    const { file, line, offset } = this.tokens[start] ?? this.end;
    if (file === '') return BUILT_IN;
    let lastLine = line;
    for (const token of this.tokens.slice(start, this.position)) {
      if (token.file === file && token.line > lastLine) lastLine = token.line;
    }
    const key = `${offset} ${lastLine} ${file}`;
    const place = this.places.get(key) ?? { file, line, lastLine };
    this.places.set(key, place);
    return place;
  }
}
