import { SCALAR_BYTES } from '../ir/program';
import { Refused } from '../refusal';
import type { Memory } from '../run/memory';
import { BASIC_TYPES, type BasicType } from './constants';
import type { Budget } from './limits';

/** `blocks` runs of `length` items, the first at `offset` and each `stride` bytes after the one before. */
export interface Piece {
  offset: number;
  blocks: number;
  stride: number;
  length: number;
  type: Datatype;
}

export interface Datatype {
  handle: number;
  size: number;
  lower: number;
  extent: number;
  /** Where its data starts and ends. */
  trueLower: number;
  trueUpper: number;
  /** A bound that the user has set holds in every type that is made of this one. */
  hasLower: boolean;
  hasUpper: boolean;
  alignment: number;
  depth: number;
  /** Its data is one run of bytes, in order. */
  isSolid: boolean;
  elements: number;
  /** What it is made of, if that is all of one kind. */
  basic?: BasicType;
  pieces: Piece[];
}

const FIRST_DERIVED = 80;
export const MOST_DEPTH = 200;

export const run = (offset: number, length: number, type: Datatype): Piece => ({
  offset,
  blocks: 1,
  stride: 0,
  length,
  type,
});

function solid(handle: number, size: number, alignment: number, basic?: BasicType): Datatype {
  return {
    ...{ handle, size, lower: 0, extent: size, trueLower: 0, trueUpper: size },
    ...{ hasLower: basic === BASIC_TYPES.LB, hasUpper: basic === BASIC_TYPES.UB },
    ...{ alignment, depth: 0, isSolid: true, elements: Math.sign(size), basic, pieces: [] },
  };
}

function basicType(basic: BasicType): Datatype {
  const { handle, bytes, shape, index } = basic;
  if (!index) return solid(handle, bytes, (shape ? bytes / 2 : bytes) || 1, basic);
  const indexBytes = SCALAR_BYTES[index];
  const valueBytes = bytes - indexBytes;
  const value = run(0, 1, solid(handle, valueBytes, valueBytes));
  return { ...compose(handle, [value, run(Math.max(valueBytes, indexBytes), 1, solid(handle, indexBytes, 4))]), basic };
}

function compose(handle: number, given: Piece[]): Datatype {
  const made = { ...solid(handle, 0, 1), trueLower: Infinity, trueUpper: -Infinity };
  let [lower, upper] = [Infinity, -Infinity];
  for (const piece of given) {
    const { offset, blocks, stride, length, type } = piece;
    if (blocks === 0 || length === 0) continue;
    const [across, along] = [(blocks - 1) * stride, (length - 1) * type.extent];
    const least = offset + Math.min(0, across) + Math.min(0, along);
    const most = offset + Math.max(0, across) + Math.max(0, along);
    if (type.hasLower && !made.hasLower) [lower, made.hasLower] = [Infinity, true];
    if (type.hasUpper && !made.hasUpper) [upper, made.hasUpper] = [-Infinity, true];
    if (type.hasLower === made.hasLower) lower = Math.min(lower, least + type.lower);
    if (type.hasUpper === made.hasUpper) upper = Math.max(upper, most + type.lower + type.extent);
    if (type.size === 0) continue;
    const isFirst = made.size === 0;
    made.isSolid &&=
      isOneRun(type, length) &&
      (blocks === 1 || stride === length * type.size) &&
      (isFirst || offset + type.trueLower === made.trueUpper);
    made.basic = isFirst || made.basic === type.basic ? type.basic : undefined;
    made.trueLower = Math.min(made.trueLower, least + type.trueLower);
    made.trueUpper = Math.max(made.trueUpper, most + type.trueUpper);
    made.size += blocks * length * type.size;
    made.elements += blocks * length * type.elements;
    made.alignment = Math.max(made.alignment, type.alignment);
    made.depth = Math.max(made.depth, type.depth + 1);
    made.pieces.push(piece);
  }
  if (made.size === 0) made.trueLower = made.trueUpper = 0;
  if (lower === Infinity) return made;
  made.lower = lower;
  made.extent = made.hasUpper ? upper - lower : Math.ceil((upper - lower) / made.alignment) * made.alignment;
  return made;
}

