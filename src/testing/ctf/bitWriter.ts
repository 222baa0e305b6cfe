/** Writes a packet bit by bit, in the plainest way, so that it shares no trick with the reader. */
export class BitWriter {
  position = 0;
  private readonly bytes: number[] = [];

  constructor(private readonly bigEndian = false) {}

  align(bits: number): this {
    this.position = Math.ceil(this.position / bits) * bits;
    return this;
  }

  integer(value: number | bigint, bits: number, bigEndian = this.bigEndian, reversed = false): this {
    for (let i = 0; i < bits; i++, this.position++) {
      const bit = Number((BigInt(value) >> BigInt(bigEndian === reversed ? i : bits - 1 - i)) & 1n);
      const [byte, phase] = [Math.floor(this.position / 8), this.position % 8];
      this.bytes[byte] = (this.bytes[byte] ?? 0) | (bit << (bigEndian ? 7 - phase : phase));
    }
    return this;
  }

  leb128(value: bigint, signed: boolean): this {
    for (let rest = value; ; rest >>= 7n) {
      const isLast = signed ? rest >= -64n && rest < 64n : rest < 128n;
      this.integer((rest & 127n) | (isLast ? 0n : 128n), 8);
      if (isLast) return this;
    }
  }

  raw(bytes: Iterable<number>): this {
    for (const byte of bytes) this.integer(byte, 8);
    return this;
  }

  /** UTF-8, filled up with NULs to `size` bytes, or else ended by one. */
  text(text: string, size?: number): this {
    const bytes = new TextEncoder().encode(text);
    return this.raw(bytes).raw(new Uint8Array(size === undefined ? 1 : size - bytes.length));
  }

  /** Fills in a field that was written as 0. */
  patch(position: number, value: number | bigint, bits: number): void {
    const end = this.position;
    this.position = position;
    this.integer(value, bits).position = end;
  }

  finish(): Uint8Array {
    return Uint8Array.from({ length: Math.ceil(this.position / 8) }, (_, i) => this.bytes[i] ?? 0);
  }
}
