/** List-directed and formatted input. */
import type { Value } from '../../ir/program';
import { narrow } from '../../run/arithmetic';
import { columnAfter, type Edit, Format, RADIXES } from './formats';
import type { Datum, Input, ItemType } from './items';
import { IoFailure, STATUS, type Tape } from './tape';

export const QUOTED = /'(?:[^']|'')*'|"(?:[^"]|"")*"/;
const VALUE = new RegExp(`(?:(\\d+)\\*)?(${QUOTED.source}|[^\\s,/;]*)`, 'y');
const COMPLEX = /(?:(\d+)\*)?(\([^)]*\))/y;
const REAL = /^([-+]?)(\d*)(\.\d*)?(?:[edq]([-+]?\d+)|([-+]\d+))?$/i;

function bad(text: string, { base }: ItemType): never {
  throw new IoFailure(
    STATUS.value,
    `The program reads “${text.slice(0, 40)}” where it expects a value that is ${base.toUpperCase()}.`,
  );
}

/** Without a point, the last `decimals` digits are the fraction. Without an exponent, `scale` counts. */
function parseReal(text: string, type: ItemType, decimals = 0, scale = 0): number {
  if (/^[-+]?(inf|nan)/i.test(text)) return Number(text.replace(/inf.*/i, 'Infinity'));
  const [, sign, whole, fraction, first, second] = REAL.exec(text) ?? bad(text, type);
  if (!/\d/.test(whole + (fraction ?? ''))) bad(text, type);
  const exponent = Number(first ?? second ?? -scale) - (fraction ? 0 : decimals);
  return Number(`${sign}0${whole}${fraction ?? ''}e${exponent}`);
}

function parseWhole(text: string, type: ItemType, radix = 10): Value {
  const digits = text.replace(/^[-+]/, '');
  if (digits === '' || digits.length > 80) bad(text, type);
  let size = 0n;
  for (const digit of digits) {
    const worth = Number.parseInt(digit, radix);
    size = size * BigInt(radix) + BigInt(Number.isNaN(worth) ? bad(text, type) : worth);
  }
  const value = text[0] === '-' ? -size : size;
  const fitted = BigInt.asIntN(type.size * 8, value);
  return radix === 10 && fitted !== value ? bad(text, type) : narrow(fitted);
}

/** A value as list-directed and NAMELIST input write it. */
export function parseValue(text: string, type: ItemType): Datum {
  switch (type.base) {
    case 'character':
      return /^(['"]).*\1$/s.test(text) ? text.slice(1, -1).replaceAll(text[0] + text[0], text[0]) : text;
    case 'logical':
      return [Number((/^\.?([tf])/i.exec(text) ?? bad(text, type))[1].toLowerCase() === 't')];
    case 'integer':
      return [parseWhole(text, type)];
    case 'real':
      return [parseReal(text, type)];
    default:
      return (/^\(([^,]*),([^,]*)\)$/.exec(text) ?? bad(text, type))
        .slice(1)
        .map((part) => parseReal(part.trim(), type));
  }
}

export class ListInput implements Input {
  private repeats = 0;
  private text = '';
  private followsValue = false;

  constructor(private readonly tape: Tape) {}

  read(type: ItemType): Datum | undefined {
    if (this.repeats > 0) this.repeats--;
    else this.text = this.scan(type);
    return this.text === '' ? undefined : parseValue(this.text, type);
  }

  finish(): void {
    this.tape.leaveRecord();
  }

  private scan(type: ItemType): string {
    const { tape } = this;
    for (;;) {
      const character = tape.record[tape.column];
      if (character === undefined) tape.leaveRecord();
      else if (character === '/') return '';
      else if (character === ',' || character === ';') {
        tape.column++;
        if (!this.followsValue) return '';
        this.followsValue = false;
      } else if (/\s/.test(character)) tape.column++;
      else break;
    }
    const pattern = type.base === 'complex' ? COMPLEX : VALUE;
    pattern.lastIndex = tape.column;
    const [, repeat = 1, text] = pattern.exec(tape.record) ?? bad(tape.record.slice(tape.column), type);
    tape.column = pattern.lastIndex;
    this.repeats = Number(repeat) - 1;
    this.followsValue = true;
    return text;
  }
}

export class FormattedInput implements Input {
  private readonly format: Format;
  private scale = 0;
  private blank = '';

  constructor(
    private readonly tape: Tape,
    format: string,
    private readonly advances: boolean,
  ) {
    this.format = new Format(format, (edit) => this.control(edit));
  }

  read(type: ItemType): Datum {
    const first = this.field(type);
    return type.base === 'complex' ? [...(first as Value[]), ...(this.field(type) as Value[])] : first;
  }

  finish(): void {
    this.format.finish();
    const { tape } = this;
    const isPastEnd = tape.column > tape.record.length;
    if (this.advances || isPastEnd) tape.leaveRecord();
    if (!this.advances && isPastEnd)
      throw new IoFailure(STATUS.endOfRecord, 'The program reads past the end of a record.');
  }

  private control(edit: Edit): void {
    if (edit.code === '/') this.tape.leaveRecord();
    else if (edit.code === 'p') this.scale = edit.count;
    else if (edit.code === 'bz' || edit.code === 'bn') this.blank = edit.code === 'bz' ? '0' : '';
    else this.tape.column = columnAfter(edit, this.tape.column);
  }

  private field(type: ItemType): Datum {
    const { tape } = this;
    const { code, width = type.size, digits } = this.format.next();
    const whole = tape.record.slice(tape.column, tape.column + width);
    const isText = type.base === 'character';
    if (isText !== (code === 'a') && code !== 'g')
      throw new IoFailure(STATUS.format, 'A format does not fit its item.');
    const comma = isText ? -1 : whole.indexOf(',');
    tape.column += comma < 0 ? width : comma + 1;
    if (isText) return whole.slice(Math.max(0, width - type.size));
    const text = (comma < 0 ? whole : whole.slice(0, comma)).trimStart().replace(/\s/g, this.blank);
    if (type.base === 'logical') return parseValue(text, type);
    return [
      type.base === 'integer'
        ? parseWhole(text || '0', type, RADIXES.get(code))
        : parseReal(text || '0', type, digits, this.scale),
    ];
  }
}
