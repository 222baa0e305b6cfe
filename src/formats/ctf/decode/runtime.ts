/** What generated decoders share with the code around them. */
import { MOST_HEADER_FIELDS } from '../schema';
import type { Texts } from './texts';

/** What a decoder returns in place of a position. */
export const PAST_END = -1;
export const NO_OPTION = -2;
export const BAD_NUMBER = -3;

/** The words. A clock's value is in two, the upper 32 bits first, since it may not fit a float64. */
export const CLOCK = 0;
export const END_CLOCK = 2;
/** `EVENT_CLASS` once more, if it is below `SMALL_IDS`, and else that. As an index it saves two conversions an event. */
export const SMALL_ID = 4;
export const SMALL_IDS = 1 << 16;
/** Not 0 once an event has an integer that its field cannot hold. */
export const TOO_WIDE = 5;
export const WORD_COUNT = 6;

/** The registers. */
export const EVENT_CLASS = 0;
export const MAGIC = 1;
/** The byte at which the trace's UUID is. */
export const UUID_AT = 2;
export const STREAM_CLASS = 3;
export const STREAM_ID = 4;
export const PACKET_BITS = 5;
export const CONTENT_BITS = 6;
export const DISCARDED = 7;
export const SEQUENCE = 8;
export const PACKET_CPU = 9;
/** The fields that an event's meaning needs go here and after. */
export const WANTED = 10;
/** From here on are the fields of the headers, for later fields to refer to. */
export const FIRST_SHARED = 32;
/** Three headers with up to three registers for each field. */
export const REGISTER_COUNT = FIRST_SHARED + 3 * 3 * MOST_HEADER_FIELDS;

/** Decodes from bit `start` of a packet, short of bit `end`, and returns the bit after what it read. */
export type Decode = (view: DataView, start: number, end: number, fields: Float64Array, texts: Texts) => number;

/** Up to 32 bits, at any bit. */
function bitsAt(view: DataView, at: number, bits: number, bigEndian: number): number {
  let value = 0;
  for (let done = 0; done < bits; ) {
    const phase = (at + done) & 7;
    const count = Math.min(8 - phase, bits - done);
    const some = (view.getUint8((at + done) >> 3) >> (bigEndian ? 8 - phase - count : phase)) & ((1 << count) - 1);
    value = bigEndian ? (value << count) | some : value | (some << done);
    done += count;
  }
  return value;
}

function reversed(value: number, bits: number): number {
  let result = 0;
  for (let bit = 0; bit < bits; bit++) result = (result << 1) | ((value >>> bit) & 1);
  return result;
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatOf(high: number, low: number, bits: number): number {
  scratch.setInt32(0, high);
  scratch.setInt32(4, low);
  return bits === 32 ? scratch.getFloat32(4) : scratch.getFloat64(0);
}

/** The upper and the lower half of the last LEB128 integer. */
const leb = new Int32Array(2);

function readLeb(view: DataView, start: number, end: number, signed: number): number {
  let [high, low] = [0, 0];
  for (let at = start, shift = 0; at + 8 <= end; ) {
    const byte = view.getUint8(at >> 3);
    const group = byte & 0x7f;
    if (shift < 32) low |= group << shift;
    if (shift >= 28 && shift < 64) high |= shift === 28 ? group >> 4 : group << (shift - 32);
    // Past 64 bits there may only be padding.
    if (shift >= 63 && (signed ? group !== (high < 0 ? 0x7f : 0) : group > Number(shift === 63))) return BAD_NUMBER;
    at += 8;
    shift += 7;
    if (byte & 0x80) continue;
    const extension = signed && byte & 0x40 && shift < 64 ? -1 : 0;
    leb[0] = high | (extension << Math.max(0, shift - 32));
    leb[1] = shift < 32 ? low | (extension << shift) : low;
    return at;
  }
  return PAST_END;
}

/** The bit after the first NUL of `unit` bytes. */
function afterNul(view: DataView, start: number, end: number, unit: number): number {
  const last = (end >> 3) - unit;
  for (let at = start >> 3; at <= last; at += unit) {
    if ((unit === 1 ? view.getUint8(at) : unit === 2 ? view.getUint16(at) : view.getInt32(at)) === 0)
      return (at + unit) << 3;
  }
  return PAST_END;
}

/** Sets the clock's lowest `bits`. If that would take it back, it has wrapped. */
function tick(words: Uint32Array, high: number, low: number, bits: number): void {
  const highMask = bits >= 64 ? -1 : bits > 32 ? ~(-1 << (bits - 32)) : 0;
  const lowMask = bits >= 32 ? -1 : ~(-1 << bits);
  const oldHigh = words[CLOCK];
  const oldLow = words[CLOCK + 1];
  words[CLOCK] = (oldHigh & ~highMask) | (high & highMask);
  words[CLOCK + 1] = (oldLow & ~lowMask) | (low & lowMask);
  if (bits >= 64 || words[CLOCK] > oldHigh || (words[CLOCK] === oldHigh && words[CLOCK + 1] >= oldLow)) return;
  const sum = words[CLOCK + 1] + (bits < 32 ? 2 ** bits : 0);
  words[CLOCK] += bits < 32 ? Math.floor(sum / 2 ** 32) : 2 ** (bits - 32);
  words[CLOCK + 1] = sum;
}

/** Generated code knows these by their names here. */
export const RUNTIME = { bitsAt, reversed, floatOf, leb, readLeb, afterNul, tick };
