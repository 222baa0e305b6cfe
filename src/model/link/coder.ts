/**
 * Numbers, in both directions at once: each call writes the value that it is given or reads one, and returns it. The
 * writer and the reader thus run the same code and cannot disagree. A reader's arguments are placeholders. Frozen.
 */
import { hash, newWeights, Predictor } from './predictor';
import { type BitCoder, Overflow } from './rangeCoder';

/** What a link may unpack to, which bounds the reader's time and memory. */
export const MOST_VALUES = 2_000_000;

const MOST_GUESSES = 3;
/** Lower bits are noise, unless they are always the same. */
const MODELLED_BITS = 4;
const LONGEST_BITS = 53;
const POWERS = [1];
while (POWERS.length <= LONGEST_BITS) POWERS.push(2 * POWERS[POWERS.length - 1]);

export const bitLength = (whole: number): number =>
  whole < POWERS[32] ? 32 - Math.clz32(whole) : 64 - Math.clz32(whole / POWERS[32]);

/** A context from a number's size: two steps to each power of two. */
export function magnitude(value: number): number {
  const size = Math.min(Math.floor(Math.abs(value)), 0x7fffffff) | 0;
  const length = bitLength(size);
  return length < 2 ? size : 2 * length + ((size >> (length - 2)) & 1);
}

