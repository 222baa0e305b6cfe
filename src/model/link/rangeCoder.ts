/**
 * A binary arithmetic coder without carries. Like all of this folder it is part of the link's frozen format
 * (`docs/link-format.md`): a change to any result makes old links unreadable, and so needs a new version.
 */
import { grown } from '../columns';

/** The payload would be longer, or hold more, than it may. */
export class Overflow extends Error {}

export interface BitCoder {
  /** Writes `bit` or reads one, and returns it. `chance` is that of a 1, from 1 to 65,535 in 65,536. */
  code(bit: number, chance: number): number;
}

abstract class Interval {
  protected low = 0;
  private high = 0xffffffff;

  protected middle(chance: number): number {
    return this.low + Math.floor(((this.high - this.low) * chance) / 65536);
  }

  protected narrow(bit: number, middle: number): number {
    if (bit) this.high = middle;
    else this.low = middle + 1;
    while (this.low >>> 24 === this.high >>> 24) {
      this.shift(this.low >>> 24);
      this.low = (this.low << 8) >>> 0;
      this.high = ((this.high << 8) | 255) >>> 0;
    }
    return bit;
  }

  /** Both ends agree on this byte. */
  protected abstract shift(byte: number): void;
}

export class BitWriter extends Interval implements BitCoder {
  private bytes = new Uint8Array(8192);
  private length = 0;

  constructor(private readonly mostBytes: number) {
    super();
  }

  code(bit: number, chance: number): number {
    return this.narrow(bit, this.middle(chance));
  }

  finish(): Uint8Array {
    for (const place of [24, 16, 8, 0]) this.shift((this.low >>> place) & 255);
    return this.bytes.subarray(0, this.length);
  }

  protected shift(byte: number): void {
    if (this.length >= this.mostBytes) throw new Overflow('it is too long');
    if (this.length === this.bytes.length) this.bytes = grown(this.bytes, this.length + 1);
    this.bytes[this.length++] = byte;
  }
}

export class BitReader extends Interval implements BitCoder {
  private point = 0;
  private taken = 0;

  constructor(private readonly bytes: Uint8Array) {
    super();
    for (let i = 0; i < 4; i++) this.shift();
  }

  /** A reader takes exactly the bytes that the writer gave, and ends on the writer's last four. */
  get isAtEnd(): boolean {
    return this.taken === this.bytes.length && this.point === this.low;
  }

  code(_: number, chance: number): number {
    const middle = this.middle(chance);
    return this.narrow(this.point <= middle ? 1 : 0, middle);
  }

  protected shift(): void {
    if (this.taken === this.bytes.length) throw new Error('its data end too soon');
    this.point = ((this.point << 8) | this.bytes[this.taken++]) >>> 0;
  }
}
