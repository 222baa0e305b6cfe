import { NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { CLOSE, decode, HEX_VALUE, hasAt, OPEN, SPACE, skipSpaces, trimEnd } from '../linux/scan';
import type { TextPart } from '../linux/textPart';
import { TupleTable } from '../paraver/tupleTable';

const UNKNOWN = '[unknown]';

/** Where the `(object)` that ends a frame starts, or `to`. Both it and the symbol may hold brackets. */
function startOfObject(bytes: Uint8Array, from: number, to: number): number {
  if (bytes[to - 1] !== CLOSE) return to;
  let depth = 0;
  for (let at = to - 1; at >= from; at--) {
    if (bytes[at] === CLOSE) depth++;
    else if (bytes[at] === OPEN && --depth === 0) return bytes[at - 1] === SPACE ? at : to;
  }
  return to;
}

/** Gathers the frames of one record at a time. Equal stacks are defined once. */
export class Stacks {
  private readonly functions: string[] = [UNKNOWN];
  private readonly symbols: ByteTable;
  private readonly lines: ByteTable;
  private readonly frames = new TupleTable();
  /** By stack: the sink's numbers for it as a sample's and as a text, once they are asked for. */
  private readonly sampled: number[] = [];
  private readonly texts: number[] = [];

  constructor(private readonly part: TextPart) {
    const { bytes } = part;
    this.symbols = new ByteTable(bytes, (from, to) => this.functions.push(decode(bytes, from, to)) - 1);
    this.lines = new ByteTable(bytes, (from, to) => this.functionOf(from, to));
  }

  get depth(): number {
    return this.frames.length;
  }

  clear(): void {
    this.frames.clear();
  }

  /** Adds `address symbol+offset (object)` as the outermost frame so far. It fails on any other text. */
  add(from: number, to: number): boolean {
    const frame = this.lines.get(from, to);
    if (frame !== NONE) this.frames.push(frame);
    return frame !== NONE;
  }

  /** A sample that has no frame is counted under the name that perf gives to one it cannot resolve. */
  addUnknown(): void {
    this.frames.push(0);
  }

  forSample(): number {
    const stack = this.current();
    if (this.sampled[stack] === NONE) this.sampled[stack] = this.part.system.stack(this.names());
    return this.sampled[stack];
  }

  asText(): number {
    const stack = this.current();
    if (this.texts[stack] === NONE) this.texts[stack] = this.part.sink.defineText(this.names().join('\n'));
    return this.texts[stack];
  }

  private current(): number {
    const known = this.frames.get();
    if (known !== NONE) return known;
    this.texts.push(NONE);
    return this.frames.set(this.sampled.push(NONE) - 1);
  }

  private names(): string[] {
    const names = [];
    for (let i = 0; i < this.frames.length; i++) names.push(this.functions[this.frames.items[i]]);
    return names;
  }

  private functionOf(from: number, to: number): number {
    const { bytes } = this.part;
    const address = skipSpaces(bytes, from);
    let addressEnd = address;
    while (HEX_VALUE[bytes[addressEnd]] >= 0) addressEnd++;
    if (addressEnd === address || addressEnd - address > 16 || bytes[addressEnd] > SPACE) return NONE;
    const symbol = Math.min(to, skipSpaces(bytes, addressEnd));
    let end = trimEnd(bytes, symbol, startOfObject(bytes, symbol, to));
    // Without the column for symbols, the address is all that tells frames apart.
    if (end === symbol) return this.functions.push(`0x${decode(bytes, address, addressEnd)}`) - 1;
    let offset = end;
    while (HEX_VALUE[bytes[offset - 1]] >= 0) offset--;
    if (offset < end && offset - 3 > symbol && hasAt(bytes, offset - 3, '+0x')) end = offset - 3;
    return this.symbols.get(symbol, end);
  }
}
