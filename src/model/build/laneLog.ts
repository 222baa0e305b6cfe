/**
 * A lane's records as read, before nesting and sorting: the form in which they pass from the worker that read a part
 * to the one that builds the lane. Each record is some `words`, the first holding its kind and one argument, and some
 * `numbers`, the first being its time.
 */
import { grown } from '../columns';
import type { LaneSink } from '../sink';
import { copyBytes } from '../spanArguments';
import { NONE, P2P } from '../trace';
import type { PackedWords } from './packedWords';

export const ENTER = 0;
export const LEAVE = 1;
export const SPAN = 2;
export const SITE = 3;
export const READ = 4;
export const SEND = 5;
export const POST = 6;
export const RECEIVE = 7;
export const CANCEL = 8;
export const MESSAGE = 9;
export const COLLECTIVE = 10;
export const DESCRIBE_COLLECTIVE = 11;
export const LEAVE_ALL = 12;
export const ADJUST = 13;
export const START_LINK = 14;
export const END_LINK = 15;
export const TRANSFER = 16;
export const COMPLETE_TRANSFER = 17;
/** It has no time: it belongs to the record before. Its argument is its length, and its second word its place in `text`. */
export const ARGS = 18;

export const KIND_BITS = 5;
export const KIND_MASK = 31;
const MOST_WORDS = 3;
/** What a record's argument can count. */
const MOST_ARGS_BYTES = 2 ** (31 - KIND_BITS);

/** Words and numbers in a record, by kind. A `READ` has one more number for each of its values. */
export const WORDS_OF_KIND = Uint8Array.of(1, 1, 1, 1, 1, 3, 1, 3, 1, 3, 1, 3, 1, 1, 3, 3, 3, 1, 2);
export const NUMBERS_OF_KIND = Uint8Array.of(1, 1, 2, 1, 1, 3, 2, 3, 2, 4, 1, 3, 1, 2, 3, 3, 4, 3, 0);

/** One lane's records from one part. */
export interface LaneRun {
  lane: number;
  words: Int32Array;
  /** In place of `words`, which is then empty. */
  packed?: PackedWords;
  numbers: Float64Array;
  text?: Uint8Array;
  /** Whether times never step back. Matched messages are not counted: they are sorted apart. */
  ordered: boolean;
  /** The times of the first and last record that counts for `ordered`. */
  headNs: number;
  tailNs: number;
  /** Over every time in the records. */
  minNs: number;
  maxNs: number;
}

export class LaneLog implements LaneSink {
  words = new Int32Array(16);
  numbers = new Float64Array(16);
  text = new Uint8Array(0);
  wordCount = 0;
  textLength = 0;
  numberCount = 0;
  private ordered = true;
  private headNs = Number.NaN;
  private tailNs = Number.POSITIVE_INFINITY;
  private minNs = Number.POSITIVE_INFINITY;
  private maxNs = Number.NEGATIVE_INFINITY;

  /** Empties the log but keeps its memory, which is dearer to get than to fill. */
  reset(): void {
    this.wordCount = 0;
    this.numberCount = 0;
    this.textLength = 0;
    this.ordered = true;
    this.headNs = Number.NaN;
    this.tailNs = Number.POSITIVE_INFINITY;
    this.minNs = Number.POSITIVE_INFINITY;
    this.maxNs = Number.NEGATIVE_INFINITY;
  }

  enter(ns: number, region: number): void {
    this.begin(ENTER, region, ns, 1);
  }

  leave(ns: number, region: number): void {
    this.begin(LEAVE, region, ns, 1);
  }

  leaveAll(ns: number, region: number): void {
    this.begin(LEAVE_ALL, region, ns, 1);
  }

  span(startNs: number, endNs: number, region: number): void {
    this.begin(SPAN, region, startNs, 2);
    this.numbers[this.numberCount++] = endNs;
    if (endNs > this.maxNs) this.maxNs = endNs;
  }

  args(text: Uint8Array, from: number, to: number): void {
    const { textLength } = this;
    if (to - from >= MOST_ARGS_BYTES) return;
    if (this.wordCount + 2 > this.words.length) this.words = grown(this.words, 0);
    if (textLength + to - from > this.text.length) this.text = grown(this.text, textLength + to - from);
    copyBytes(text, from, to, this.text, textLength);
    this.words[this.wordCount++] = ((to - from) << KIND_BITS) | ARGS;
    this.words[this.wordCount++] = textLength;
    this.textLength += to - from;
  }

  site(ns: number, site: number): void {
    this.begin(SITE, site, ns, 1);
  }

  read(ns: number, reading: number, values: Float64Array, count: number): void {
    if (reading === NONE) {
      this.touch(ns);
      return;
    }
    this.begin(READ, reading, ns, 1 + count);
    const { numbers, numberCount } = this;
    for (let i = 0; i < count; i++) numbers[numberCount + i] = values[i];
    this.numberCount += count;
  }

