/** The first pass over a trace that is too large to hold. Its memory follows the lanes and names, not the records. */
import { checkNames } from '../../model/build/checkNames';
import { Dictionary } from '../../model/build/dictionary';
import { NEVER_ENTERED, NEVER_LEFT, STATES_OVERLAP, TIME_STEPS_BACK } from '../../model/build/faults';
import type { NumberedRun } from '../../model/build/recordOrder';
import { follow } from '../../model/build/stream/follower';
import { LateRecords } from '../../model/build/stream/lateRecords';
import { learnRegions } from '../../model/build/stream/openSpans';
import type { Outline } from '../../model/build/stream/outline';
import type { PartRecords } from '../../model/build/tableSink';
import { CATEGORIES } from '../../model/category';
import { type Fault, FaultLog } from '../../model/diagnostics';
import type { Digest } from '../../model/excerpt';
import { fullLaneName } from '../../model/lanes';
import { joinRanges, type TimeRange } from '../../model/scope';
import type { Layout } from '../../model/sink';
import { NONE, type Trace } from '../../model/trace';
import type { Matrix } from '../matrix/matrix';
import { Group, type ProfileRow } from '../profile/profile';
import type { Shares } from '../shares/shares';
import type { Summary } from '../summary/summary';
import { GrowingBins } from './growingBins';
import { LaneSample } from './laneSample';
import { LaneSurvey, type Tallies } from './laneSurvey';
import { Partners } from './partners';

export interface Surveyed {
  outline: Outline;
  summary: Summary;
  /** With the dictionary's names. */
  profile: ProfileRow[];
  shares: Shares;
  counts: Digest['counts'];
  flushes: TimeRange[];
  /** What all its records would take, as logs. */
  recordBytes: number;
}

const BYTES_PER_PAIR = 96;

const PARTNERS_UNCHECKED: Fault = {
  code: 'partners-unchecked',
  one: 'Too many messages were pending to look for sends and receives without a partner within the memory budget',
};

export class Survey {
  readonly sample: LaneSample;
  private readonly dictionary: Dictionary;
  private readonly late: LateRecords;
  /** If the late records are known. */
  private readonly sorted?: (run: NumberedRun) => NumberedRun[];
  private readonly tallies: Tallies;
  private readonly lanes: LaneSurvey[];
  private readonly groupOfName = new Map<number, Group>();
  private recordBytes = 0;

  /** `refuse` makes the error for a clause on why the trace cannot be streamed. */
  constructor(
    private readonly layout: Layout,
    private readonly faults: FaultLog,
    private readonly mostBytes: number,
    private readonly refuse: (why: string) => Error,
    earlier?: Survey,
  ) {
    this.dictionary = earlier?.dictionary ?? new Dictionary();
    this.late = earlier?.late ?? new LateRecords(layout.lanes.length, this.dictionary);
    this.sorted = earlier?.late.sorter();
    this.sample = new LaneSample(earlier ? [] : layout.lanes, mostBytes);
    this.tallies = {
      regions: [],
      readings: this.dictionary.readings.items,
      groups: [],
      categories: [],
      bins: new GrowingBins(),
      sample: this.sample,
      partners: new Partners(layout.lanes),
      flushes: [],
      counts: { pairs: 0, transfers: 0, collectives: 0, counterSamples: 0, events: 0 },
    };
    this.lanes = layout.lanes.map(
      ({ rest }, lane) => new LaneSurvey(this.tallies, lane, rest ? CATEGORIES.indexOf(rest.category) : NONE),
    );
    if (!earlier) return;
    this.tallies.bins.cover(earlier.tallies.bins.minNs, earlier.tallies.bins.maxNs);
    for (const [lane, { minNs, maxNs }] of earlier.lanes.entries())
      if (minNs <= maxNs) this.lanes[lane].widen(minNs, maxNs);
  }

  /** Records that came late are missing from the first pass's sums, which then only serve to find the loops. */
  get isProvisional(): boolean {
    return !this.sorted && this.late.bytes > 0;
  }

  /** The survey for the next pass, which knows the late records. */
  again(): Survey {
    return new Survey(this.layout, this.faults, this.mostBytes, this.refuse, this);
  }

