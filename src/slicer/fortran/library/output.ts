/** Output that the program may read again: into strings, and into files that it also reads. */
import type { Value } from '../../ir/program';
import { Refused } from '../../refusal';
import { columnAfter, type Edit, Format, RADIXES } from './formats';
import type { Datum, ItemType, Output } from './items';
import type { Tape } from './tape';

/** Of list-directed integers, by kind. */
const WHOLE_WIDTHS = new Map([
  [1, 4],
  [2, 6],
  [4, 11],
  [8, 20],
]);

/** The most that JavaScript writes. */
const MAX_DIGITS = 100;

function notWritten(what: string): never {
  throw new Refused('unsupported', `Output of ${what} that the program reads again is not supported.`);
}

function fitted(text: string, width = 0): string {
  const short = text.length > width ? text.replace(/^([-+]?)0\./, '$1.') : text;
  if (width === 0) return short;
  return short.length > width ? '*'.repeat(width) : short.padStart(width);
}

function wholeText(value: Value, { size }: ItemType, { code, width, digits = 1 }: Edit): string {
  const radix = RADIXES.get(code);
  const number = radix ? BigInt.asUintN(size * 8, BigInt(value)) : BigInt(value);
  const magnitude = number === 0n ? '' : (number < 0n ? -number : number).toString(radix).toUpperCase();
  return fitted((number < 0n ? '-' : '') + magnitude.padStart(code === 'g' ? 1 : digits, '0'), width);
}

/** A tie goes to the even digit, where JavaScript takes the larger. */
function fixed(size: number, digits: number): string {
  if (size >= 1e21) return `${BigInt(size)}.${'0'.repeat(digits)}`;
  const exact = size.toFixed(MAX_DIGITS);
  const end = exact.indexOf('.') + 1 + digits;
  const roundsDown = /^50*$/.test(exact.slice(end)) && /[02468]\.?$/.test(exact.slice(0, end));
  return roundsDown ? exact.slice(0, end) : size.toFixed(digits) + (digits === 0 ? '.' : '');
}

/** With `leading` digits before the point, and `count` in all. */
function scientific(size: number, leading: number, count: number, { code, exponentDigits }: Edit): string {
  const [mantissa, power] = size.toExponential(Math.max(count, 1) - 1).split('e');
  const digits = mantissa.replace('.', '');
  const exponent = size === 0 ? 0 : Number(power) + 1 - leading;
  const letter = !exponentDigits && Math.abs(exponent) > 99 ? '' : code === 'd' ? 'D' : 'E';
  const tail = `${exponent < 0 ? '-' : '+'}${`${Math.abs(exponent)}`.padStart(exponentDigits ?? 2, '0')}`;
  return `${digits.slice(0, leading) || '0'}.${digits.slice(leading)}${letter}${tail}`;
}

function realText(value: number, edit: Edit, scale: number): string {
  const { code, width, digits, exponentDigits = 2 } = edit;
  if (!Number.isFinite(value)) return fitted(`${value}`, width);
  if (digits === undefined || digits >= MAX_DIGITS || code === 'en' || scale < 0 || (code !== 'f' && !width)) {
    return notWritten('a real number in this format');
  }
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = Math.abs(value);
  if (code === 'f') return fitted(sign + fixed(size * 10 ** scale, digits), width);
  const places = size === 0 ? 1 : Number(size.toExponential(Math.max(digits, 1) - 1).split('e')[1]) + 1;
  if (code === 'g' && places >= 0 && places <= digits) {
    return fitted(sign + fixed(size, digits - places) + ' '.repeat(exponentDigits + 2), width);
  }
  const leading = code === 'es' ? 1 : scale;
  return fitted(sign + scientific(size, leading, digits + Math.min(leading, 1), edit), width);
}

function endRecord(tape: Tape): void {
  tape.write('');
  tape.moveTo(tape.row + 1);
}

export class FormattedOutput implements Output {
  private readonly format: Format;
  private scale = 0;

  constructor(
    private readonly tape: Tape,
    format: string,
    private advances: boolean,
  ) {
    this.format = new Format(format, (edit) => this.control(edit));
  }

  write(type: ItemType, datum: Datum): void {
    for (const part of typeof datum === 'string' ? [datum] : datum) {
      const edit = this.format.next();
      const { code, width } = edit;
      let text: string;
      if (typeof part === 'string') text = width ? part.slice(0, width).padStart(width) : part;
      else if (code === 'a') text = notWritten('a number as characters');
      else if (type.base === 'logical') text = fitted(part ? 'T' : 'F', width);
      else text = type.base === 'integer' ? wholeText(part, type, edit) : realText(Number(part), edit, this.scale);
      this.tape.write(text);
    }
  }

  finish(): void {
    this.format.finish();
    if (this.advances) endRecord(this.tape);
  }

  private control(edit: Edit): void {
    const { tape } = this;
    if (edit.text !== undefined) tape.write(edit.text);
    else if (edit.code === '/') endRecord(tape);
    else if (edit.code === 'p') this.scale = edit.count;
    else if (edit.code === '$') this.advances = false;
    else if (edit.code === 'sp') notWritten('plus signs');
    else tape.column = columnAfter(edit, tape.column);
  }
}

export class ListOutput implements Output {
  private followsText = false;

  constructor(private readonly tape: Tape) {}

  write(type: ItemType, datum: Datum): void {
    const isText = typeof datum === 'string';
    this.tape.write((isText && this.followsText ? '' : ' ') + (isText ? datum : listed(type, datum[0])));
    this.followsText = isText;
  }

  finish(): void {
    endRecord(this.tape);
  }
}

function listed(type: ItemType, value: Value): string {
  if (type.base === 'logical') return value ? 'T' : 'F';
  if (type.base === 'integer')
    return wholeText(value, type, { code: 'i', count: 1, width: WHOLE_WIDTHS.get(type.size) });
  if (type.base === 'complex') return notWritten('a complex number without a format');
  const [width, digits, exponentDigits] = type.size === 4 ? [16, 9, 2] : [25, 17, 3];
  const general = realText(Number(value), { code: 'g', count: 1, width, digits, exponentDigits }, 1);
  const edit = { code: 'es', count: 1, width, digits: digits - 1, exponentDigits };
  return general.includes('E') ? realText(Number(value), edit, 0) : general;
}
