/** Reads numbers and formats from text: `strtol`, `strtod` and `scanf`. */
import { fitted } from '../ir/expressions';
import type { ScalarType, Value } from '../ir/program';
import { Refused } from '../refusal';
import type { Memory } from '../run/memory';
import type { Rank } from '../run/rank';
import { bitsOfSize } from './format';
import { BUFFER, INT, pointer, routine, TEXT } from './signature';
import { isWanted, textAt, writeBytes } from './strings';

export const EOF = -1;

/** A longer number is cut short, so that one in a long text is found without a look at all the rest. */
const MAX_NUMBER_LENGTH = 1024;

export interface Input {
  text: string;
  at: number;
  /** A read has met the end. */
  hasEnded?: boolean;
}

const isSpace = (character = ''): boolean => character !== '' && ' \t\n\v\f\r'.includes(character);

function skipSpace(input: Input): void {
  while (isSpace(input.text[input.at])) input.at++;
}

function leadingInteger(text: string, base: number): { value: bigint; length: number } {
  const signLength = /^[+-]/.test(text) ? 1 : 0;
  const isHexadecimal = (base === 0 || base === 16) && /^[+-]?0x[\da-f]/i.test(text);
  const radix = isHexadecimal ? 16 : base || (text[signLength] === '0' ? 8 : 10);
  const start = signLength + (isHexadecimal ? 2 : 0);
  let value = 0n;
  let end = start;
  for (; Number.parseInt(text[end] ?? '', 36) < radix; end++)
    value = value * BigInt(radix) + BigInt(Number.parseInt(text[end], 36));
  return { value: text[0] === '-' ? -value : value, length: end > start ? end : 0 };
}

function clamped(value: bigint, isSigned: boolean): bigint {
  if (isSigned) return value === BigInt.asIntN(64, value) ? value : value < 0n ? -(2n ** 63n) : 2n ** 63n - 1n;
  return value >= 2n ** 64n || value <= -(2n ** 64n) ? 2n ** 64n - 1n : value;
}

const FLOATING =
  /^([+-]?)(?:0x([\da-f]+)(?:\.([\da-f]*))?(?:p([+-]?\d+))?|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|(inf(?:inity)?)|nan)/i;

function leadingFloating(text: string): { value: number; length: number } {
  const match = FLOATING.exec(text);
  if (!match) return { value: 0, length: 0 };
  const [whole, sign, digits, fraction = '', exponent = 0, infinity] = match;
  let size = infinity ? Number.POSITIVE_INFINITY : Math.abs(Number(whole));
  if (digits) size = (Number(`0x${digits}${fraction}`) / 16 ** fraction.length) * 2 ** Number(exponent);
  return { value: sign === '-' ? -size : size, length: whole.length };
}

const DIRECTIVE = /%(\*)?(\d*)(hh|h|ll|[lLqjzt])?(\[\^?\]?[^\]]*\]|.?)|./gs;
const BASES = new Map(Object.entries({ d: 10, u: 10, i: 0, o: 8, x: 16, X: 16 }));

