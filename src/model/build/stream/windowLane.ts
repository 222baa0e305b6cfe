import type { TimeRange } from '../../scope';
import { NONE } from '../../trace';
import type { MergedReading } from '../dictionary';
import { LaneLog } from '../laneLog';
import { type Channels, IN_FLIGHT, KEPT_RECEIVES, KEPT_SENDS, LATER_RECEIVES, LATER_SENDS } from './channels';
import type { Follower } from './follower';
import { OpenSpans, type RegionFacts } from './openSpans';

/** What the lanes of a window share. */
export interface WindowRules extends TimeRange {
  /** The time of the run's first record. */
  originNs: number;
  regions: RegionFacts[];
  readings: MergedReading[];
  channels: Channels;
}

/** A record from before the window that it needs. */
interface Early {
  serial: number;
  write(): void;
}

/** Its facts may come in several records of one instant, in any order. */
class LastCollective {
  ns = Number.NaN;
  operation = NONE;
  /** The serial of its call. */
  call = NONE;
  communicator = NONE;
  root = NONE;
  sentBytes = NONE;
  receivedBytes = NONE;
}

/** A send is cancelled soon after it is made. Each is remembered as its request, envelope, place and number. */
const SENDS_REMEMBERED = 1024;
const SEND = 6;
const [BEFORE, INSIDE, AFTER] = [0, 1, 2];
const SENDS_BY_PLACE = [IN_FLIGHT, KEPT_SENDS, LATER_SENDS];

/**
 * Keeps one lane's records in a stretch of time. Of those outside it keeps the ends of the spans that reach in, the
 * nearest counter samples, and both records of a receive that is pending at an edge.
 */
export class WindowLane implements Follower {
  log = new LaneLog();
  /** By communicator: the collectives that came before. */
  readonly collectivesBefore = new Map<number, number>();
  /** The communicators on which more come after. */
  readonly collectivesAfter = new Set<number>();
  /** The requests of pending receives, in the order of posting. */
  readonly posted = new Set<number>();
  /** Of the kept sends, counted from 0. */
  readonly cancelledSends = new Set<number>();
  private place = BEFORE;
  private serial = 0;
  private lastKept = Number.POSITIVE_INFINITY;
  private readonly open: OpenSpans;
  private readonly early: Early[] = [];
  /** By reading: its time, its serial and its values. */
  private readonly lastSamples: (Float64Array | undefined)[] = [];
  private readonly sampledAfter: boolean[] = [];
  private readonly last = new LastCollective();
  private earlySite = NONE;
  private earlySiteNs = Number.NaN;
  private readonly recentSends?: Float64Array;
  private sendCount = 0;
  private keptSends = 0;

  constructor(
    private readonly rules: WindowRules,
    private readonly owner: number,
    cancels: boolean,
  ) {
    this.open = new OpenSpans(rules.regions);
    if (cancels) this.recentSends = new Float64Array(SEND * SENDS_REMEMBERED).fill(Number.NaN);
  }

  enter(ns: number, region: number): void {
    const place = this.placeAt(ns);
    // A call that takes the place of a kept one ends it.
    if (this.rules.regions[region].replaces) this.close(ns, region, place);
    this.open.push(ns, region, this.serial);
    if (this.earlySiteNs === ns && this.rules.regions[region].isCall) this.setSite(ns, this.earlySite);
    if (place === INSIDE) this.log.enter(ns, region);
  }

  leave(ns: number, region: number): void {
    this.close(ns, region, this.placeAt(ns));
  }

  span(startNs: number, endNs: number, region: number): void {
    const place = this.placeAt(startNs);
    if (place === INSIDE) this.log.span(startNs, endNs, region);
    else if (place === BEFORE && endNs >= this.rules.startNs) this.keepEarlySpan(startNs, endNs, region);
  }

  site(ns: number, site: number): void {
    if (this.placeAt(ns) === INSIDE) this.log.site(ns, site);
    else this.setSite(ns, site);
  }

