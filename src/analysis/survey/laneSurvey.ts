import type { MergedReading } from '../../model/build/dictionary';
import type { Follower, LaneClock } from '../../model/build/stream/follower';
import { type OpenSpan, OpenSpans, type RegionFacts } from '../../model/build/stream/openSpans';
import { COMPUTE, SYSTEM } from '../../model/category';
import { checkLimit } from '../../model/limits';
import type { TimeRange } from '../../model/scope';
import { NONE } from '../../model/trace';
import type { Group } from '../profile/profile';
import type { GrowingBins } from './growingBins';
import type { LaneSample } from './laneSample';
import type { Partners } from './partners';

/** Enough to tell how the tracer counts their bytes. */
const SAMPLED_COLLECTIVES = 1024;

/** What all lanes add to. */
export interface Tallies {
  regions: RegionFacts[];
  readings: MergedReading[];
  /** Both by region. */
  groups: Group[];
  categories: number[];
  bins: GrowingBins;
  sample: LaneSample;
  /** Absent once they have outgrown their room. */
  partners?: Partners;
  flushes: TimeRange[];
  counts: { pairs: number; transfers: number; collectives: number; counterSamples: number; events: number };
}

/** Adds up one lane's records as the profile, the matrix and the overview would from its tables. */
export class LaneSurvey implements Follower, LaneClock {
  ns = Number.NEGATIVE_INFINITY;
  stepsBack = 0;
  neverEntered = 0;
  overlaps = 0;
  spans = 0;
  minNs = Number.POSITIVE_INFINITY;
  maxNs = Number.NEGATIVE_INFINITY;
  usesMpi = false;
  cancels = false;
  /** By the lane that it sends to. */
  readonly sent = new Map<number, { messages: number; bytes: number }>();
  private readonly open: OpenSpans;
  private collectives = 0;
  /** The region of the innermost open call. */
  private call = NONE;
  /** Up to here its time has been given to a category. */
  private doneNs = Number.NaN;
  /** The state in the first row, and one that overlaps it. */
  private state = NONE;
  private stateEndNs = Number.NEGATIVE_INFINITY;
  private upperState = NONE;
  private upperEndNs = Number.NEGATIVE_INFINITY;

  /** `rest` is the category of time in which no span is open, or `NONE`. */
  constructor(
    private readonly all: Tallies,
    private readonly lane: number,
    private readonly rest: number,
  ) {
    this.open = new OpenSpans(all.regions);
  }

  /** Before the records that span these times. */
  widen(minNs: number, maxNs: number): void {
    if (Number.isNaN(this.doneNs)) this.doneNs = minNs;
    this.minNs = Math.min(this.minNs, minNs);
    this.maxNs = Math.max(this.maxNs, maxNs);
  }

  enter(ns: number, region: number): void {
    const facts = this.all.regions[region];
    this.advance(ns);
    if (facts.replaces) this.close(ns, this.open.pop(region));
    this.open.push(ns, region, 0);
    if (this.open.size === this.open.items.length) checkLimit('nesting', this.open.size);
    if (facts.isCall) this.call = region;
    if (facts.isMpi) this.usesMpi = true;
    this.all.sample.logFor(this.lane, ns)?.enter(ns, region);
  }

  leave(ns: number, region: number): void {
    this.advance(ns);
    const span = this.open.pop(region);
    if (!span) this.neverEntered++;
    this.close(ns, span);
    this.all.sample.logFor(this.lane, ns)?.leave(ns, region);
  }

  span(startNs: number, endNs: number, region: number): void {
    this.advance(startNs);
    if (this.stateEndNs > startNs) {
      this.overlaps++;
      if (endNs > startNs) {
        this.upperState = region;
        this.upperEndNs = endNs;
      }
    } else {
      this.state = region;
      this.stateEndNs = endNs;
    }
    this.count(startNs, endNs, region);
    this.all.sample.logFor(this.lane, startNs)?.span(startNs, endNs, region);
  }

  site(ns: number, site: number): void {
    this.all.sample.logFor(this.lane, ns)?.site(ns, site);
  }

