/** Blanks and comments, then a word or number, a string, a sign of several characters, any character, or the end. */
const TOKEN = /(?:\s+|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*)*(\w+|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|:=|\.\.\.|[\s\S]|$)/y;
const INTEGER = /^(?:(0x[\da-f]{1,32}|[1-9]\d{0,38})|(0[0-7]{0,43}))[ul]*$/i;
const WORD = /^[A-Za-z_]/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** A name, a dotted path or a string's content; or a number. */
export type Value = string | bigint;

/** TSDL text, with one token of look-ahead. Errors are phrases. */
export class Tokens {
  /** Empty at the end. */
  token = '';
  /** Where `token` ends. */
  end = 0;

  constructor(readonly text: string) {
    this.next();
  }

  get start(): number {
    return this.end - this.token.length;
  }

  get isWord(): boolean {
    return WORD.test(this.token);
  }

  /** Moves on, and gives the token that was passed. */
  next(): string {
    const passed = this.token;
    TOKEN.lastIndex = this.end;
    this.token = (TOKEN.exec(this.text) as RegExpExecArray)[1];
    this.end = TOKEN.lastIndex;
    return passed;
  }

  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`"${token}"`);
  }

  fail(expected: string): never {
    if (this.token === '') throw new Error('it ends inside a declaration, so it is cut off');
    throw new Error(`${expected} was expected, not ${JSON.stringify(this.token.slice(0, 40))}`);
  }

  word(): string {
    return this.isWord ? this.next() : this.fail('a name');
  }

  path(): string {
    let path = this.word();
    while (this.accept('.')) path += `.${this.word()}`;
    return path;
  }

  integer(): bigint {
    const isNegative = this.accept('-');
    if (!isNegative) this.accept('+');
    const digits = INTEGER.exec(this.token) ?? this.fail('a number');
    this.next();
    const value = BigInt(digits[1] ?? `0o${digits[2]}`);
    return isNegative ? -value : value;
  }

  value(): Value {
    if (this.token.length > 1 && this.token[0] === '"') return unescaped(this.next().slice(1, -1));
    return this.isWord ? this.path() : this.integer();
  }
}

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3})|([\s\S]))/g, (_, hex, octal, other) =>
    other ? (ESCAPES[other] ?? other) : String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8)),
  );
}

/** The `key = value;` entries of a block. */
export class Attributes extends Map<string, Value> {
  integer(key: string, otherwise?: bigint): bigint {
    const value = this.get(key) ?? otherwise;
    if (typeof value !== 'bigint') throw new Error(`${key} is ${value === undefined ? 'missing' : 'not a number'}`);
    return value;
  }

  number(key: string, otherwise?: number): number {
    return otherwise === undefined || this.has(key) ? Number(this.integer(key)) : otherwise;
  }

  /** In lower case, and empty if it is missing. */
  keyword(key: string): string {
    return `${this.get(key) ?? ''}`.toLowerCase();
  }

  /** Undefined for the trace's own order. */
  isBigEndian(): boolean | undefined {
    const order = this.keyword('byte_order');
    if (order === '' || order === 'native') return undefined;
    if (!['le', 'be', 'network'].includes(order)) throw new Error(`${order} is not a byte order`);
    return order !== 'le';
  }
}
