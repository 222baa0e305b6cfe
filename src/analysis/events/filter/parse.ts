/** The filter language of `docs/events.md`, as a tree. */

export interface Value {
  text: string;
  /** In quotes, a star is only a star. */
  isQuoted: boolean;
}

export type Operator = ':' | '=' | '!=' | '<' | '<=' | '>' | '>=';

export interface Comparison {
  kind: 'compare';
  key: string;
  operator: Operator;
  /** Any one of them will do. */
  values: Value[];
}

export type Filter =
  Comparison | ({ kind: 'word' } & Value) | { kind: 'not'; part: Filter } | { kind: 'all' | 'any'; parts: Filter[] };

export const LONGEST_FILTER = 20_000;
export const DEEPEST_NESTING = 50;

const OR = /\s*(or(?=[\s("]|$)|\|\|?)/iy;
const AND = /\s*(and(?=[\s("]|$)|&&?)/iy;
/** A minus before a digit is a number's sign. */
const NOT = /\s*(not(?=[\s("]|$)|!(?!=)|-(?!\d))/iy;
const OPERATOR = /(:|\s*(?:!=|<=|>=|==?|<|>))/y;
const QUOTED = /\s*"((?:[^"\\]|\\.)*)"/sy;
const KEY = /\s*([^\s()"|&:=!<>]+)/y;
const VALUE = /\s*([^\s()"|&,=<>]+)/y;

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  whole(): Filter {
    const filter = this.any(0);
    if (this.rest()) throw new Error('A “)” closes nothing.');
    return filter;
  }

  private any(depth: number): Filter {
    const parts = [this.all(depth)];
    while (this.take(OR)) parts.push(this.all(depth));
    return { kind: 'any', parts };
  }

  private all(depth: number): Filter {
    const parts = [this.term(depth)];
    while (this.take(AND) || !(this.sees(/\s*($|\))/y) || this.sees(OR))) parts.push(this.term(depth));
    return { kind: 'all', parts };
  }

  private term(depth: number): Filter {
    if (depth > DEEPEST_NESTING) throw new Error(`A filter may nest ${DEEPEST_NESTING} deep at most.`);
    if (this.take(NOT)) return { kind: 'not', part: this.term(depth + 1) };
    if (this.take(/\s*(\()/y)) {
      const inner = this.any(depth + 1);
      if (!this.take(/\s*(\))/y)) throw new Error('A “(” is never closed.');
      return inner;
    }
    if (this.sees(OR) || this.sees(AND)) this.expected('A word or a comparison');
    const word = this.value(KEY, 'A word or a comparison');
    const operator = this.take(OPERATOR)?.trim().replace('==', '=') as Operator | undefined;
    if (!operator) return { kind: 'word', ...word };
    const values = [this.value(VALUE, 'A value')];
    while (this.take(/(,)/y)) values.push(this.value(VALUE, 'A value'));
    return { kind: 'compare', key: word.text, operator, values };
  }

  private value(plain: RegExp, what: string): Value {
    const quoted = this.take(QUOTED);
    if (quoted !== undefined) return { text: quoted.replace(/\\(["\\])/g, '$1'), isQuoted: true };
    if (this.sees(/\s*"/y)) throw new Error('A quote is never closed.');
    return { text: this.take(plain) ?? this.expected(what), isQuoted: false };
  }

  private expected(what: string): never {
    const [before, after] = [this.text.slice(0, this.at).trim().slice(-24), this.rest().slice(0, 24)];
    throw new Error(`${what} is missing ${after ? `before “${after}”` : `after “${before}”`}.`);
  }

  private rest(): string {
    return this.text.slice(this.at).trim();
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match?.[1];
  }
}

/** Throws a sentence for the user if `text` is no filter. */
export function parseFilter(text: string): Filter {
  if (text.length > LONGEST_FILTER) {
    throw new Error(`A filter may have ${LONGEST_FILTER.toLocaleString('en')} characters at most.`);
  }
  return text.trim() ? new Parser(text).whole() : { kind: 'all', parts: [] };
}
