/** Streaming hears each lane's records once, as they come, and keeps only what it needs of them. */
import { NONE } from '../../trace';
import type { Dictionary } from '../dictionary';
import * as log from '../laneLog';
import type { NumberedRun } from '../recordOrder';

/** Takes one lane's records in time order, with the numbers of the whole trace's dictionary. */
export type Follower = Pick<
  log.LaneLog,
  | 'enter'
  | 'leave'
  | 'span'
  | 'site'
  | 'read'
  | 'send'
  | 'post'
  | 'receive'
  | 'cancel'
  | 'message'
  | 'transfer'
  | 'completeTransfer'
  | 'collective'
  | 'describeCollective'
>;

export interface LaneClock {
  ns: number;
  /** Records that were stamped earlier than the one before, and were given its time. */
  stepsBack: number;
}

let values = new Float64Array(256);

export function follow(run: NumberedRun, { readings }: Dictionary, clock: LaneClock, to: Follower): void {
  const { words, numbers, renumbering } = run;
  const { regions } = renumbering;
  const { KIND_BITS, KIND_MASK, NUMBERS_OF_KIND, WORDS_OF_KIND, ENTER, LEAVE, SPAN, MESSAGE } = log;
  let clockNs = clock.ns;
  for (let w = 0, n = 0; w < words.length; ) {
    const kind = words[w] & KIND_MASK;
    const argument = words[w] >> KIND_BITS;
    let ns = numbers[n];
    if (kind !== MESSAGE) {
      if (ns < clockNs) clock.stepsBack++;
      else clockNs = ns;
      ns = clockNs;
    }
    if (kind === ENTER) to.enter(ns, regions[argument]);
    else if (kind === LEAVE) to.leave(ns, regions[argument]);
    else if (kind === SPAN) to.span(ns, Math.max(ns, numbers[n + 1]), regions[argument]);
    else if (kind === MESSAGE)
      to.message(ns, numbers[n + 1], numbers[n + 2], argument, words[w + 1], numbers[n + 3], words[w + 2]);
    else if (kind === log.READ) {
      const reading = renumbering.readings[argument];
      const { width, textFields } = readings.items[reading];
      if (width > values.length) values = new Float64Array(width);
      for (let i = 0; i < width; i++) values[i] = numbers[n + 1 + i];
      for (const field of textFields) if (values[field] !== NONE) values[field] = renumbering.texts[values[field]];
      to.read(ns, reading, values, width);
      n += width;
    } else if (kind === log.SITE) to.site(ns, renumbering.sites[argument]);
    else if (kind === log.SEND) to.send(ns, argument, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2]);
    else if (kind === log.POST) to.post(ns, numbers[n + 1]);
    else if (kind === log.RECEIVE) to.receive(ns, argument, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2]);
    else if (kind === log.COLLECTIVE) to.collective(ns, argument);
    else if (kind === log.DESCRIBE_COLLECTIVE)
      to.describeCollective(ns, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2]);
    else if (kind === log.CANCEL) to.cancel(ns, numbers[n + 1]);
    else if (kind === log.TRANSFER)
      to.transfer(ns, argument, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2], numbers[n + 3]);
    else if (kind === log.COMPLETE_TRANSFER) to.completeTransfer(ns, numbers[n + 1], numbers[n + 2]);
    else throw new RangeError(`a record of kind ${kind} cannot be streamed`);
    n += NUMBERS_OF_KIND[kind];
    w += WORDS_OF_KIND[kind];
  }
  clock.ns = clockNs;
}

export const logBytes = ({ wordCount, numberCount }: log.LaneLog): number => 4 * wordCount + 8 * numberCount;