export function expect(condition: boolean, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

/** What has been learnt about one column. */
interface Field {
  number: number;
  /** Whether the last values were guessed, one to a bit. */
  hits: number;
  guess: Int32Array;
  form: Int32Array;
  length: Int32Array;
  digits: Int32Array;
  low: Int32Array;
}

export class Coder {
  private readonly predictor: Predictor;
  private readonly fields = new Map<string, Field>();
  /** By context: the value that it had last. */
  private readonly latest = new Map<number, number>();
  private readonly float = new DataView(new ArrayBuffer(8));
  private spent = 0;

  constructor(readonly bits: BitCoder) {
    this.predictor = new Predictor(bits);
  }

  /** Before anything is allocated or done that many times. */
  spend(values: number): void {
    this.spent += values;
    if (this.spent > MOST_VALUES) throw new Overflow(`it unpacks to over ${MOST_VALUES.toLocaleString('en')} values`);
  }

  flag(name: string, value: boolean, ...contexts: number[]): boolean {
    const field = this.field(name, contexts);
    const count = this.enter(this.keys(field, contexts));
    return this.predictor.code(Number(value), field.form, count, 0) === 1;
  }

  /** Any float64. It is first guessed to be the last value of each context in turn, so the surest goes first. */
  number(name: string, value: number, ...contexts: number[]): number {
    const field = this.field(name, contexts);
    const keys = this.keys(field, contexts);
    const guesses = keys.map((key) => this.latest.get(key));
    let coded = this.guess(field, value, keys, guesses);
    field.hits = ((field.hits << 1) | Number(coded !== undefined)) & 7;
    coded ??= this.spell(field, value, this.enter(keys));
    for (const key of keys) this.latest.set(key, coded);
    return coded;
  }

  integer(name: string, value: number, ...contexts: number[]): number {
    const coded = this.number(name, value, ...contexts);
    expect(Number.isSafeInteger(coded), 'a number is not whole');
    return coded;
  }

  /** From 0 up to `end`. */
  index(name: string, value: number, end: number, ...contexts: number[]): number {
    const coded = this.integer(name, value, ...contexts);
    expect(coded >= 0 && coded < end, 'it refers to something that it lacks');
    return coded;
  }

  /** Of things that are about to be allocated. */
  count(name: string, value: number, ...contexts: number[]): number {
    const coded = this.index(name, value, Number.POSITIVE_INFINITY, ...contexts);
    this.spend(coded);
    return coded;
  }

  /** Any float64 of a series: as the step from `previous` if that is shorter. */
  next(name: string, value: number, previous: number, ...contexts: number[]): number {
    const step = value - previous;
    const isNear =
      Number.isSafeInteger(value) && Number.isSafeInteger(previous) && Math.abs(4 * step) < Math.abs(value);
    return this.flag(`${name} is near`, isNear, ...contexts)
      ? previous + this.integer(`${name} step`, step, ...contexts)
      : this.number(name, value, ...contexts);
  }

  private field(name: string, { length }: number[]): Field {
    this.spend(1);
    let field = this.fields.get(name);
    if (!field) {
      const [guess, form, ownLength, digits] = [3, 1, 1, 1].map((more) => newWeights(length + more));
      field = { number: this.fields.size, hits: 0, guess, form, length: ownLength, digits, low: newWeights(2) };
      this.fields.set(name, field);
    }
    return field;
  }

  /** The last is the field's alone. They have 30 bits, which engines keep unboxed. */
  private keys({ number }: Field, contexts: number[]): number[] {
    const keys = contexts.map((context, i) => hash(16 * number + i + 1, context) >> 2);
    keys.push(hash(16 * number, 0) >> 2);
    return keys;
  }

  private enter(keys: number[]): number {
    for (let i = 0; i < keys.length; i++) this.predictor.contexts[i] = keys[i];
    return keys.length;
  }

  private guess(field: Field, value: number, keys: number[], guesses: (number | undefined)[]): number | undefined {
    const { contexts } = this.predictor;
    let [known, tried] = [0, 0];
    for (let i = 0; i < keys.length; i++) if (guesses[i] !== undefined) known |= 1 << i;
    for (let first = 0, turn = 0; first < keys.length && turn < MOST_GUESSES; first++) {
      const guess = guesses[first];
      if (guess === undefined || tried & (1 << first)) continue;
      let agreeing = 0;
      for (let i = 0; i < keys.length; i++) {
        if (Object.is(guesses[i], guess)) agreeing |= 1 << i;
        contexts[i] = hash(keys[i], guess);
      }
      contexts[keys.length] = hash(hash(field.number, known), agreeing);
      contexts[keys.length + 1] = hash(hash(~field.number, field.hits), Number(agreeing === known));
      if (this.predictor.code(Number(Object.is(value, guess)), field.guess, keys.length + 2, -1 - turn)) return guess;
      tried |= agreeing;
      turn++;
    }
    return undefined;
  }

  /** A whole number, a short decimal such as 0.125 or 4e9, or else the bits of the float. */
  private spell(field: Field, value: number, count: number): number {
    const ask = (answer: boolean, question: number) => this.predictor.code(Number(answer), field.form, count, question);
    const size = Math.abs(value);
    const sign = ask(value < 0 || Object.is(value, -0), 1) ? -1 : 1;
    if (ask(Number.isSafeInteger(size), 2)) return sign * this.whole(field, size, count, 3);
    const [mantissa, power = '0'] = size.toExponential().split('e');
    const digits = mantissa.replace('.', '');
    if (ask(Number.isFinite(size) && digits.length <= 15, 4)) {
      const exponent = Number(power) - digits.length + 1;
      const codedDigits = this.whole(field, Number(digits), count, 5);
      const exponentSign = ask(exponent < 0, 6) ? '-' : '';
      return sign * Number(`${codedDigits}e${exponentSign}${this.whole(field, Math.abs(exponent), count, 7)}`);
    }
    if (ask(Number.isNaN(size), 8)) return Number.NaN;
    this.float.setFloat64(0, size);
    for (const at of [0, 4]) this.float.setUint32(at, this.whole(field, this.float.getUint32(at), count, 9 + at));
    return sign * this.float.getFloat64(0);
  }

  /** Its length in bits, and then its bits from the second highest down. */
  private whole(field: Field, value: number, count: number, part: number): number {
    const { predictor } = this;
    const [given, firstContext] = [bitLength(value), predictor.contexts[0]];
    let node = 1;
    for (let place = 5; place >= 0; place--) {
      node = 2 * node + predictor.code((given >> place) & 1, field.length, count, 256 * part + node);
    }
    const length = node - 64;
    expect(length <= LONGEST_BITS, 'a number is too long');
    let coded = Math.min(1, length);
    for (let place = length - 2; place >= 0; place--) {
      const bit = Math.floor(value / POWERS[place]) & 1;
      if (length - place <= MODELLED_BITS + 1 || length <= 8) {
        coded = 2 * coded + predictor.code(bit, field.digits, count, hash(256 * part + length, coded));
      } else {
        predictor.contexts[0] = hash(field.number, part);
        coded = 2 * coded + predictor.code(bit, field.low, 1, place);
      }
    }
    predictor.contexts[0] = firstContext;
    return coded;
  }
}
