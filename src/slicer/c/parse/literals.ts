import { legible, savedBytes } from '../../../model/sourceText';
import type { Token } from '../preprocess/tokens';
import type { Node, NodeOf } from './syntax';

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL = /^((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d+)?)([flq]?[ij]?|[ij][fl])$/;
const HEXADECIMAL = /^0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([fl]?)$/;
const MAX_NUMBER_LENGTH = 1000;

export function parseNumber(written: string): Node | undefined {
  if (written.length > MAX_NUMBER_LENGTH) return undefined;
  const text = written.toLowerCase();
  const integer = INTEGER.exec(text);
  if (integer) {
    const [, digits, suffix] = integer;
    const value = BigInt.asUintN(64, BigInt(digits.replace(/^0(?=\d)/, '0o')));
    const longs = suffix.replace('u', '').length;
    return { kind: 'integer', value, isUnsigned: suffix.includes('u'), longs, isDecimal: digits[0] !== '0' };
  }
  const decimal = DECIMAL.exec(text);
  if (decimal) return { kind: 'floating', value: Number(decimal[1]), suffix: decimal[2] };
  const hexadecimal = HEXADECIMAL.exec(text);
  if (!hexadecimal) return undefined;
  const [, whole, fraction = '', exponent, suffix] = hexadecimal;
  const value = (Number(`0x0${whole}${fraction}`) / 16 ** fraction.length) * 2 ** Number(exponent);
  return { kind: 'floating', value, suffix };
}

const ESCAPES = new Map(Object.entries({ a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 }));
const PIECE = /\\(?:([0-7]{1,3})|x([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))|[^\\]+/gsu;

function unitBytesOf({ text }: Token): number {
  if (/^[LU]/.test(text)) return 4;
  return /^u['"]/.test(text) ? 2 : 1;
}

function encode(text: string, unitBytes: number): number[] {
  if (unitBytes === 1) return [...savedBytes(text)];
  return (unitBytes === 2 ? legible(text).split('') : [...legible(text)]).map(
    (character) => character.codePointAt(0) ?? 0,
  );
}

function unitsOf({ text }: Token, unitBytes: number): number[] {
  const pieces = text.slice(text.search(/['"]/) + 1, -1).matchAll(PIECE);
  return [...pieces].flatMap(([plain, octal, hexadecimal, short, long, letter]) => {
    if (octal) return Number.parseInt(octal, 8) % 256 ** unitBytes;
    if (hexadecimal) return Number.parseInt(hexadecimal.slice(-2 * unitBytes), 16);
    const point = short ?? long;
    if (point) return encode(String.fromCodePoint(Math.min(Number.parseInt(point, 16), 0x10ffff)), unitBytes);
    return ESCAPES.get(letter) ?? encode(letter ?? plain, unitBytes);
  });
}

export function parseCharacter(token: Token): Node {
  const unitBytes = unitBytesOf(token);
  const units = unitsOf(token, unitBytes);
  const packed = unitBytes > 1 ? (units.at(-1) ?? 0) : units.reduce((sum, unit) => (sum << 8) | unit, 0);
  const value = BigInt.asIntN(unitBytes === 1 && units.length === 1 ? 8 : 32, BigInt(packed));
  return { kind: 'integer', value, isUnsigned: false, longs: 0, isDecimal: true };
}

/** Of adjacent literals. */
export function parseString(tokens: Token[]): NodeOf<'string'> {
  const unitBytes = tokens.reduce((widest, token) => Math.max(widest, unitBytesOf(token)), 1);
  return { kind: 'string', unitBytes, units: tokens.flatMap((token) => unitsOf(token, unitBytes)) };
}
