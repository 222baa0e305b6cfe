import { fail } from '../fault';

const NAME = /[a-z_][a-z0-9_$]*/y;
const DIGITS = /\d+/y;
export const MAX_DEPTH = 600;

/** A position in the text of one statement, which has no blanks. */
export class Cursor {
  position = 0;
  /** The height of the expression so far, which later passes recurse over. */
  depth = 0;
  private readonly closings = new Map<number, number>();
  private readonly lists = new Set<number>();

  constructor(readonly text: string) {
    const open = [-1];
    let quote = '';
    for (let index = 0; index < text.length; index++) {
      const character = text[index];
      if (quote) quote = character === quote ? '' : quote;
      else if (character === '"' || character === "'") quote = character;
      else if (character === '(' || character === '[') open.push(index);
      else if (character === ',') this.lists.add(open[open.length - 1]);
      else if ((character === ')' || character === ']') && open.length > 1) this.closings.set(open.pop() ?? 0, index);
    }
  }

  get isDone(): boolean {
    return this.position >= this.text.length;
  }

  /** Whether there is a comma outside all brackets. */
  get isList(): boolean {
    return this.lists.has(-1);
  }

  /** The position after the bracket that closes the one here. */
  afterBrackets(position = this.position): number {
    return (this.closings.get(position) ?? this.text.length) + 1;
  }

  sees(word: string): boolean {
    return this.text.startsWith(word, this.position);
  }

  accept(word: string): boolean {
    if (!this.sees(word)) return false;
    this.position += word.length;
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) this.reject();
  }

  /** The pattern must be sticky. */
  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    return pattern.exec(this.text);
  }

  match(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    if (match) this.position += match[0].length;
    return match;
  }

  optionalName(): string | undefined {
    return this.match(NAME)?.[0];
  }

  name(): string {
    return this.optionalName() ?? this.reject();
  }

  optionalNumber(): number | undefined {
    const match = this.match(DIGITS);
    return match ? Number(match[0]) : undefined;
  }

  number(): number {
    return this.optionalNumber() ?? this.reject();
  }

  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  inParentheses<Inner>(inner: () => Inner): Inner {
    this.expect('(');
    const result = inner();
    this.expect(')');
    return result;
  }

  /** A list in parentheses, which may be empty. */
  tuple<Item>(item: () => Item): Item[] {
    return this.inParentheses(() => (this.sees(')') ? [] : this.list(item)));
  }

  skipBrackets(): void {
    if (this.sees('(') || this.sees('[')) this.position = this.afterBrackets();
  }

  deepen(by = 1): void {
    this.depth += by;
    if (this.depth > MAX_DEPTH) fail(`An expression is nested deeper than the limit of ${MAX_DEPTH} operations.`);
  }

  finish<Result>(result: Result): Result {
    return this.isDone ? result : this.reject();
  }

  reject(): never {
    const rest = this.text.slice(this.position, this.position + 24);
    return fail(rest ? `This statement is not understood, from “${rest}” on.` : 'This statement ends too early.');
  }
}
