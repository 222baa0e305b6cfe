import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { type Messages, type Trace, WAKEUP } from '../../model/trace';
import { scatter } from './strips';

/** Messages to draw, as columns. */
export interface Arrows {
  count: number;
  /** One message in this many is given. */
  oneIn: number;
  sendLane: Int32Array;
  receiveLane: Int32Array;
  sendNs: Float64Array;
  receiveNs: Float64Array;
  bytes: Float64Array;
  tag: Int32Array;
  kind: Uint8Array;
}

const BLOCK = 32;
/** In place of 0 or 1 for whether a lane is shown. */
const BARRED = 2;

/** By block of a lane's sent messages, the time that their flights span. */
interface Flights {
  fromNs: Float64Array;
  toNs: Float64Array;
  /** The latest `toNs` up to this block, and the earliest `fromNs` from it on: both ascend, so both can be searched. */
  latestNs: Float64Array;
  earliestNs: Float64Array;
}

function summariseFlights({ sendNs, receiveNs }: Messages): Flights {
  const blocks = Math.ceil(sendNs.length / BLOCK);
  const fromNs = new Float64Array(blocks).fill(Number.POSITIVE_INFINITY);
  const toNs = new Float64Array(blocks).fill(Number.NEGATIVE_INFINITY);
  for (let row = 0; row < sendNs.length; row++) {
    if (Number.isNaN(receiveNs[row])) continue;
    const block = (row / BLOCK) | 0;
    fromNs[block] = Math.min(fromNs[block], sendNs[row], receiveNs[row]);
    toNs[block] = Math.max(toNs[block], sendNs[row], receiveNs[row]);
  }
  const [latestNs, earliestNs] = [toNs.slice(), fromNs.slice()];
  for (let block = 1; block < blocks; block++) latestNs[block] = Math.max(latestNs[block], latestNs[block - 1]);
  for (let block = blocks - 2; block >= 0; block--)
    earliestNs[block] = Math.min(earliestNs[block], earliestNs[block + 1]);
  return { fromNs, toNs, latestNs, earliestNs };
}

/** Rows `first` to `end` of a lane's sent messages. */
interface Stretch {
  lane: number;
  first: number;
  end: number;
}

/** Finds the messages that are in flight during a window. */
export class MessageIndex {
  readonly flights: (Flights | undefined)[];

  constructor(private readonly trace: Trace) {
    this.flights = trace.batches.map(({ sent }) => (sent.peer.length > 0 ? summariseFlights(sent) : undefined));
  }

  /** Stretches that hold all of them, and few others. */
  candidates({ startNs, endNs }: TimeRange): Stretch[] {
    const stretches: Stretch[] = [];
    this.flights.forEach((flights, lane) => {
      if (!flights) return;
      const { sendNs } = this.trace.batches[lane].sent;
      const { fromNs, toNs } = flights;
      const sentFrom = firstAtLeast(sendNs, startNs);
      const sentTo = firstAbove(sendNs, endNs, sentFrom);
      const add = (first: number, end: number) => first < end && stretches.push({ lane, first, end });
      for (let block = firstAtLeast(flights.latestNs, startNs); block * BLOCK < sentFrom; block++) {
        if (toNs[block] >= startNs) add(block * BLOCK, Math.min(sentFrom, (block + 1) * BLOCK));
      }
      add(sentFrom, sentTo);
      const endBlock = firstAbove(flights.earliestNs, endNs);
      for (let block = Math.floor(sentTo / BLOCK); block < endBlock; block++) {
        if (fromNs[block] <= endNs) add(Math.max(sentTo, block * BLOCK), Math.min(sendNs.length, (block + 1) * BLOCK));
      }
    });
    return stretches;
  }

  /**
   * About `most` of the messages in flight that have an end on one of `lanes` and none on one of `without`; of a
   * wake-up, that must be the thread woken. Thinning keeps the same ones while the view pans, and zooming in only adds
   * to them.
   */
  arrows(window: TimeRange, lanes: number[], most: number, without: number[] = []): Arrows {
    const shown = new Uint8Array(this.trace.lanes.length);
    for (const lane of lanes) shown[lane] = 1;
    for (const lane of without) shown[lane] = BARRED;
    const stretches = this.candidates(window);
    const candidates = stretches.reduce((sum, { first, end }) => sum + end - first, 0);
    // Start from a thinning that is sure to fit, and relax it while most candidates turn out to be off screen.
    let halvings = Math.max(0, Math.ceil(Math.log2(candidates / most)));
    let picked = this.pick(stretches, window, shown, halvings);
    while (halvings > 0 && picked.length <= most && candidates / 2 ** halvings < 16 * most) {
      picked = this.pick(stretches, window, shown, --halvings);
    }

    // A sample of messages shows their pattern, but one of wake-ups would only mislead.
    const count = halvings > 0 && this.trace.hosts ? 0 : picked.length / 2;
    const [sendLane, receiveLane, tag] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
    const [sendNs, receiveNs, bytes] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
    const kind = new Uint8Array(count);
    for (let i = 0; i < count; i++) {
      const { sent } = this.trace.batches[picked[2 * i]];
      const row = picked[2 * i + 1];
      sendLane[i] = picked[2 * i];
      receiveLane[i] = sent.peer[row];
      sendNs[i] = sent.sendNs[row];
      receiveNs[i] = sent.receiveNs[row];
      bytes[i] = sent.bytes[row];
      tag[i] = sent.tag[row];
      kind[i] = sent.kind[row];
    }
    return { count, oneIn: 2 ** halvings, sendLane, receiveLane, sendNs, receiveNs, bytes, tag, kind };
  }

  /** Lane and row in turn. Of each aligned group of 2^halvings rows, the one that wins every toss on the way down. */
  private pick(stretches: Stretch[], { startNs, endNs }: TimeRange, shown: Uint8Array, halvings: number): number[] {
    const picked: number[] = [];
    for (const { lane, first, end } of stretches) {
      const { sendNs, receiveNs, peer, kind } = this.trace.batches[lane].sent;
      for (let group = first >> halvings; group << halvings < end; group++) {
        let row = group;
        let left = halvings;
        // Of thousands of lanes with few rows each, most lose within a toss or two.
        for (; left > 0 && row << left < end && (row + 1) << left > first; left--)
          row = 2 * row + scatter(row + Math.imul(lane * 32 + left, 0x9e3779b1), 2);
        if (
          left > 0 ||
          row < first ||
          row >= end ||
          (shown[peer[row]] === 0 && (shown[lane] === 0 || kind[row] === WAKEUP))
        )
          continue;
        if (shown[lane] === BARRED || shown[peer[row]] === BARRED) continue;
        const inFlight =
          Math.max(sendNs[row], receiveNs[row]) >= startNs && Math.min(sendNs[row], receiveNs[row]) <= endNs;
        if (inFlight) picked.push(lane, row);
      }
    }
    return picked;
  }
}
