/** One lane's slices as columns, taken from its logs. One list serves lane after lane, to keep its memory. */
import { stableOrder } from '../../search';
import { UNFINISHED } from '../../sliceSink';
import { NONE } from '../../trace';
import type { BuildRules } from '../laneBuilder';
import { ARGS, ENTER, KIND_BITS, KIND_MASK, LEAVE, NUMBERS_OF_KIND, READ, SPAN, WORDS_OF_KIND } from '../laneLog';
import type { NumberedRun } from '../recordOrder';
import { RowChooser } from './rowChooser';

/** In `endNs`, until `pair` has run. */
const BEGINS = Number.POSITIVE_INFINITY;
const ENDS = Number.MAX_VALUE;

export class SliceList {
  count = 0;
  startNs = new Float64Array(0);
  endNs = new Float64Array(0);
  region = new Int32Array(0);
  /** Before nesting: how many slices were open when it began. Then its depth, and then its span. */
  place = new Int32Array(0);
  /** For a record that ends a slice: that slice, or `NONE`. For any other: itself. */
  owner = new Int32Array(0);
  /** The bytes of its arguments, which are read from the logs again once their places are known. */
  argumentBytes = new Int32Array(0);
  /** By track, for those that the lane has slices on. */
  choosers: RowChooser[] = [];
  hasArguments = false;
  neverEntered = 0;
  neverLeft = 0;
  private halves = 0;
  /** By track. */
  private readonly isUsed: Uint8Array;

  constructor(private readonly rules: BuildRules) {
    this.isUsed = new Uint8Array(rules.tracks.length);
  }

  /** Returns the records that are not slices, such as counters. */
  gather(runs: NumberedRun[]): NumberedRun[] {
    const most = runs.reduce((sum, { numbers, words }) => sum + Math.min(numbers.length, words.length), 0);
    if (most > this.region.length) {
      const length = Math.ceil(1.125 * most);
      [this.startNs, this.endNs] = [new Float64Array(length), new Float64Array(length)];
      [this.region, this.place, this.owner, this.argumentBytes] = Array.from(
        { length: 4 },
        () => new Int32Array(length),
      );
    }
    [this.count, this.halves, this.neverEntered, this.neverLeft, this.hasArguments] = [0, 0, 0, 0, false];
    const others = runs.flatMap((run) => (this.take(run) ? [this.othersOf(run)] : []));
    if (this.halves > 0) this.pair();
    this.choosers = [];
    for (let track = this.isUsed.indexOf(1); track >= 0; track = this.isUsed.indexOf(1, track + 1)) {
      this.choosers[track] = new RowChooser(this.rules.tracks[track].kind === 'stack');
      this.isUsed[track] = 0;
    }
    return others;
  }

  /** By start, the longer first, and else as they came. Records that end a slice are left out. */
  order(): Int32Array {
    const { startNs, endNs, owner } = this;
    let order = stableOrder(startNs.subarray(0, this.count));
    if (this.halves > 0) {
      let kept = 0;
      for (let at = 0; at < order.length; at++) if (owner[order[at]] === order[at]) order[kept++] = order[at];
      order = order.subarray(0, kept);
    }
    const longerFirst = (a: number, b: number) => endNs[b] - endNs[a] || a - b;
    for (let first = 0, end = 1; first < order.length; first = end++) {
      let isSorted = true;
      for (; end < order.length && startNs[order[end]] === startNs[order[first]]; end++) {
        if (endNs[order[end]] > endNs[order[end - 1]]) isSorted = false;
      }
      if (isSorted) continue;
      if (end - first > 2) order.subarray(first, end).sort(longerFirst);
      else [order[first], order[first + 1]] = [order[first + 1], order[first]];
    }
    return order;
  }

  /** Returns whether the run has other records too. */
  private take({ words, numbers, renumbering, lateNs = 0 }: NumberedRun): boolean {
    const { startNs, endNs, region, place, owner, argumentBytes, rules, isUsed } = this;
    const { track } = rules.regions;
    const shiftNs = rules.shiftNs - lateNs;
    const { regions } = renumbering;
    let hasOthers = false;
    for (let w = 0, n = 0; w < words.length; ) {
      const kind = words[w] & KIND_MASK;
      const argument = words[w] >> KIND_BITS;
      if (kind === ARGS) {
        argumentBytes[this.count - 1] += argument - 1;
        this.hasArguments = true;
      } else if (kind === SPAN || kind === ENTER || kind === LEAVE) {
        const count = this.count++;
        isUsed[track[regions[argument]]] = 1;
        startNs[count] = numbers[n] - shiftNs;
        region[count] = regions[argument];
        owner[count] = count;
        place[count] = 0;
        argumentBytes[count] = 0;
        if (kind !== SPAN) {
          endNs[count] = kind === ENTER ? BEGINS : ENDS;
          this.halves++;
        } else if (numbers[n + 1] === UNFINISHED) this.leaveOpen(count);
        else endNs[count] = numbers[n + 1] - shiftNs;
      } else {
        hasOthers = true;
        if (kind === READ) n += rules.readings[renumbering.readings[argument]].width;
      }
      n += NUMBERS_OF_KIND[kind];
      w += WORDS_OF_KIND[kind];
    }
    return hasOthers;
  }

  private othersOf(run: NumberedRun): NumberedRun {
    const { words, numbers, renumbering, lateNs = 0 } = run;
    const [ownWords, ownNumbers] = [new Int32Array(words.length), new Float64Array(numbers.length)];
    let [wordCount, numberCount] = [0, 0];
    for (let w = 0, n = 0; w < words.length; ) {
      const kind = words[w] & KIND_MASK;
      const width = kind === READ ? this.rules.readings[renumbering.readings[words[w] >> KIND_BITS]].width : 0;
      const wordEnd = w + WORDS_OF_KIND[kind];
      const numberEnd = n + NUMBERS_OF_KIND[kind] + width;
      if (kind !== ARGS && kind !== SPAN && kind !== ENTER && kind !== LEAVE) {
        ownNumbers[numberCount++] = numbers[n++] + lateNs;
        while (n < numberEnd) ownNumbers[numberCount++] = numbers[n++];
        while (w < wordEnd) ownWords[wordCount++] = words[w++];
      }
      w = wordEnd;
      n = numberEnd;
    }
    return { ...run, words: ownWords.slice(0, wordCount), numbers: ownNumbers.slice(0, numberCount), ordered: false };
  }

  /** Gives each slice that was begun its end. Records of one instant count as they came. */
  private pair(): void {
    const { startNs, endNs, region, owner, place, argumentBytes } = this;
    const stacks: number[][] = this.rules.tracks.map(() => []);
    const trackOf = this.rules.regions.track;
    const order = stableOrder(startNs.subarray(0, this.count));
    for (let at = 0; at < order.length; at++) {
      const record = order[at];
      const stack = stacks[trackOf[region[record]]];
      if (endNs[record] === BEGINS) place[record] = stack.push(record) - 1;
      else if (endNs[record] === ENDS) {
        const begin = stack.pop() ?? NONE;
        owner[record] = begin;
        if (begin === NONE) this.neverEntered++;
        else {
          endNs[begin] = startNs[record];
          argumentBytes[begin] += argumentBytes[record];
        }
      }
    }
    for (const stack of stacks) for (const record of stack) this.leaveOpen(record);
  }

  private leaveOpen(record: number): void {
    this.endNs[record] = this.rules.durationNs;
    this.neverLeft++;
  }
}
