import type { Dictionary } from '../dictionary';
import {
  ENTER,
  KIND_BITS,
  KIND_MASK,
  LaneLog,
  LEAVE,
  MESSAGE,
  NUMBERS_OF_KIND,
  READ,
  SITE,
  SPAN,
  WORDS_OF_KIND,
} from '../laneLog';
import type { NumberedRun } from '../recordOrder';
import { follow } from './follower';

/** Where a record starts and ends in its run. */
type Visitor = (ns: number, word: number, number: number, endWord: number, endNumber: number) => void;

const BYTES_PER_RECORD = 600;

const piece = (run: NumberedRun, word: number, number: number, endWord?: number, endNumber?: number): NumberedRun => ({
  ...run,
  words: run.words.subarray(word, endWord),
  numbers: run.numbers.subarray(number, endNumber),
});

/**
 * The records that come later in the input than their times say, as Extrae's merger leaves a few. One pass notes them,
 * and those that follow put them where sorting would.
 */
export class LateRecords {
  /** By lane. */
  private readonly late = new Map<number, NumberedRun[]>();
  private readonly clocksNs: Float64Array;
  private readonly movesOn: Uint8Array;
  bytes = 0;

  constructor(
    laneCount: number,
    private readonly dictionary: Dictionary,
  ) {
    this.clocksNs = new Float64Array(laneCount).fill(Number.NEGATIVE_INFINITY);
    this.movesOn = new Uint8Array(laneCount);
  }

  /** Returns the rest of the run, in pieces. */
  note(run: NumberedRun): NumberedRun[] {
    const { clocksNs, movesOn } = this;
    const { lane, ordered, headNs, tailNs } = run;
    if (Number.isNaN(headNs)) return [run];
    if (clocksNs[lane] === Number.NEGATIVE_INFINITY) clocksNs[lane] = headNs;
    const moveTo = (ns: number) => {
      if (ns > clocksNs[lane]) movesOn[lane] = 1;
      clocksNs[lane] = ns;
    };
    if (ordered && headNs >= clocksNs[lane]) {
      moveTo(tailNs);
      return [run];
    }
    const late = this.late.get(lane) ?? [];
    this.late.set(lane, late);
    const rest: NumberedRun[] = [];
    let [fromWord, fromNumber] = [0, 0];
    this.eachRecord(run, (ns, word, number, endWord, endNumber) => {
      if (ns >= clocksNs[lane]) return moveTo(ns);
      const { words, numbers } = piece(run, word, number, endWord, endNumber);
      late.push({ ...run, words: words.slice(), numbers: numbers.slice() });
      this.bytes += BYTES_PER_RECORD;
      if (word > fromWord) rest.push(piece(run, fromWord, fromNumber, word, number));
      [fromWord, fromNumber] = [endWord, endNumber];
    });
    return [...rest, piece(run, fromWord, fromNumber)];
  }

  /** A lane's late records that make up its spans. */
  spansOf(lane: number): LaneLog {
    const log = new LaneLog();
    for (const record of this.late.get(lane) ?? []) {
      if ([ENTER, LEAVE, SPAN, SITE].includes(record.words[0] & KIND_MASK))
        follow(record, this.dictionary, { ns: Number.NEGATIVE_INFINITY, stepsBack: 0 }, log);
    }
    return log;
  }

  /** A lane that is written backwards throughout, which is not read as sorting would have it. */
  backwardLane(): number | undefined {
    return [...this.late.keys()].find((lane) => this.movesOn[lane] === 0);
  }

  /** For one more pass. Given its runs in order, it gives each as pieces, without its late records and with those that are due. */
  sorter(): (run: NumberedRun) => NumberedRun[] {
    const lanes = new Map(
      Array.from(this.late, ([lane, late]) => [
        lane,
        { due: late.toSorted((a, b) => a.numbers[0] - b.numbers[0]), next: 0, clockNs: Number.NEGATIVE_INFINITY },
      ]),
    );
    return (run) => {
      const own = lanes.get(run.lane);
      if (!own) return [run];
      const pieces: NumberedRun[] = [];
      let [fromWord, fromNumber] = [0, 0];
      this.eachRecord(run, (ns, word, number, endWord, endNumber) => {
        const isLate = ns < own.clockNs;
        if (!isLate) own.clockNs = ns;
        if (!isLate && !(own.next < own.due.length && own.due[own.next].numbers[0] < ns)) return;
        if (word > fromWord) pieces.push(piece(run, fromWord, fromNumber, word, number));
        [fromWord, fromNumber] = isLate ? [endWord, endNumber] : [word, number];
        while (!isLate && own.due[own.next]?.numbers[0] < ns) pieces.push(own.due[own.next++]);
      });
      return [...pieces, piece(run, fromWord, fromNumber)];
    };
  }

  /** Matched messages are sorted apart, and are passed over. */
  private eachRecord({ words, numbers, renumbering }: NumberedRun, visit: Visitor): void {
    const readings = this.dictionary.readings.items;
    for (let word = 0, number = 0; word < words.length; ) {
      const kind = words[word] & KIND_MASK;
      const width = kind === READ ? readings[renumbering.readings[words[word] >> KIND_BITS]].width : 0;
      const endWord = word + WORDS_OF_KIND[kind];
      const endNumber = number + NUMBERS_OF_KIND[kind] + width;
      if (kind !== MESSAGE) visit(numbers[number], word, number, endWord, endNumber);
      word = endWord;
      number = endNumber;
    }
  }
}
