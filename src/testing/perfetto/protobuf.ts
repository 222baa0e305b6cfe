/** Writes protobuf messages from plain objects whose keys are field numbers. It shares nothing with the reader. */
import { deflateSync } from 'node:zlib';

/** A number is a varint, a list is a repeated field, and an object is a message. */
export type Value = number | bigint | boolean | string | Uint8Array | Fixed | Message | Value[] | undefined;

export interface Message {
  [field: number]: Value;
}

class Fixed {
  constructor(readonly bytes: Uint8Array) {}
}

export const fixed64 = (value: bigint): Fixed => new Fixed(new Uint8Array(BigUint64Array.of(value).buffer));
export const double = (value: number): Fixed => new Fixed(new Uint8Array(Float64Array.of(value).buffer));

function pushVarint(bytes: number[], value: number | bigint): void {
  if (typeof value === 'number' && value >= 0) {
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
    bytes.push(rest);
    return;
  }
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(128 + Number(rest & 127n));
  bytes.push(Number(rest));
}

export function packed(values: (number | bigint)[]): Uint8Array {
  const bytes: number[] = [];
  for (const value of values) pushVarint(bytes, value);
  return Uint8Array.from(bytes);
}

function pushField(bytes: number[], field: number, value: Value, pads: boolean): void {
  if (value === undefined) return;
  if (Array.isArray(value)) for (const item of value) pushField(bytes, field, item, pads);
  else if (value instanceof Fixed) {
    pushVarint(bytes, 8 * field + 1);
    bytes.push(...value.bytes);
  } else if (typeof value === 'string' || typeof value === 'object') {
    const content =
      typeof value === 'string' ? Buffer.from(value) : value instanceof Uint8Array ? value : contentOf(value, pads);
    const { length } = content;
    pushVarint(bytes, 8 * field + 2);
    if (pads) bytes.push(128 | (length & 127), 128 | ((length >> 7) & 127), 128 | ((length >> 14) & 127), length >> 21);
    else pushVarint(bytes, length);
    for (let at = 0; at < length; at++) bytes.push(content[at]);
  } else {
    pushVarint(bytes, 8 * field);
    pushVarint(bytes, typeof value === 'boolean' ? Number(value) : value);
  }
}

function contentOf(message: Message, pads: boolean): number[] {
  const bytes: number[] = [];
  for (const field in message) pushField(bytes, Number(field), message[field], pads);
  return bytes;
}

/** With `pads`, every length takes four bytes, as Perfetto's own writer has them. */
export const traceOf = (packets: Message[], pads = false): Uint8Array =>
  Uint8Array.from(contentOf({ 1: packets }, pads));

export const zlibPacket = (packets: Message[]): Message => ({ 50: deflateSync(traceOf(packets)) });

/** Node 20 cannot compress with zstd, so this is a frame of one stored block, of at most 128 KiB. */
export function zstdPacket(packets: Message[]): Message {
  const content = traceOf(packets);
  const block = 8 * content.length + 1;
  const head = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3, block, block >> 8, block >> 16);
  return { 133: Buffer.concat([head, content]) };
}
