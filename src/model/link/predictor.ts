/**
 * Gives each bit its chance by logistic mixing (Mahoney, "Adaptive Weighing of Context Models for Lossless Data
 * Compression", 2005). All numbers are whole and below 2^53, so every engine computes the same. Frozen.
 */
import type { BitCoder } from './rangeCoder';

/** Log-odds are in 256ths. */
const MOST_ODDS = 3071;
const SLOT_BITS = 19;
const MOST_SEEN = 63;
/** An input's weight depends on how often its context has been seen: once, twice, up to 4, up to 12, or more. */
const TRUST = Uint8Array.from({ length: MOST_SEEN + 1 }, (_, seen) => [1, 2, 4, 12].filter((n) => seen > n).length);
const TRUST_LEVELS = 5;
export const MOST_INPUTS = 12;

/** By log-odds plus `MOST_ODDS`. */
const CHANCE = new Uint16Array(2 * MOST_ODDS + 1);
for (let odds = 0, against = 2 ** 30; odds <= MOST_ODDS; odds++, against = Math.floor((against * 255) / 256)) {
  const chance = Math.min(65535, Math.floor(2 ** 46 / (2 ** 30 + against)));
  CHANCE[MOST_ODDS + odds] = chance;
  CHANCE[MOST_ODDS - odds] = 65536 - chance;
}

/** By the first 12 bits of a chance. */
const ODDS = new Int16Array(4096);
for (let step = 0, odds = -MOST_ODDS; step < ODDS.length; step++) {
  while (CHANCE[MOST_ODDS + odds] < 16 * step + 8) odds++;
  ODDS[step] = odds;
}

/** Of any two numbers; only their low 32 bits count. */
export function hash(a: number, b: number): number {
  const mixed = Math.imul(Math.imul(a, 0x2c1b3c6d) ^ (a >>> 15) ^ Math.imul(b, 0x297a2d39), 0x9e3779b1) + 0x7f4a7c15;
  return mixed ^ (mixed >>> 16);
}

/** For one kind of decision. In 65,536ths. */
export const newWeights = (inputs: number): Int32Array =>
  new Int32Array(MOST_INPUTS * TRUST_LEVELS).fill(Math.floor(110_000 / (inputs + 1)));

export class Predictor {
  /** The caller puts a hash of each context here. */
  readonly contexts = new Int32Array(MOST_INPUTS);
  private readonly places = new Int32Array(MOST_INPUTS);
  private readonly odds = new Int32Array(MOST_INPUTS);
  private readonly weightPlaces = new Int32Array(MOST_INPUTS);

  constructor(
    private readonly bits: BitCoder,
    /** Each has 10 bits of its context's hash, the chance of a 1 in 16 bits, and in 6 how often it was seen. */
    readonly slots = new Int32Array(1 << SLOT_BITS),
  ) {}

  /** `decision` tells apart the bits that are coded in the same `count` contexts, in the first `told` of them. */
  code(bit: number, weights: Int32Array, count: number, decision: number, told = count): number {
    const { slots, places, odds, weightPlaces } = this;
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const key = hash(this.contexts[i], i < told ? decision : 0);
      const place = key & (slots.length - 1);
      if (slots[place] >>> 22 !== key >>> 22 || slots[place] === 0) slots[place] = (key & 0xffc00000) | (32768 << 6);
      const seen = slots[place] & MOST_SEEN;
      places[i] = place;
      odds[i] = seen === 0 ? 0 : ODDS[(slots[place] >>> 10) & 4095];
      weightPlaces[i] = i * TRUST_LEVELS + TRUST[seen];
      sum += odds[i] * weights[weightPlaces[i]];
    }
    const chance = CHANCE[MOST_ODDS + Math.max(-MOST_ODDS, Math.min(MOST_ODDS, Math.floor(sum / 65536)))];
    const coded = this.bits.code(bit, chance);
    const error = coded * 65536 - chance;
    for (let i = 0; i < count; i++) {
      weights[weightPlaces[i]] += (odds[i] * error + 8192) >> 14;
      const slot = slots[places[i]];
      const seen = slot & MOST_SEEN;
      const own = (slot >>> 6) & 65535;
      const moved = own + (((2 * (coded * 65535 - own)) / (2 * seen + 3)) | 0);
      slots[places[i]] = (slot & 0xffc00000) | (moved << 6) | Math.min(MOST_SEEN, seen + 1);
    }
    return coded;
  }
}
