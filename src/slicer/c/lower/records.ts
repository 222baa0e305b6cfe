/** Lays records out by the System V rules. */
import { quote } from '../preprocess/tokens';
import type { Lowering } from './lowering';
import { type CType, isIncomplete, isInteger, isVariablySized, type Member, type RecordType } from './types';

export interface DeclaredMember {
  name: string;
  type: CType;
  width?: number;
  isPacked: boolean;
  /** What an attribute asks for. */
  alignment: number;
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export function layOut(
  cx: Lowering,
  record: RecordType,
  declared: DeclaredMember[],
  leastAlignment: number,
  packBytes?: number,
): void {
  const members: Member[] = [];
  let endBits = 0;
  record.alignment = leastAlignment;
  for (const { name, type, width, isPacked, alignment: asked } of declared) {
    if (type.kind === 'function' || isVariablySized(type) || (type.kind === 'record' && isIncomplete(type))) {
      throw cx.fault(`The member ${quote(name)} has no fixed size.`);
    }
    const alignment = Math.min(Math.max(isPacked ? 1 : type.alignment, asked), packBytes ?? Number.POSITIVE_INFINITY);
    const unitBits = type.bytes * 8;
    let startBits = record.isUnion ? 0 : endBits;
    if (width === undefined || type.kind === 'opaque') {
      startBits = roundUp(startBits, alignment * 8);
      members.push({ name, type, offset: startBits / 8 });
      endBits = Math.max(endBits, startBits + unitBits);
    } else {
      if (!isInteger(type) || width < 0 || width > unitBits)
        throw cx.fault(`The bit-field ${quote(name)} does not fit its type.`);
      const isTight = isPacked || packBytes !== undefined;
      if (width === 0 || (!isTight && (startBits % unitBits) + width > unitBits))
        startBits = roundUp(startBits, unitBits);
      endBits = Math.max(endBits, startBits + width);
      if (name === '') continue;
      const shift = startBits % (isTight ? 8 : unitBits);
      if (shift + width > unitBits)
        throw cx.fault(`The packed bit-field ${quote(name)} spans too many bytes to be supported.`);
      members.push({ name, type, offset: (startBits - shift) / 8, bits: { shift, width } });
    }
    record.alignment = Math.max(record.alignment, alignment);
    record.depth = Math.max(record.depth ?? 0, (type.depth ?? 0) + 1);
    record.isGuessed ||= type.isGuessed;
  }
  record.bytes = roundUp(Math.ceil(endBits / 8), record.alignment);
  record.members = members;
  members.forEach(({ name, type }, row) => {
    if (name !== '') record.paths.set(name, [row]);
    else if (type.kind === 'record') for (const [inner, path] of type.paths) record.paths.set(inner, [row, ...path]);
  });
}

export function pathTo(cx: Lowering, type: CType, name: string): number[] {
  if (type.kind !== 'record') throw cx.fault(`The member ${quote(name)} is asked of something that is not a record.`);
  const path = type.paths.get(name);
  if (!path) throw cx.fault(`${quote(type.name)} has no member ${quote(name)}.`);
  return path;
}