  read(ns: number, reading: number, values: Float64Array, count: number): void {
    const place = this.placeAt(ns);
    if (place === INSIDE) this.log.read(ns, reading, values, count);
    else if (this.rules.readings[reading].eventClass !== NONE) return;
    else if (place === BEFORE) {
      this.lastSamples[reading] ??= new Float64Array(2 + count);
      const sample = this.lastSamples[reading];
      sample[0] = ns;
      sample[1] = this.serial;
      for (let i = 0; i < count; i++) sample[2 + i] = values[i];
    } else if (!this.sampledAfter[reading]) {
      this.sampledAfter[reading] = true;
      this.log.read(ns, reading, values, count);
    }
  }

  send(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void {
    const place = this.placeAt(ns);
    this.rules.channels.add(this.owner, peer, communicator, tag, SENDS_BY_PLACE[place], 1);
    if (place === INSIDE) this.log.send(ns, peer, communicator, tag, bytes, request);
    const { recentSends } = this;
    if (!recentSends) return;
    const at = SEND * (this.sendCount++ % SENDS_REMEMBERED);
    recentSends[at] = request;
    recentSends[at + 1] = peer;
    recentSends[at + 2] = communicator;
    recentSends[at + 3] = tag;
    recentSends[at + 4] = place;
    recentSends[at + 5] = place === INSIDE ? this.keptSends++ : NONE;
  }

  post(ns: number, request: number): void {
    const place = this.placeAt(ns);
    if (place === INSIDE) this.log.post(ns, request);
    if (this.posted.size > 0) this.posted.delete(request);
    if (place !== AFTER) this.posted.add(request);
  }

  receive(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void {
    const place = this.placeAt(ns);
    const wasPosted = this.posted.size > 0 && this.posted.delete(request);
    const isKept = place === INSIDE || (place === AFTER && wasPosted);
    if (isKept) this.log.receive(ns, peer, communicator, tag, bytes, request);
    if (peer === NONE) return;
    const { channels } = this.rules;
    if (isKept) channels.add(peer, this.owner, communicator, tag, KEPT_RECEIVES, 1);
    else if (place === BEFORE)
      channels.noteEarlier(channels.add(peer, this.owner, communicator, tag, IN_FLIGHT, -1), ns);
    else channels.noteLater(channels.add(peer, this.owner, communicator, tag, LATER_RECEIVES, 1), ns);
  }

  cancel(ns: number, request: number): void {
    const place = this.placeAt(ns);
    if (place === INSIDE) this.log.cancel(ns, request);
    const { recentSends } = this;
    if (this.posted.delete(request) || !recentSends) return;
    for (let send = this.sendCount - 1; send >= Math.max(0, this.sendCount - SENDS_REMEMBERED); send--) {
      const at = SEND * (send % SENDS_REMEMBERED);
      if (recentSends[at] !== request) continue;
      const [, peer, communicator, tag, sentIn, number] = recentSends.subarray(at, at + SEND);
      if (peer === NONE) return;
      this.rules.channels.add(this.owner, peer, communicator, tag, SENDS_BY_PLACE[sentIn], -1);
      if (sentIn === INSIDE) this.cancelledSends.add(number);
      if (sentIn === INSIDE && place === AFTER) this.log.cancel(ns, request);
      recentSends[at + 1] = NONE;
      return;
    }
  }

  message(sendNs: number, postNs: number, receiveNs: number, peer: number, tag: number, bytes: number, kind?: number) {
    const { startNs, endNs } = this.rules;
    if (Math.min(sendNs, receiveNs) > endNs || Math.max(sendNs, receiveNs) < startNs) return;
    this.log.message(sendNs, postNs, receiveNs, peer, tag, bytes, kind);
  }

  transfer(ns: number, target: number, group: number, operation: number, bytes: number, window: number, id: number) {
    if (this.placeAt(ns) === INSIDE) this.log.transfer(ns, target, group, operation, bytes, window, id);
  }

  completeTransfer(ns: number, window: number, id: number): void {
    if (this.placeAt(ns) === INSIDE) this.log.completeTransfer(ns, window, id);
  }

  collective(ns: number, operation: number): void {
    const place = this.placeAt(ns);
    if (place === INSIDE) this.log.collective(ns, operation);
    if (place !== BEFORE) return;
    const { last } = this;
    if (last.ns !== ns || last.operation !== NONE) this.countLast(ns);
    last.operation = operation;
    last.call = this.open.call()?.serial ?? NONE;
  }

  describeCollective(ns: number, communicator: number, root: number, sentBytes: number, receivedBytes: number): void {
    const place = this.placeAt(ns);
    if (place === INSIDE) this.log.describeCollective(ns, communicator, root, sentBytes, receivedBytes);
    else if (place === AFTER && communicator !== NONE) this.collectivesAfter.add(communicator);
    if (place !== BEFORE) return;
    const { last } = this;
    if (last.ns !== ns) this.countLast(ns);
    if (communicator !== NONE) last.communicator = communicator;
    if (root !== NONE) last.root = root;
    if (sentBytes !== NONE) last.sentBytes = sentBytes;
    if (receivedBytes !== NONE) last.receivedBytes = receivedBytes;
  }

  /** After the lane's last record. */
  finish(): void {
    if (this.place === BEFORE) this.writeEarly();
  }

  private placeAt(ns: number): number {
    this.serial++;
    if (this.place === BEFORE) {
      if (ns < this.rules.startNs) return BEFORE;
      this.writeEarly();
    }
    if (this.place === INSIDE && ns > this.rules.endNs) {
      // The facts of an MPI call come as late as its end.
      const call = this.open.call();
      if (call && this.rules.regions[call.region].isMpi && call.startNs <= this.rules.endNs) return INSIDE;
      this.place = AFTER;
      this.lastKept = this.serial - 1;
    }
    return this.place;
  }

  private close(ns: number, region: number, place: number): void {
    const span = this.open.pop(region);
    if (span && place !== BEFORE && span.serial <= this.lastKept) this.log.leave(ns, span.region);
  }

  private keepEarlySpan(startNs: number, endNs: number, region: number): void {
    this.early.push({ serial: this.serial, write: () => this.log.span(startNs, endNs, region) });
  }

  private setSite(ns: number, site: number): void {
    const call = this.open.call();
    const fits = call !== undefined && call.startNs === ns && call.site === NONE;
    if (fits) call.site = site;
    this.earlySite = site;
    this.earlySiteNs = fits ? Number.NaN : ns;
  }

  /** Counts the last collective as one that came before, and makes room for one at `ns`. */
  private countLast(ns: number): void {
    const { last, collectivesBefore } = this;
    if (last.operation !== NONE)
      collectivesBefore.set(last.communicator, (collectivesBefore.get(last.communicator) ?? 0) + 1);
    last.ns = ns;
    last.operation = last.call = last.communicator = last.root = last.sentBytes = last.receivedBytes = NONE;
  }

  private writeEarly(): void {
    const { log, early, last, open } = this;
    this.place = INSIDE;
    for (const { region, startNs, site, serial } of open.items.slice(0, open.size)) {
      const write = () => {
        log.enter(startNs, region);
        if (site !== NONE) log.site(startNs, site);
        if (last.call !== serial) return;
        log.collective(startNs, last.operation);
        log.describeCollective(startNs, last.communicator, last.root, last.sentBytes, last.receivedBytes);
        last.operation = NONE;
      };
      early.push({ serial, write });
    }
    this.lastSamples.forEach((sample, reading) => {
      if (!sample) return;
      early.push({
        serial: sample[1],
        write: () => log.read(sample[0], reading, sample.subarray(2), sample.length - 2),
      });
    });
    // Only their order counts, and at the run's start they are in no call.
    for (const request of this.posted) log.post(this.rules.originNs, request);
    for (const { write } of early.splice(0).sort((a, b) => a.serial - b.serial)) write();
    this.countLast(Number.NaN);
  }
}
