import { type Range, wholeOf } from '../schema';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,40}$/;

/** Integers that a float64 might round come as strings of their digits. */
export function parseLosslessly(text: string): unknown {
  const quote = (token: string) => (LONG_INTEGER.test(token) ? `"${token}"` : token);
  return JSON.parse(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, quote) : text);
}

function integerOf(value: unknown, what: string): bigint {
  if (Number.isInteger(value) || (typeof value === 'string' && LONG_INTEGER.test(value)))
    return BigInt(value as number);
  throw new Error(`${what} is ${value === undefined ? 'missing' : 'not an integer'}`);
}

/** An object of the metadata, whose properties are checked as they are read. Errors are phrases. */
export class JsonObject {
  private readonly properties: Record<string, unknown>;

  constructor(value: unknown, what: string) {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw new Error(`${what} is ${value === undefined ? 'missing' : 'not an object'}`);
    this.properties = value as Record<string, unknown>;
  }

  keys(): string[] {
    return Object.keys(this.properties);
  }

  get(key: string): unknown {
    return this.properties[key] ?? undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** Empty if it is missing. */
  object(key: string): JsonObject {
    return new JsonObject(this.get(key) ?? {}, key);
  }

  /** Empty if it is missing. */
  list(key: string): unknown[] {
    const value = this.get(key) ?? [];
    if (!Array.isArray(value)) throw new Error(`${key} is not an array`);
    return value;
  }

  text(key: string, otherwise?: string): string {
    const value = this.get(key) ?? otherwise;
    if (typeof value !== 'string') throw new Error(`${key} is ${value === undefined ? 'missing' : 'not a string'}`);
    return value;
  }

  integer(key: string, otherwise?: number): bigint {
    return integerOf(this.get(key) ?? otherwise, key);
  }

  number(key: string, otherwise?: number): number {
    return Number(this.integer(key, otherwise));
  }

  ranges(key: string): Range[] {
    return this.list(key).map((range) => {
      if (!Array.isArray(range)) throw new Error(`${key} is not a set of ranges`);
      return [wholeOf(integerOf(range[0], 'a lower bound')), wholeOf(integerOf(range[1], 'an upper bound'))];
    });
  }
}
