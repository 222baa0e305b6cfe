/** Changes a field of a message of any schema, and keeps the lengths around it true. */
import { deflateSync, inflateSync } from 'node:zlib';
import { concat } from '../../../io/bytes';
import { packed } from '../../perfetto/protobuf';
import { mutateBinary } from './binary';
import { type Dice, EDGES, reorder } from './dice';

interface Field {
  tag: number;
  /** Without its length. */
  value: Uint8Array;
}

const [VARINT, FIXED_64, DELIMITED, FIXED_32] = [0, 1, 2, 5];
const ZLIB_PACKETS = 8 * 50 + DELIMITED;

export function fieldsOf(bytes: Uint8Array): Field[] | undefined {
  const fields: Field[] = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; at <= bytes.length; scale *= 128) {
      value += scale * (bytes[at] & 127);
      if (bytes[at++] < 128) break;
    }
    return value;
  };
  while (at < bytes.length) {
    const tag = varint();
    const length = { [VARINT]: 0, [FIXED_64]: 8, [FIXED_32]: 4 }[tag % 8] ?? (tag % 8 === DELIMITED ? varint() : NaN);
    const from = at;
    if (tag % 8 === VARINT) varint();
    at += length;
    if (!(at <= bytes.length && tag >= 8)) return undefined;
    fields.push({ tag, value: bytes.subarray(from, at) });
  }
  return fields.length > 0 ? fields : undefined;
}

const bytesOf = (fields: Field[]): Uint8Array =>
  concat(fields.flatMap(({ tag, value }) => [packed(tag % 8 === DELIMITED ? [tag, value.length] : [tag]), value]));

function otherValue({ tag, value }: Field, dice: Dice): Uint8Array {
  if (tag % 8 === VARINT) return packed([dice.oneIn(2) ? dice.pick(EDGES) : dice.below(12)]);
  if (tag % 8 !== DELIMITED) return value.map((byte) => dice.pick([byte, byte, 0, 127, 255]));
  if (tag !== ZLIB_PACKETS) return mutateProtobuf(value, dice);
  try {
    return deflateSync(mutateProtobuf(inflateSync(value), dice));
  } catch {
    return mutateBinary(value, dice);
  }
}

export function mutateProtobuf(bytes: Uint8Array, dice: Dice): Uint8Array {
  const fields = fieldsOf(bytes);
  if (!fields) return mutateBinary(bytes, dice);
  if (dice.oneIn(10)) return bytesOf(reorder(fields, dice));
  const at = dice.below(fields.length);
  const { tag, value } = fields[at];
  if (!dice.oneIn(10)) return bytesOf(fields.with(at, { tag, value: otherValue(fields[at], dice) }));
  const renumbered = { tag: 8 * (1 + dice.below(dice.pick([12, 70]))) + (tag % 8), value };
  return bytesOf(fields.toSpliced(at, dice.below(2), renumbered));
}