  /** Parts must come in the plan's order. */
  addPart({ definitions, runs, faults, lines }: PartRecords): void {
    const { dictionary, tallies, layout } = this;
    const renumbering = dictionary.merge(definitions);
    if (!this.sorted) this.faults.append(faults);
    for (const [file, count] of lines) this.faults.countLines(file, count);
    learnRegions(tallies.regions, dictionary);
    for (const { name, track, definition } of tallies.regions.slice(tallies.groups.length)) {
      const group = this.groupOfName.get(name) ?? new Group(name, track, NONE);
      this.groupOfName.set(name, group);
      tallies.groups.push(group);
      tallies.categories.push(definition ? CATEGORIES.indexOf(definition.category) : NONE);
    }
    const timed = runs.filter(({ minNs, maxNs }) => minNs <= maxNs);
    if (timed.length === 0) return;
    tallies.bins.cover(
      timed.reduce((ns, { minNs }) => Math.min(ns, minNs), Number.POSITIVE_INFINITY),
      timed.reduce((ns, { maxNs }) => Math.max(ns, maxNs), Number.NEGATIVE_INFINITY),
    );
    for (const run of timed) {
      const lane = this.lanes[run.lane];
      lane.widen(run.minNs, run.maxNs);
      const numbered = { ...run, renumbering };
      const pieces = this.sorted?.(numbered) ?? (layout.order === 'recorded' ? [numbered] : this.late.note(numbered));
      for (const piece of pieces) follow(piece, dictionary, lane, lane);
      this.recordBytes += run.words.byteLength + run.numbers.byteLength;
    }
    if (this.late.bytes > this.mostBytes)
      throw this.refuse('too many of its records are out of the order of their times');
    this.sample.shed();
    if ((tallies.partners?.bytes ?? 0) > Math.max(1 << 20, this.mostBytes)) tallies.partners = undefined;
    if (BYTES_PER_PAIR * tallies.counts.pairs > Math.max(1 << 24, 2 * this.mostBytes)) {
      throw this.refuse('so many pairs of ranks exchange messages that its matrix alone is past the budget');
    }
  }

  finish(): Surveyed {
    const { layout, dictionary, lanes, recordBytes } = this;
    const { bins, counts, partners } = this.tallies;
    const faults = this.isProvisional ? new FaultLog() : this.faults;
    const backward = this.late.backwardLane();
    if (backward !== undefined)
      throw this.refuse(`the records of ${fullLaneName(layout.lanes, backward)} go back in time`);
    if (!(bins.minNs < bins.maxNs)) throw this.refuse('its records span no time');
    const extent = { startNs: bins.minNs, endNs: bins.maxNs };
    const summary = { durationNs: extent.endNs - extent.startNs, spans: 0, messages: 0, messageBytes: 0 };
    for (const [i, lane] of lanes.entries()) {
      const neverLeft = lane.finish(layout.openSpansEnd === 'lane' ? lane.maxNs : extent.endNs);
      const place = { lane: fullLaneName(layout.lanes, i) };
      faults.report(TIME_STEPS_BACK, place, lane.stepsBack);
      if (layout.order !== 'any') faults.report(NEVER_ENTERED, place, lane.neverEntered);
      faults.report(NEVER_LEFT, place, neverLeft);
      faults.report(STATES_OVERLAP, place, lane.overlaps);
      summary.spans += lane.spans;
      for (const { messages, bytes } of lane.sent.values()) {
        summary.messages += messages;
        summary.messageBytes += bytes;
      }
    }
    checkNames(layout.lanes, dictionary, faults);
    if (partners) partners.report(faults);
    else faults.report(PARTNERS_UNCHECKED);
    const profile = [...this.groupOfName.values()]
      .filter(({ count }) => count > 0)
      .map(({ name, track, count, totalNs, selfNs, minNs, maxNs, bins: histogram }) => {
        return { name, track, count, totalNs, selfNs: Math.round(selfNs), minNs, maxNs, histogram };
      })
      .sort((a, b) => b.totalNs - a.totalNs);
    const shifted = ({ startNs, endNs }: TimeRange) => ({
      startNs: startNs - extent.startNs,
      endNs: endNs - extent.startNs,
    });
    const outlined = lanes.map(({ minNs, maxNs, usesMpi, cancels }) => ({ minNs, maxNs, usesMpi, cancels }));
    return {
      outline: { layout, dictionary, late: this.late, pairs: counts.pairs, extent, lanes: outlined },
      summary,
      profile,
      shares: bins.shares(extent),
      counts: [
        summary.spans,
        summary.messages + counts.transfers,
        counts.collectives,
        counts.counterSamples,
        counts.events,
      ],
      flushes: joinRanges(this.tallies.flushes.map(shifted)),
      recordBytes,
    };
  }

  spansOf(lanes: number[]): number {
    return lanes.reduce((sum, lane) => sum + this.lanes[lane].spans, 0);
  }

  /** Any trace of the run will do, for its ranks. */
  matrix({ lanes, rankCount: ranks }: Trace): Matrix {
    const pairs = new Map<number, { messages: number; bytes: number }>();
    for (const [lane, { sent }] of this.lanes.entries()) {
      for (const [peer, { messages, bytes }] of sent) {
        if (lanes[lane].rank === NONE || lanes[peer].rank === NONE) continue;
        const key = lanes[lane].rank * ranks + lanes[peer].rank;
        const known = pairs.get(key);
        pairs.set(key, { messages: messages + (known?.messages ?? 0), bytes: bytes + (known?.bytes ?? 0) });
      }
    }
    const sorted = [...pairs].sort((a, b) => a[0] - b[0]);
    return {
      ranks,
      source: Int32Array.from(sorted, ([key]) => Math.floor(key / ranks)),
      target: Int32Array.from(sorted, ([key]) => key % ranks),
      messages: Float64Array.from(sorted, ([, { messages }]) => messages),
      bytes: Float64Array.from(sorted, ([, { bytes }]) => bytes),
    };
  }
}
