import type { KnownText } from './vocabulary';

/** The 64-bit hash by which the records of one flow or async slice find each other, in any part. */
export class Key {
  high = 0;
  low = 0;

  start(file: number, style: number): this {
    this.high = 0x3c6ef372;
    this.low = 0x1b873593;
    return this.add(file).add(style);
  }

  add(word: number): this {
    const high = Math.imul(this.high ^ word, 0x2c1b3c6d);
    const low = Math.imul(this.low ^ word, 0x297a2d39);
    this.high = (high ^ (high >>> 15)) + low;
    this.low = low ^ (low >>> 13) ^ high;
    this.high |= 0;
    return this;
  }

  addBytes(bytes: Uint8Array, from: number, to: number): this {
    for (let at = from; at < to; at++) this.add(bytes[at]);
    return this.add(~(to - from));
  }

  addText(known: KnownText): this {
    if (known.high === 0 && known.low === 0) {
      const own = new Key().start(0, known.text.length);
      for (let i = 0; i < known.text.length; i++) own.add(known.text.charCodeAt(i));
      [known.high, known.low] = [own.high, own.low];
    }
    return this.add(known.high).add(known.low);
  }
}