/** Of such a conversion as `[^,a-z]`. */
function setOf(conversion: string): (character: string) => boolean {
  const isNegated = conversion[1] === '^';
  const ranges = [...conversion.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return (character) => ranges.some(([, first, last = first]) => character >= first && character <= last) !== isNegated;
}

/** Gives the characters that were read and how to store them, or nothing if the input does not fit. */
function scanField(
  input: Input,
  conversion: string,
  width: number,
  size: string | undefined,
): string | [ScalarType, Value] | undefined {
  const { text, at } = input;
  const base = BASES.get(conversion);
  if (base !== undefined || (/^[aefg]$/i.test(conversion) && size !== 'L')) {
    const head = text.slice(at, at + Math.min(width || MAX_NUMBER_LENGTH, MAX_NUMBER_LENGTH));
    const { value, length } = base === undefined ? leadingFloating(head) : leadingInteger(head, base);
    input.at += length;
    if (length === 0) return undefined;
    if (typeof value === 'number') return [size ? 'f64' : 'f32', value];
    const type = `i${bitsOfSize(size)}` as ScalarType;
    return [type, fitted(type, BigInt.asIntN(64, clamped(value, 'di'.includes(conversion))))];
  }
  if (!/^(?:[sc]$|\[.)/s.test(conversion) || size) {
    throw new Refused('unsupported', `The format %${size ?? ''}${conversion} is not supported.`);
  }
  const fits =
    conversion[0] === '[' ? setOf(conversion) : (character: string) => conversion === 'c' || !isSpace(character);
  const end = Math.min(text.length, at + (width || (conversion === 'c' ? 1 : text.length)));
  while (input.at < end && fits(text[input.at])) input.at++;
  return input.at === at ? undefined : text.slice(at, input.at) + (conversion === 'c' ? '' : '\0');
}

export function scan(memory: Memory, input: Input, format: string, targets: Value[]): number {
  const start = input.at;
  let count = 0;
  let next = 0;
  function store(field: string | [ScalarType, Value]): void {
    const target = targets[next++];
    if (target === undefined) throw new Refused('fault', 'A format asks for more variables than it is given.');
    if (typeof field === 'string') writeBytes(memory, target, field);
    else if (isWanted(target)) memory.store(field[0], Number(target), field[1]);
  }
  for (const [whole, isSkipped, width, size, conversion] of format.matchAll(DIRECTIVE)) {
    const skipsSpace = conversion === undefined ? isSpace(whole) : !/^[cn[]/.test(conversion);
    if (skipsSpace) skipSpace(input);
    const isAtEnd = input.at >= input.text.length;
    if (conversion === 'n') {
      if (!isSkipped) store([`i${bitsOfSize(size)}` as ScalarType, input.at - start]);
      continue;
    }
    input.hasEnded ||= isAtEnd;
    if (isSpace(whole)) continue;
    if (isAtEnd) return count || EOF;
    if (conversion === undefined || conversion === '%') {
      if (input.text[input.at] !== whole[0]) break;
      input.at++;
      continue;
    }
    const field = scanField(input, conversion, Number(width), size);
    input.hasEnded ||= input.at >= input.text.length && conversion !== 'c';
    if (field === undefined) break;
    if (isSkipped) continue;
    store(field);
    count++;
  }
  return count;
}

/** Parses what follows the space at the start of a string, and stores how much of the string that took. */
function parseAt<Parsed>(
  { memory }: Rank,
  address: Value,
  lengthAddress: Value,
  parse: (text: string) => { value: Parsed; length: number },
): Parsed {
  let skipped = 0;
  while (isSpace(textAt(memory, Number(address) + skipped, 1))) skipped++;
  const { value, length } = parse(textAt(memory, Number(address) + skipped, MAX_NUMBER_LENGTH));
  if (isWanted(lengthAddress)) memory.setInt(Number(lengthAddress), length && skipped + length);
  return value;
}

const OUT_INT = pointer('out', 4);

export const SCAN_ROUTINES = [
  routine(
    '__parse_integer',
    'i64',
    [TEXT, INT, INT, OUT_INT, OUT_INT],
    (rank, text, base, isSigned, length, overflows) => {
      const value = parseAt(rank, text, length, (head) => leadingInteger(head, Number(base)));
      const result = clamped(value, isSigned !== 0);
      if (isWanted(overflows)) rank.memory.setInt(Number(overflows), Number(result !== value));
      return fitted('i64', BigInt.asIntN(64, result));
    },
  ),
  routine('__parse_floating', 'f64', [TEXT, OUT_INT], (rank, text, length) =>
    parseAt(rank, text, length, leadingFloating),
  ),
  routine(
    'sscanf',
    'i32',
    [TEXT, TEXT],
    ({ memory }, text, format, ...targets) =>
      scan(memory, { text: textAt(memory, text), at: 0 }, textAt(memory, format), targets),
    { rest: BUFFER },
  ),
];