  read(_: number, reading: number): void {
    const { counters, eventClass } = this.all.readings[reading];
    if (eventClass === NONE) this.all.counts.counterSamples += counters.length;
    else this.all.counts.events++;
  }

  send(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void {
    this.countSend(peer, bytes);
    this.all.partners?.send(this.lane, peer, communicator, tag, request);
    this.all.sample.logFor(this.lane, ns)?.send(ns, peer, communicator, tag, bytes, request);
  }

  message(sendNs: number, postNs: number, receiveNs: number, peer: number, tag: number, bytes: number, kind?: number) {
    this.countSend(peer, bytes);
    this.all.sample.logFor(this.lane, sendNs)?.message(sendNs, postNs, receiveNs, peer, tag, bytes, kind);
  }

  post(_: number, request: number): void {
    this.all.partners?.post(this.lane, request);
  }

  receive(_: number, peer: number, communicator: number, tag: number, _bytes: number, request: number): void {
    this.all.partners?.receive(this.lane, peer, communicator, tag, request);
  }

  cancel(_: number, request: number): void {
    this.cancels = true;
    this.all.partners?.cancel(this.lane, request);
  }

  transfer(): void {
    this.all.counts.transfers++;
  }

  collective(ns: number, operation: number): void {
    this.all.counts.collectives++;
    if (this.collectives++ < SAMPLED_COLLECTIVES) this.all.sample.logFor(this.lane, ns)?.collective(ns, operation);
  }

  describeCollective(ns: number, communicator: number, root: number, sentBytes: number, receivedBytes: number): void {
    if (this.collectives > SAMPLED_COLLECTIVES) return;
    this.all.sample.logFor(this.lane, ns)?.describeCollective(ns, communicator, root, sentBytes, receivedBytes);
  }

  completeTransfer(): void {}

  /** Ends what is still open at `ns`, and returns how many of those are calls. */
  finish(ns: number): number {
    if (!(this.minNs <= this.maxNs)) return 0;
    const open = this.open.items.slice(0, this.open.size);
    this.advance(this.call === NONE ? this.maxNs : ns);
    for (const { startNs, region } of open) this.count(startNs, ns, region);
    return open.filter(({ region }) => this.all.regions[region].isCall).length;
  }

  private countSend(peer: number, bytes: number): void {
    let pair = this.sent.get(peer);
    if (!pair) {
      pair = { messages: 0, bytes: 0 };
      this.sent.set(peer, pair);
      this.all.counts.pairs++;
      this.usesMpi = true;
    }
    pair.messages++;
    pair.bytes += bytes;
  }

  private close(ns: number, span: OpenSpan | undefined): void {
    if (!span) return;
    this.count(span.startNs, ns, span.region);
    this.call = this.open.call()?.region ?? NONE;
  }

  private count(startNs: number, endNs: number, region: number): void {
    const { isCall, definition } = this.all.regions[region];
    const group = this.all.groups[region];
    group.add(endNs - startNs);
    if (!isCall) group.selfNs += endNs - startNs;
    if (definition?.flush && startNs < endNs) this.all.flushes.push({ startNs, endNs });
    this.spans++;
  }

  /** What shows on top follows the rules of `Sweep`. */
  private advance(toNs: number): void {
    let ns = this.doneNs;
    if (!(ns < toNs)) return;
    const { groups, categories, bins } = this.all;
    const { call } = this;
    this.doneNs = toNs;
    if (call !== NONE) groups[call].selfNs += toNs - ns;
    const own = call === NONE ? this.rest : categories[call];
    while (ns < toNs) {
      let category = own;
      let untilNs = toNs;
      const isUpper = this.upperEndNs > ns;
      if ((isUpper || this.stateEndNs > ns) && (call === NONE || own <= SYSTEM)) {
        const state = categories[isUpper ? this.upperState : this.state];
        if (call === NONE || state !== COMPUTE) category = state;
        untilNs = Math.min(toNs, isUpper ? this.upperEndNs : this.stateEndNs);
      }
      if (category !== NONE) bins.add(category, ns, untilNs);
      ns = untilNs;
    }
  }
}
