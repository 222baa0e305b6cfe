/** `printf`'s formats, digit for digit. */
import type { Value } from '../ir/program';
import { Refused } from '../refusal';
import type { Memory } from '../run/memory';
import { BUFFER, INT, routine, SIZE, TEXT } from './signature';
import { textAt, writeBytes } from './strings';

const CONVERSION = /%([-+ #0']*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?(hh|h|ll|[lLqjzZt])?(.?)/gs;
const MAX_FIELD_LENGTH = 10_000;

export const bitsOfSize = (size = ''): number => (size === '' ? 32 : size === 'h' ? 16 : size === 'hh' ? 8 : 64);

/** The digits of `size * 10^places`, rounded to even. JavaScript's own formats round a tie up. */
function scaledDigits(size: number, places: number): string {
  let whole = size;
  let twos = 0n;
  for (; !Number.isInteger(whole); twos++) whole *= 2;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(places, 0));
  const denominator = (10n ** BigInt(Math.max(-places, 0))) << twos;
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return String(quotient + (excess > 0n || (excess === 0n && quotient % 2n === 1n) ? 1n : 0n));
}

function fixed(size: number, places: number): string {
  const digits = scaledDigits(size, places).padStart(places + 1, '0');
  return `${digits.slice(0, digits.length - places)}.${digits.slice(digits.length - places)}`;
}

function scientific(size: number, places: number): { mantissa: string; exponent: number } {
  let exponent = Number(size.toExponential(30).split('e')[1]);
  if (scaledDigits(size, places - exponent).length > places + 1) exponent++;
  const digits = scaledDigits(size, places - exponent).padEnd(places + 1, '0');
  return { mantissa: `${digits[0]}.${digits.slice(1)}`, exponent };
}

function floating(size: number, letter: string, precision: number, keepsPoint: boolean): string {
  if (!Number.isFinite(size)) return Number.isNaN(size) ? 'nan' : 'inf';
  const tidy = (digits: string): string =>
    keepsPoint ? digits : digits.replace(letter === 'g' ? /\.?0*$/ : /\.$/, '');
  if (letter === 'f') return tidy(fixed(size, precision));
  const places = letter === 'g' ? Math.max(precision - 1, 0) : precision;
  const { mantissa, exponent } = scientific(size, places);
  if (letter === 'g' && exponent >= -4 && exponent <= places) return tidy(fixed(size, places - exponent));
  return `${tidy(mantissa)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

interface Field {
  flags: string;
  precision?: number;
  size?: string;
  letter: string;
}

/** Zeros pad between the prefix and the digits. */
function numberText(
  { flags, precision, size, letter }: Field,
  value: Value,
): { prefix: string; digits: string; takesZeros: boolean } {
  const sign = (isNegative: boolean): string =>
    isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  if ('feg'.includes(letter)) {
    const digits = floating(Math.abs(Number(value)), letter, precision ?? 6, flags.includes('#'));
    return { prefix: sign(value < 0 || Object.is(value, -0)), digits, takesZeros: Number.isFinite(value) };
  }
  const isSigned = 'di'.includes(letter);
  const given = typeof value === 'bigint' || Number.isInteger(value) ? BigInt(value) : 0n;
  const whole = (isSigned ? BigInt.asIntN : BigInt.asUintN)(bitsOfSize(size), given);
  const radix = letter === 'x' ? 16 : letter === 'o' ? 8 : 10;
  let digits = (whole === 0n ? '' : (whole < 0n ? -whole : whole).toString(radix)).padStart(precision ?? 1, '0');
  if (flags.includes('#') && radix === 8 && digits[0] !== '0') digits = `0${digits}`;
  const prefix = isSigned ? sign(whole < 0n) : flags.includes('#') && radix === 16 && whole !== 0n ? '0x' : '';
  return { prefix, digits, takesZeros: precision === undefined };
}

export function formatted(memory: Memory, format: string, values: Value[]): string {
  let next = 0;
  function take(): Value {
    if (next === values.length) throw new Refused('fault', 'A format asks for more values than it is given.');
    return values[next++];
  }
  return format.replace(
    CONVERSION,
    (whole, flags: string, widthText = '0', precisionText?: string, size?: string, letter = '') => {
      if (letter === '%') return letter;
      if (!/[diuoxXfFeEgGcs]/.test(letter) || (size && /[cs]/.test(letter))) {
        throw new Refused('unsupported', `The format ${whole} is not supported.`);
      }
      const width = Number(widthText === '*' ? take() : widthText);
      const asked = precisionText === undefined ? -1 : Number(precisionText === '*' ? take() : precisionText);
      const precision = asked < 0 ? undefined : asked;
      if (Math.abs(width) > MAX_FIELD_LENGTH || (letter !== 's' && asked > MAX_FIELD_LENGTH)) {
        throw new Refused('limit', `A formatted field is longer than the limit of ${MAX_FIELD_LENGTH} characters.`);
      }
      const isLeft = flags.includes('-') || width < 0;
      const value = take();
      let text: string;
      if (letter === 'c') text = String.fromCharCode(Number(value) & 255);
      else if (letter === 's') text = value === 0 ? '(null)' : textAt(memory, value, precision);
      else {
        const { prefix, digits, takesZeros } = numberText(
          { flags, precision, size, letter: letter.toLowerCase() },
          value,
        );
        text =
          prefix +
          (takesZeros && !isLeft && flags.includes('0') ? digits.padStart(width - prefix.length, '0') : digits);
        if (letter < 'a') text = text.toUpperCase();
      }
      return isLeft ? text.padEnd(Math.abs(width)) : text.padStart(width);
    },
  );
}

function printInto(memory: Memory, buffer: Value, capacity: number, format: Value, values: Value[]): number {
  const text = formatted(memory, textAt(memory, format), values);
  if (capacity > 0) writeBytes(memory, buffer, `${text.slice(0, capacity - 1)}\0`);
  return text.length;
}

export const FORMAT_ROUTINES = [
  routine(
    'sprintf',
    'i32',
    [BUFFER, TEXT],
    ({ memory }, buffer, format, ...values) => printInto(memory, buffer, Number.POSITIVE_INFINITY, format, values),
    { rest: INT },
  ),
  routine(
    'snprintf',
    'i32',
    [BUFFER, SIZE, TEXT],
    ({ memory }, buffer, capacity, format, ...values) => printInto(memory, buffer, Number(capacity), format, values),
    { rest: INT },
  ),
];
