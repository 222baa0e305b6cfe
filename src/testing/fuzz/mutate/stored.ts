/** Changes .strobe files and links under their checksums. */
import { inflateSync } from 'node:zlib';
import { wordAt } from '../../../formats/strobe/section';
import { concat } from '../../../io/bytes';
import { type Body, codeBody } from '../../../model/link/body';
import { dataBytesIn, MOST_LINK_CHARACTERS, seal, unseal } from '../../../model/link/envelope';
import type { Json } from '../../../model/link/json';
import { BitReader, BitWriter } from '../../../model/link/rangeCoder';
import { STROBE_MAGIC, WORD_BYTES } from '../../../model/strobeFile';
import { runToEnd } from '../../../model/task';
import type { LaneBatch } from '../../../model/trace';
import { readDataLink } from '../../../share/link';
import { packSection } from '../../../writers/strobe/section';
import { mutateBinary } from './binary';
import { type Dice, EDGES, reorder } from './dice';
import { mutateJson } from './json';

function lengthPrefixed(bytes: Uint8Array): Uint8Array[] {
  const parts: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += WORD_BYTES + wordAt(bytes, at))
    parts.push(bytes.subarray(at, at + WORD_BYTES + wordAt(bytes, at)));
  return parts;
}

function mutateSection(section: Uint8Array, dice: Dice): Uint8Array {
  const records = lengthPrefixed(inflateSync(section.subarray(WORD_BYTES))).map((each) => each.subarray(WORD_BYTES));
  const at = dice.oneIn(3) ? 0 : dice.below(records.length);
  const changed =
    at === 0
      ? Buffer.from(JSON.stringify(mutateJson(JSON.parse(Buffer.from(records[0]).toString()), dice)))
      : mutateBinary(records[at], dice);
  return runToEnd(packSection(dice.oneIn(12) ? reorder(records, dice) : records.with(at, changed)));
}

/** Throws if the file is already too damaged to take apart. */
export function mutateStrobeFile(bytes: Uint8Array, dice: Dice): Uint8Array {
  const head = bytes.subarray(0, STROBE_MAGIC.length + WORD_BYTES);
  const sections = lengthPrefixed(bytes.subarray(head.length));
  const at = dice.below(sections.length);
  const changed = dice.oneIn(15) ? reorder(sections, dice) : sections.with(at, mutateSection(sections[at], dice));
  return concat([head, ...changed]);
}

function columnsOf(holder: unknown): Float64Array[] {
  if (ArrayBuffer.isView(holder)) return holder.byteLength > 0 ? [holder as Float64Array] : [];
  return holder instanceof Object ? Object.values(holder).flatMap(columnsOf) : [];
}

function changeCell(batches: LaneBatch[], dice: Dice): void {
  const column = dice.pick(columnsOf(batches));
  const row = dice.below(column.length);
  const odd = dice.pick([Number.NaN, Number.POSITIVE_INFINITY, 0.5, 1e308]);
  column[row] = dice.pick([Number(dice.pick(EDGES)), dice.pick(column), column[row] + 1, column[row] - 1, odd]);
}

/** Throws if the link is already too damaged to take apart, or if its codec cannot hold the change. */
export function mutateDataLink(link: string, dice: Dice): string {
  const { payload } = readDataLink(link) ?? { payload: '' };
  const data = unseal(payload);
  if (dice.oneIn(6)) return link.replace(payload, seal(mutateBinary(data, dice)));
  const body: Body = runToEnd(codeBody(new BitReader(data)));
  if (dice.oneIn(3)) changeCell(body.batches, dice);
  else body.header = mutateJson(body.header, dice) as Json;
  const bits = new BitWriter(dataBytesIn(MOST_LINK_CHARACTERS));
  runToEnd(codeBody(bits, body));
  return link.replace(payload, seal(bits.finish()));
}