  adjust(ns: number, reading: number, step: number): void {
    if (reading === NONE) {
      this.touch(ns);
      return;
    }
    this.begin(ADJUST, reading, ns, 2);
    this.numbers[this.numberCount++] = step;
  }

  touch(ns: number): void {
    if (ns < this.minNs) this.minNs = ns;
    if (ns > this.maxNs) this.maxNs = ns;
  }

  send(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void {
    this.begin(SEND, peer, ns, 3);
    this.addPairs(communicator, tag, bytes, request);
  }

  post(ns: number, request: number): void {
    this.begin(POST, 0, ns, 2);
    this.numbers[this.numberCount++] = request;
  }

  receive(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void {
    this.begin(RECEIVE, peer, ns, 3);
    this.addPairs(communicator, tag, bytes, request);
  }

  cancel(ns: number, request: number): void {
    this.begin(CANCEL, 0, ns, 2);
    this.numbers[this.numberCount++] = request;
  }

  message(
    sendNs: number,
    postNs: number,
    receiveNs: number,
    peer: number,
    tag: number,
    bytes: number,
    kind = P2P,
  ): void {
    this.makeRoom(4);
    this.touch(sendNs);
    this.words[this.wordCount++] = (peer << KIND_BITS) | MESSAGE;
    this.words[this.wordCount++] = tag;
    this.words[this.wordCount++] = kind;
    const { numbers, numberCount } = this;
    numbers[numberCount] = sendNs;
    numbers[numberCount + 1] = postNs;
    numbers[numberCount + 2] = receiveNs;
    numbers[numberCount + 3] = bytes;
    this.numberCount += 4;
  }

  startLink(ns: number, keyHigh: number, keyLow: number, tag: number, bytes: number): void {
    this.begin(START_LINK, 0, ns, 3);
    this.addPairs(keyHigh, keyLow, tag, bytes);
  }

  endLink(ns: number, keyHigh: number, keyLow: number): void {
    this.begin(END_LINK, 0, ns, 3);
    this.addPairs(keyHigh, keyLow, 0, 0);
  }

  transfer(
    ns: number,
    target: number,
    communicator: number,
    operation: number,
    bytes: number,
    window: number,
    id: number,
  ): void {
    this.begin(TRANSFER, target, ns, 4);
    this.addPairs(communicator, operation, bytes, window);
    this.numbers[this.numberCount++] = id;
  }

  completeTransfer(ns: number, window: number, id: number): void {
    this.begin(COMPLETE_TRANSFER, 0, ns, 3);
    this.numbers[this.numberCount++] = window;
    this.numbers[this.numberCount++] = id;
  }

  collective(ns: number, operation: number): void {
    this.begin(COLLECTIVE, operation, ns, 1);
  }

  describeCollective(ns: number, communicator: number, root: number, sentBytes: number, receivedBytes: number): void {
    this.begin(DESCRIBE_COLLECTIVE, 0, ns, 3);
    this.addPairs(communicator, root, sentBytes, receivedBytes);
  }

  /** The times that the records so far span. */
  extent(): Pick<LaneRun, 'ordered' | 'headNs' | 'tailNs' | 'minNs' | 'maxNs'> {
    const { ordered, headNs } = this;
    const tailNs = Number.isNaN(headNs) ? Number.NEGATIVE_INFINITY : this.tailNs;
    return { ordered, headNs, tailNs, minNs: this.minNs, maxNs: Math.max(this.maxNs, tailNs) };
  }

  private begin(kind: number, argument: number, ns: number, numbers: number): void {
    this.makeRoom(numbers);
    if (ns < this.tailNs) this.stepBack(ns);
    this.tailNs = ns;
    this.words[this.wordCount++] = (argument << KIND_BITS) | kind;
    this.numbers[this.numberCount++] = ns;
  }

  /** Also at the first record, since `tailNs` starts at infinity. While time goes forward, no extreme is passed over. */
  private stepBack(ns: number): void {
    if (Number.isNaN(this.headNs)) this.headNs = ns;
    else {
      this.ordered = false;
      this.touch(this.tailNs);
    }
    this.touch(ns);
  }

  private addPairs(wordA: number, wordB: number, numberA: number, numberB: number): void {
    this.words[this.wordCount++] = wordA;
    this.words[this.wordCount++] = wordB;
    this.numbers[this.numberCount++] = numberA;
    this.numbers[this.numberCount++] = numberB;
  }

  private makeRoom(numbers: number): void {
    if (this.numberCount + numbers > this.numbers.length)
      this.numbers = grown(this.numbers, this.numberCount + numbers);
    if (this.wordCount + MOST_WORDS > this.words.length) this.words = grown(this.words, 0);
  }
}