const isOneRun = (type: Datatype, count: number): boolean => type.isSolid && (count === 1 || type.extent === type.size);

/** The datatypes of all ranks. Equal ones share a handle and are never freed, so a thousand ranks cost what one does. */
export class Datatypes {
  private readonly byHandle = new Array<Datatype | undefined>(FIRST_DERIVED).fill(undefined);
  private readonly byKey = new Map<string, Datatype>();

  constructor(private readonly budget: Budget) {
    for (const basic of Object.values(BASIC_TYPES)) this.byHandle[basic.handle] = basicType(basic);
  }

  find(handle: number): Datatype | undefined {
    return this.byHandle[handle];
  }

  make(pieces: Piece[], bounds?: { lower: number; extent: number }): Datatype {
    const words = pieces.map(({ offset, blocks, stride, length, type }) => [
      offset,
      blocks,
      stride,
      length,
      type.handle,
    ]);
    const key = `${bounds?.lower} ${bounds?.extent} ${words.join(' ')}`;
    const known = this.byKey.get(key);
    if (known) return known;
    this.budget.take(pieces.length + 2);
    const made = compose(this.byHandle.length, pieces);
    if (made.depth > MOST_DEPTH) throw new Refused('limit', `Datatypes are nested more than ${MOST_DEPTH} deep.`);
    if (!Number.isSafeInteger(made.size)) throw new Refused('limit', 'A datatype has more than 2^53 bytes.');
    if (bounds) Object.assign(made, bounds, { hasLower: true, hasUpper: true });
    this.byHandle.push(made);
    this.byKey.set(key, made);
    return made;
  }
}

/** Visits the runs of bytes in the order in which they are sent, for as long as `visit` gives true. */
function walk(address: number, count: number, type: Datatype, visit: (at: number, bytes: number) => boolean): boolean {
  if (isOneRun(type, count)) return visit(address + type.trueLower, count * type.size);
  for (let item = 0, at = address; item < count; item++, at += type.extent) {
    if (type.isSolid) {
      if (!visit(at + type.trueLower, type.size)) return false;
      continue;
    }
    for (const { offset, blocks, stride, length, type: inner } of type.pieces) {
      for (let block = 0; block < blocks; block++) {
        if (!walk(at + offset + block * stride, length, inner, visit)) return false;
      }
    }
  }
  return true;
}

/** Fills `packed`, which has the size of the items. */
export function pack(memory: Memory, address: number, count: number, type: Datatype, packed: Uint8Array): void {
  if (packed.length === 0) return;
  let done = 0;
  walk(address, count, type, (at, bytes) => {
    packed.set(memory.bytes(at, bytes), done);
    done += bytes;
    return true;
  });
}

/** `packed` may be shorter than the items. */
export function unpack(memory: Memory, address: number, count: number, type: Datatype, packed: Uint8Array): void {
  if (packed.length === 0) return;
  let done = 0;
  walk(address, count, type, (at, bytes) => {
    memory.write(at, packed.subarray(done, done + bytes));
    done += bytes;
    return done < packed.length;
  });
}

/** How many basic elements the first `bytes` of some items hold: NaN if they end within one. */
export function elementsIn(type: Datatype, bytes: number): number {
  if (bytes === 0) return 0;
  let elements = Math.floor(bytes / type.size) * type.elements;
  let rest = bytes % type.size;
  for (const { blocks, length, type: inner } of type.pieces) {
    const taken = Math.min(rest, blocks * length * inner.size);
    elements += elementsIn(inner, taken);
    rest -= taken;
  }
  return rest === 0 ? elements : Number.NaN;
}
