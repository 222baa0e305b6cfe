import type { Sink } from '../../model/sink';
import type { Counter } from '../../model/trace';
import { COLON, COMMA, endOfString, QUOTE, skipSpace } from './json';
import type { RecordScanner } from './record';
import type { Vocabulary } from './vocabulary';

const MOST_NUMBER_BYTES = 40;
const MOST_EXACT_DIGITS = 15;
const [MINUS, DOT, ZERO] = [0x2d, 0x2e, 0x30];

/** Bazel writes its numbers as strings. */
function numberAt(bytes: Uint8Array, from: number, to: number): number {
  if (bytes[from] === QUOTE) return numberAt(bytes, from + 1, to - 1);
  if (to <= from || to - from > MOST_NUMBER_BYTES) return Number.NaN;
  let at = bytes[from] === MINUS ? from + 1 : from;
  let digits = 0;
  let scale = 0;
  for (; at < to; at++) {
    if (bytes[at] === DOT && scale === 0) scale = 1;
    else if ((bytes[at] - ZERO) >>> 0 > 9) break;
    else {
      digits = 10 * digits + bytes[at] - ZERO;
      scale *= 10;
    }
  }
  if (at < to || to - from > MOST_EXACT_DIGITS) return Number(String.fromCharCode(...bytes.subarray(from, to)));
  return (bytes[from] === MINUS ? -digits : digits) / (scale || 1);
}

/** Each number in the arguments of a `C` record is a sample of a counter of the record's process. */
export class CounterReader {
  /** By the numbers of the name, the id and the key. */
  private readonly readings: Map<number, Map<number, number>>[] = [];
  private readonly value = new Float64Array(1);

  constructor(
    private readonly record: RecordScanner,
    private readonly words: Vocabulary,
    private readonly sink: Sink,
    /** Those of a file that Strobe wrote, which belong to threads. */
    private readonly exported?: Counter[],
  ) {}

  read(ns: number): void {
    const { record, words, value } = this;
    const lane = (this.exported ? words.thread() : words.process()).sink;
    const { bytes } = record;
    lane.touch(ns);
    for (let at = record.argsFrom; at < record.argsTo && (at === record.argsFrom || bytes[at] === COMMA); ) {
      const key = skipSpace(bytes, at + 1);
      if (bytes[key] !== QUOTE) return;
      const keyEnd = endOfString(bytes, key + 1);
      const colon = skipSpace(bytes, keyEnd + 1);
      const from = skipSpace(bytes, colon + 1);
      const to = record.values.skip(from);
      if (bytes[colon] !== COLON || to < 0) return;
      value[0] = numberAt(bytes, from, to);
      if (Number.isFinite(value[0])) lane.read(ns, this.readingOf(words.numberOf(key + 1, keyEnd)), value, 1);
      at = skipSpace(bytes, to);
    }
  }

  private readingOf(key: number): number {
    const { record, words } = this;
    const name = words.numberOf(record.nameFrom, record.nameTo);
    const id = words.numberOf(record.idFrom, record.idTo);
    this.readings[name] ??= new Map();
    const ofId = this.readings[name].get(id) ?? new Map<number, number>();
    let reading = ofId.get(key);
    if (reading === undefined) {
      const [nameText, idText, keyText] = [name, id, key].map((number) => words.texts[number].text);
      const own = keyText === 'value' || keyText === nameText ? '' : keyText;
      const label = [idText ? `${nameText} [${idText}]` : nameText, own].filter(Boolean).join(': ');
      const known = this.exported?.find((counter) => counter.name === nameText);
      reading = this.sink.defineReading({ counters: [known ?? { name: label || keyText, mode: 'level' }] });
      this.readings[name].set(id, ofId.set(key, reading));
    }
    return reading;
  }
}
