/** Expressions that read integers. */
import type { Bits, Range, Whole } from '../schema';
import { type Code, type Js, js } from './code';

/** An integer is `high` times 2^32 plus `low`, which is unsigned. `value` is that, rounded to a float64. */
export interface Integer {
  value: Js;
  high: Js;
  low: Js;
}

export const isWide = ({ bits }: Bits): boolean => bits > 53;

export const fromHalves = (high: Js, low: Js): Integer => ({ value: js`(${high}*${2 ** 32}+${low})`, high, low });

/** An int32 whose lowest `bits` are those at `p + offset`. The others may be anything. */
function lowBits(known: number, offset: number, bits: number, bigEndian: boolean): Js {
  const phase = offset % 8;
  const span = 8 * Math.ceil((phase + bits) / 8);
  if (known < 8 || ![8, 16, 32].includes(span)) return js`bitsAt(v,p+${offset},${bits},${Number(bigEndian)})`;
  const word = js`v.getInt${span}((p>>3)+${(offset - phase) / 8},${bigEndian ? js`false` : js`true`})`;
  const shift = bigEndian ? span - phase - bits : phase;
  return shift === 0 ? word : js`(${word}>>${shift})`;
}

/** Moves past an integer of fixed size. If it `isUsedOften`, it is read now, and else wherever its expressions are put. */
export function takeInteger(
  code: Code,
  type: Bits,
  signed: boolean,
  traceIsBigEndian: boolean,
  isUsedOften = false,
): Integer {
  const { bits, bigEndian = traceIsBigEndian, reversed = false } = type;
  const offset = code.take(bits);
  const read = (skipped: number, count: number, isSigned: boolean): Js => {
    const raw = lowBits(code.known, offset + skipped, count, bigEndian);
    const word = reversed ? js`reversed(${raw},${count})` : raw;
    const spare = 32 - count;
    let value = isSigned ? word : js`(${word}>>>0)`;
    if (spare > 0) value = isSigned ? js`(${word}<<${spare}>>${spare})` : js`(${word}&${2 ** count - 1})`;
    if (!isUsedOften) return value;
    const variable = code.variable();
    code.emit(js`${variable}=${value};`);
    return variable;
  };
  if (bits <= 32) {
    const value = read(0, bits, signed);
    return { value, high: signed ? js`(${value}>>31)` : js`0`, low: signed ? js`(${value}>>>0)` : value };
  }
  const isHighFirst = bigEndian !== reversed;
  return fromHalves(read(isHighFirst ? 0 : 32, bits - 32, signed), read(isHighFirst ? bits - 32 : 0, 32, false));
}

/** Whether an integer is in one of the ranges. Its halves are asked for only if a bound is too long for a float64. */
export function isWithin(ranges: Range[], part: (which: keyof Integer) => Js, hasHalves: boolean): Js {
  const compare = (sign: Js, bound: Whole): Js => {
    if (typeof bound === 'number' || !hasHalves) return js`${part('value')}${sign}=${Number(bound)}`;
    const [high, low] = [Number(BigInt(bound) >> 32n), Number(BigInt.asUintN(32, BigInt(bound)))];
    return js`(${part('high')}${sign}${high}||${part('high')}===${high}&&${part('low')}${sign}=${low})`;
  };
  return js`false${ranges.map(([least, most]) => js`||${compare(js`>`, least)}&&${compare(js`<`, most)}`)}`;
}
