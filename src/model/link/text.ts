/** Text, byte by byte, predicted from the text before it and from a primer. Frozen. */
import { grown } from '../columns';
import type { Coder } from './coder';
import { hash, newWeights, Predictor } from './predictor';
import { PRIMER } from './primer';

/** UTF-8 never has this byte. */
const END = 255;
const ORDERS = [1, 2, 3, 4, 6];
const INPUTS = ORDERS.length + 4;
const MATCH_BYTES = 4;
/** A byte takes as long as this many numbers. */
const VALUES_PER_BYTE = 4;

const isLetter = (byte: number): boolean => (byte | 32) >= 97 && (byte | 32) <= 122;

class TextModel {
  private history = new Uint8Array(1 << 14);
  /** It starts with zeros, so that every order has bytes to look back on. */
  private length = 8;
  /** By a hash of the last bytes: where they ended before. */
  private ends = new Int32Array(1 << 16);
  private match = 0;
  private matchLength = 0;
  private word = 0;
  private lastWord = 0;
  /** For no match or one that has failed, a short one and a long one. */
  private weights = [0, 1, 2].map(() => newWeights(INPUTS));

  constructor(private readonly predictor: Predictor) {}

  copyFor({ bits }: Coder): TextModel {
    return Object.assign(new TextModel(this.predictor), this, {
      predictor: new Predictor(bits, this.predictor.slots.slice()),
      history: this.history.slice(),
      ends: this.ends.slice(),
      weights: this.weights.map((own) => own.slice()),
    });
  }

  code(byte: number): number {
    const { contexts } = this.predictor;
    for (const [i, order] of ORDERS.entries()) contexts[i] = this.hashOfLast(order);
    contexts[ORDERS.length] = 0;
    contexts[ORDERS.length + 1] = hash(-1, this.word);
    contexts[ORDERS.length + 2] = hash(hash(-2, this.lastWord), this.word);
    const expected = this.match > 0 ? this.history[this.match] | 256 : 0;
    let node = 1;
    for (let place = 7; place >= 0; place--) {
      const holds = expected >> (place + 1) === node;
      const said = holds ? 2 * Math.min(this.matchLength, 15) + ((expected >> place) & 1) : -1;
      // What a match is worth does not depend on the byte, so this context is not told the node.
      contexts[INPUTS - 1] = hash(-3, said);
      const weights = this.weights[holds ? 1 + Number(this.matchLength > 8) : 0];
      node = 2 * node + this.predictor.code((byte >> place) & 1, weights, INPUTS, node, INPUTS - 1);
    }
    this.append(node & 255);
    return node & 255;
  }

  private hashOfLast(count: number): number {
    let sum = count;
    for (let back = 1; back <= count; back++) sum = hash(sum, this.history[this.length - back]);
    return sum;
  }

  private append(byte: number): void {
    if (this.length + 1 === this.history.length) this.history = grown(this.history, this.length + 2);
    const goesOn = this.match > 0 && this.history[this.match] === byte;
    this.history[this.length++] = byte;
    const key = this.hashOfLast(MATCH_BYTES) & (this.ends.length - 1);
    this.match = goesOn ? this.match + 1 : this.ends[key];
    this.matchLength = goesOn ? this.matchLength + 1 : 0;
    this.ends[key] = this.length;
    if (!isLetter(byte) && this.word !== 0) this.lastWord = this.word;
    this.word = isLetter(byte) ? hash(this.word, byte | 32) : 0;
  }
}

let primed: TextModel | undefined;

function prime(): TextModel {
  const model = new TextModel(new Predictor({ code: (bit) => bit }));
  for (const byte of new TextEncoder().encode(PRIMER)) model.code(byte === 0x7c || byte === 0x0a ? END : byte);
  return model;
}

/** Keeps the numbers, at the odd places. */
const AROUND_NUMBERS = /(0|[1-9]\d{0,8})/;

/**
 * A string that differs from an earlier one only in its numbers, as "Rank 12" does from "Rank 11", is coded as that
 * pattern and the steps of its numbers. Any other is spelt out.
 */
export class TextCoder {
  private readonly model: TextModel;
  /** The parts of the last string of each pattern. */
  private readonly patterns: string[][] = [];
  private readonly patternNumbers = new Map<string, number>();
  private lastStep = 0;
  /** That of the string last coded, as a context for what follows. */
  pattern = 0;

  constructor(private readonly coder: Coder) {
    primed ??= prime();
    this.model = primed.copyFor(coder);
  }

  string(text: string, place: number, before: number): string {
    const { coder, patterns } = this;
    const parts = text.split(AROUND_NUMBERS);
    const known = this.patternNumbers.get(patternOf(parts)) ?? -1;
    const contexts = [hash(place, before), hash(place, this.pattern), place];
    if (coder.flag('is new text', known < 0, ...contexts)) {
      const spelt = this.spell(text);
      this.pattern = patterns.push(spelt.split(AROUND_NUMBERS)) - 1;
      this.patternNumbers.set(patternOf(patterns[this.pattern]), this.pattern);
      return spelt;
    }
    this.pattern = coder.index('pattern', known, patterns.length, ...contexts);
    const last = patterns[this.pattern];
    for (let i = 1; i < last.length; i += 2) {
      const own = hash(this.pattern, i);
      const step = Number(parts[i]) - Number(last[i]);
      this.lastStep = coder.integer('number in text', step, hash(own, this.lastStep), hash(own, before), own);
      last[i] = String(Number(last[i]) + this.lastStep);
    }
    const joined = last.join('');
    coder.spend(joined.length >> 3);
    return joined;
  }

  private spell(text: string): string {
    const given = new TextEncoder().encode(text);
    const bytes: number[] = [];
    for (;;) {
      this.coder.spend(VALUES_PER_BYTE);
      const byte = this.model.code(given[bytes.length] ?? END);
      if (byte === END) return new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.from(bytes));
      bytes.push(byte);
    }
  }
}

const patternOf = (parts: string[]): string => JSON.stringify(parts.filter((_, i) => i % 2 === 0));
