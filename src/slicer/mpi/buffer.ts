import { NO_DATA } from '../ir/routine';
import { FIRST_ADDRESS, FIRST_DROPPED } from '../run/memory';
import { BOTTOM } from './constants';
import { type Datatype, pack, unpack } from './datatype';
import type { Process } from './process';

/** Whether a pointer that the routine writes through is neither dead nor one of MPI's that mean "ignore". */
export const isWanted = (address: number): boolean => address >= FIRST_ADDRESS;

/** The items that a call sends or has room for. */
export class Items {
  readonly bytes: number;
  /** The slice has this payload. */
  readonly hasData: boolean;
  private readonly address: number;

  constructor(
    buffer: number,
    readonly count: number,
    readonly type: Datatype,
    offset = 0,
  ) {
    this.bytes = count * type.size;
    // From the bottom, the datatype holds whole addresses, and they say whether their variables have storage.
    const isAbsolute = buffer === BOTTOM || buffer === 0;
    this.hasData = isAbsolute
      ? isWanted(offset + type.trueLower) && offset + type.trueUpper < FIRST_DROPPED
      : buffer !== NO_DATA && buffer < FIRST_DROPPED;
    this.address = (isAbsolute ? 0 : buffer) + offset;
  }

  /** A copy, which counts as held until it is given back. */
  read({ memory, world }: Process): Uint8Array | undefined {
    if (!this.hasData) return undefined;
    world.budgets.heldBytes.take(this.bytes);
    const packed = new Uint8Array(this.bytes);
    pack(memory, this.address, this.count, this.type, packed);
    return packed;
  }

  readInto({ memory }: Process, packed: Uint8Array): void {
    pack(memory, this.address, this.count, this.type, packed);
  }

  write({ memory }: Process, packed: Uint8Array): void {
    unpack(memory, this.address, this.count, this.type, packed);
  }
}
