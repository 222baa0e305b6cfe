import { stableOrder } from '../search';
import type { MergedReading, Renumbering } from './dictionary';
import {
  ARGS,
  COLLECTIVE,
  KIND_BITS,
  KIND_MASK,
  type LaneRun,
  MESSAGE,
  NUMBERS_OF_KIND,
  READ,
  SPAN,
  WORDS_OF_KIND,
} from './laneLog';

/** A run whose part's numbering is known. */
export interface NumberedRun extends LaneRun {
  renumbering: Renumbering;
  /** In a trace of slices: what is still to be added to the times of its records. */
  lateNs?: number;
}

/** Takes the records of `run` from word `firstWord` (and number `firstNumber`) up to word `endWord`. */
export type RecordVisitor = (run: NumberedRun, firstWord: number, endWord: number, firstNumber: number) => void;

/** Passes all of a lane's records to a visitor. It can be called again and again. */
export type Replay = (visit: RecordVisitor) => void;

export const asRead =
  (runs: NumberedRun[]): Replay =>
  (visit) => {
    for (const run of runs) visit(run, 0, run.words.length, 0);
  };

function isOrdered(runs: LaneRun[]): boolean {
  let tailNs = Number.NEGATIVE_INFINITY;
  for (const run of runs) {
    if (!run.ordered || run.headNs < tailNs) return false;
    tailNs = Math.max(tailNs, run.tailNs);
  }
  return true;
}

/** Of whole spans that start together, puts the longer first, so that it is the one around the others. */
function longestFirst(order: Int32Array, timeNs: Float64Array, lengthNs: (record: number) => number): void {
  for (let first = 0, end = 0; first < order.length; first = end) {
    do end++;
    while (end < order.length && timeNs[order[end]] === timeNs[order[first]]);
    let spanCount = 0;
    for (let at = first; at < end && end - first > 1; at++) if (lengthNs(order[at]) > 0) spanCount++;
    if (spanCount < 2) continue;
    const spans = order.slice(first, end).filter((record) => lengthNs(record) > 0);
    spans.sort((a, b) => lengthNs(b) - lengthNs(a) || a - b);
    for (let at = first, next = 0; at < end; at++) if (lengthNs(order[at]) > 0) order[at] = spans[next++];
  }
}

/**
 * By time, and records of one instant as they came, since a call may end and the next begin at once. For the same
 * reason a lane that is written backwards throughout is read backwards.
 */
export function byTime(runs: NumberedRun[], readings: MergedReading[]): Replay {
  if (isOrdered(runs)) return asRead(runs);
  const most = runs.reduce((sum, { words }) => sum + words.length, 0);
  const [runOf, wordOf, endWordOf, numberOf] = Array.from({ length: 4 }, () => new Int32Array(most));
  const timeNs = new Float64Array(most);
  let count = 0;
  let backwards = true;
  let previousNs = Number.POSITIVE_INFINITY;
  runs.forEach(({ words, numbers, renumbering }, run) => {
    for (let word = 0, number = 0; word < words.length; ) {
      const kind = words[word] & KIND_MASK;
      if (kind === ARGS) {
        word += WORDS_OF_KIND[ARGS];
        endWordOf[count - 1] = word;
        continue;
      }
      // A collective refers to the call entered just before it, so the two move as one.
      if (kind !== COLLECTIVE || word === 0 || numbers[number] !== timeNs[count - 1]) {
        runOf[count] = run;
        wordOf[count] = word;
        numberOf[count] = number;
        timeNs[count++] = numbers[number];
      }
      if (kind !== MESSAGE) {
        backwards &&= numbers[number] <= previousNs;
        previousNs = numbers[number];
      }
      if (kind === READ) number += readings[renumbering.readings[words[word] >> KIND_BITS]].width;
      number += NUMBERS_OF_KIND[kind];
      word += WORDS_OF_KIND[kind];
      endWordOf[count - 1] = word;
    }
  });
  const order = backwards ? new Int32Array(count).map((_, i) => count - 1 - i) : stableOrder(timeNs.subarray(0, count));
  longestFirst(order, timeNs, (record) => {
    const { words, numbers } = runs[runOf[record]];
    return (words[wordOf[record]] & KIND_MASK) === SPAN ? numbers[numberOf[record] + 1] - timeNs[record] : 0;
  });
  return (visit) => {
    for (const record of order) visit(runs[runOf[record]], wordOf[record], endWordOf[record], numberOf[record]);
  };
}
