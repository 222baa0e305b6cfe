/** A composite value is kept as numbers, three to a token, and spelled out only the first time that it is seen. */
import type { IntegerType } from '../schema';
import { floatOf } from './runtime';

export type Token =
  | { kind: 'literal'; text: string }
  | ({ kind: 'integer' } & Pick<IntegerType, 'signed' | 'base' | 'labels'>)
  | { kind: 'float'; bits: number }
  | { kind: 'string' | 'blob' };

const PREFIXES = { 2: '0b', 8: '0o', 16: '0x' };

/** The kinds of token that a stream's decoders use. Their code has only the numbers. */
export class Tokens {
  private readonly kinds: Token[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(token: Token): number {
    const key = JSON.stringify(token);
    if (!this.numbers.has(key)) this.numbers.set(key, this.kinds.push(token) - 1);
    return this.numbers.get(key) as number;
  }

  /** A string or a blob has its row of `strings` in `low`. */
  spell(number: number, high: number, low: number, strings: string[]): string {
    const token = this.kinds[number];
    if (token.kind === 'literal') return token.text;
    if (token.kind === 'float') return `${floatOf(high, low, token.bits)}`;
    if (token.kind !== 'integer') return token.kind === 'blob' ? strings[low] : JSON.stringify(strings[low]);
    const value = (BigInt(token.signed ? high : high >>> 0) << 32n) + BigInt(low >>> 0);
    const { base, labels } = token;
    const digits = base
      ? `${value < 0 ? '-' : ''}${PREFIXES[base]}${(value < 0 ? -value : value).toString(base)}`
      : value;
    const label = labels?.find(([least, most]) => BigInt(least) <= value && value <= BigInt(most))?.[2];
    return label === undefined ? `${digits}` : `${label} (${digits})`;
  }
}
