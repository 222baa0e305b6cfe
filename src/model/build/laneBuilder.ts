import { Arena } from '../columns';
import type { FaultLog } from '../diagnostics';
import type { Layout } from '../sink';
import { type LaneBatch, MESSAGE_SCHEMA, NONE, type Track } from '../trace';
import { ArgumentRows } from './argumentRows';
import { CollectiveRows } from './collectiveRows';
import type { MergedReading, RegionTable } from './dictionary';
import { NEVER_ENTERED, NEVER_LEFT, STATES_OVERLAP, TIME_STEPS_BACK } from './faults';
import {
  ADJUST,
  ARGS,
  CANCEL,
  COLLECTIVE,
  COMPLETE_TRANSFER,
  DESCRIBE_COLLECTIVE,
  END_LINK,
  ENTER,
  KIND_BITS,
  KIND_MASK,
  LEAVE,
  LEAVE_ALL,
  MESSAGE,
  NUMBERS_OF_KIND,
  POST,
  READ,
  RECEIVE,
  SEND,
  SITE,
  SPAN,
  START_LINK,
  TRANSFER,
  WORDS_OF_KIND,
} from './laneLog';
import { type LooseEnds, MessageEnds } from './messageEnds';
import { unpackRuns } from './packedWords';
import { ReadingColumns } from './readingColumns';
import { asRead, byTime, type NumberedRun } from './recordOrder';
import { SpanNester } from './spanNester';
import type { History, HistoryRules } from './system/historyBuilder';
import { TransferRows, type Transfers } from './transfers';

/** What building any lane needs to know of the whole trace. */
export interface BuildRules extends Pick<Layout, 'order' | 'openSpansEnd'> {
  regions: RegionTable;
  readings: MergedReading[];
  tracks: Track[];
  /** The reader's time of the trace's first record, which becomes 0. */
  shiftNs: number;
  durationNs: number;
  history?: HistoryRules;
  hasSlices?: boolean;
}

export interface LaneRecords {
  lane: number;
  name: string;
  /** After the shift. */
  lastNs: number;
  runs: NumberedRun[];
}

export interface BuiltLane {
  lane: number;
  batch: LaneBatch;
  ends: LooseEnds;
  transfers: Transfers;
  history?: History;
}

/** What the lanes of a group use in turn. */
export interface LaneScratch {
  isStack: Uint8Array;
  openOfFamily: Int32Array;
  /** For what is dropped once messages are matched. */
  loose: Arena;
}

export const laneScratch = ({ tracks, regions }: BuildRules): LaneScratch => ({
  isStack: Uint8Array.from(tracks, ({ kind }) => Number(kind === 'stack')),
  openOfFamily: new Int32Array(regions.familyCount),
  loose: new Arena(false),
});

/** The first pass over a lane's records: how long each column will be. */
class Census {
  readonly byKind = new Int32Array(KIND_MASK + 1);
  readonly byReading: Int32Array;
  private clockNs = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly rules: BuildRules,
    private readonly nester: SpanNester,
  ) {
    this.byReading = new Int32Array(rules.readings.length);
  }

  count({ words, numbers, renumbering }: NumberedRun, firstWord: number, endWord: number, firstNumber: number): void {
    const { nester, byKind } = this;
    const { readings, shiftNs } = this.rules;
    for (let word = firstWord, number = firstNumber; word < endWord; ) {
      const kind = words[word] & KIND_MASK;
      const argument = words[word] >> KIND_BITS;
      // Times matter here only to whole spans, but must be those that the second pass will see.
      if (kind !== MESSAGE && kind !== ARGS && numbers[number] - shiftNs > this.clockNs)
        this.clockNs = numbers[number] - shiftNs;
      if (kind === ENTER) nester.enter(0, renumbering.regions[argument]);
      else if (kind === LEAVE) nester.leave(0, renumbering.regions[argument]);
      else if (kind === SPAN) {
        const endNs = Math.max(this.clockNs, numbers[number + 1] - shiftNs);
        nester.place(this.clockNs, endNs, renumbering.regions[argument]);
      } else if (kind === READ) {
        const reading = renumbering.readings[argument];
        this.byReading[reading]++;
        number += readings[reading].width;
      } else if (kind === LEAVE_ALL) nester.leaveAll(0, argument === NONE ? NONE : renumbering.regions[argument]);
      else if (kind === ADJUST) this.byReading[renumbering.readings[argument]]++;
      byKind[kind]++;
      number += NUMBERS_OF_KIND[kind];
      word += WORDS_OF_KIND[kind];
    }
  }
}

/** The second pass: each record goes to its table. */
class Filler {
  readonly readings: ReadingColumns;
  readonly messages: MessageEnds;
  readonly collectives: CollectiveRows;
  readonly transfers: TransferRows;
  readonly args: ArgumentRows;
  stepsBack = 0;
  neverEntered = 0;
  overlaps = 0;
  private clockNs = Number.NEGATIVE_INFINITY;
  /** A call site that came ahead of its call. */
  private earlySite = NONE;
  private earlySiteNs = Number.NaN;

  constructor(
    private readonly rules: BuildRules,
    private readonly nester: SpanNester,
    { byKind, byReading }: Census,
    arena: Arena,
    loose: Arena,
  ) {
    const receives = Math.max(byKind[POST], byKind[RECEIVE]);
    this.readings = new ReadingColumns(rules.readings, byReading, arena);
    this.messages = new MessageEnds(
      {
        sends: byKind[SEND],
        matched: byKind[MESSAGE],
        receives,
        cancels: byKind[CANCEL],
        linkStarts: byKind[START_LINK],
        linkEnds: byKind[END_LINK],
      },
      arena,
      loose,
    );
    this.transfers = new TransferRows(byKind[TRANSFER], loose);
    this.args = new ArgumentRows(byKind[ARGS]);
    this.collectives = new CollectiveRows(byKind[COLLECTIVE], arena);
  }

  fill(
    { words, numbers, text, renumbering }: NumberedRun,
    firstWord: number,
    endWord: number,
    firstNumber: number,
  ): void {
    const { nester, messages } = this;
    const { shiftNs } = this.rules;
    const { regions } = renumbering;
    for (let w = firstWord, n = firstNumber; w < endWord; ) {
      const kind = words[w] & KIND_MASK;
      const argument = words[w] >> KIND_BITS;
      if (kind === ARGS) {
        this.args.add(nester.latest, text as Uint8Array, words[w + 1], argument);
        w += WORDS_OF_KIND[ARGS];
        continue;
      }
      let ns = numbers[n] - shiftNs;
      if (kind !== MESSAGE) {
        if (ns < this.clockNs) {
          this.stepsBack++;
          ns = this.clockNs;
        }
        this.clockNs = ns;
      }
      switch (kind) {
        case ENTER:
          nester.enter(ns, regions[argument]);
          if (this.earlySiteNs === ns) this.setSite(ns, this.earlySite);
          break;
        case LEAVE:
          if (!nester.leave(ns, regions[argument])) this.neverEntered++;
          break;
        case SPAN:
          if (nester.place(ns, Math.max(ns, numbers[n + 1] - shiftNs), regions[argument])) this.overlaps++;
          break;
        case SITE:
          this.setSite(ns, renumbering.sites[argument]);
          break;
        case READ:
          n += this.readings.add(ns, renumbering.readings[argument], numbers, n + 1, renumbering.texts);
          break;
        case SEND:
          messages.send(ns, argument, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2], nester.current);
          break;
        case POST:
          messages.post(ns, numbers[n + 1], nester.current);
          break;
        case RECEIVE:
          messages.receive(ns, argument, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2], nester.current);
          break;
        case CANCEL:
          messages.cancel(numbers[n + 1]);
          break;
        case MESSAGE:
          messages.matched(
            ns,
            numbers[n + 1] - shiftNs,
            numbers[n + 2] - shiftNs,
            argument,
            words[w + 1],
            numbers[n + 3],
            words[w + 2],
          );
          break;
        case LEAVE_ALL:
          nester.leaveAll(ns, argument === NONE ? NONE : regions[argument]);
          break;
        case ADJUST:
          this.readings.adjust(ns, renumbering.readings[argument], numbers[n + 1]);
          break;
        case START_LINK:
          messages.startLink(ns, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2], nester.current);
          break;
        case END_LINK:
          messages.endLink(ns, words[w + 1], words[w + 2], nester.current, nester.leftAt(ns));
          break;
        case TRANSFER:
          this.transfers.start(ns, argument, words[w + 1], words[w + 2], numbers, n + 1, nester.current);
          break;
        case COMPLETE_TRANSFER:
          this.transfers.complete(ns, numbers[n + 1], numbers[n + 2], nester.current);
          break;
        case COLLECTIVE:
          this.collectives.add(ns, argument, nester.current);
          break;
        case DESCRIBE_COLLECTIVE:
          this.collectives.describe(ns, words[w + 1], words[w + 2], numbers[n + 1], numbers[n + 2]);
          break;
      }
      n += NUMBERS_OF_KIND[kind];
      w += WORDS_OF_KIND[kind];
    }
  }

  private setSite(ns: number, site: number): void {
    const { current, spans } = this.nester;
    const fits = current !== NONE && spans.startNs[current] === ns && spans.site[current] === NONE;
    if (fits) spans.site[current] = site;
    this.earlySite = site;
    this.earlySiteNs = fits ? Number.NaN : ns;
  }
}

/** Sorts and nests one lane's records into its tables. Its messages are left to be matched. */
export function buildLane(
  { lane, name, lastNs, runs: given }: LaneRecords,
  rules: BuildRules,
  scratch: LaneScratch,
  arena: Arena,
  faults: FaultLog,
): BuiltLane {
  const runs = unpackRuns(given);
  const replay = rules.order === 'recorded' ? asRead(runs) : byTime(runs, rules.readings);
  const nester = new SpanNester(rules.regions, scratch.isStack, scratch.openOfFamily);
  const census = new Census(rules, nester);
  replay(census.count.bind(census));
  const rows = nester.startFilling(arena, census.byKind[SITE] > 0);
  const filler = new Filler(rules, nester, census, arena, scratch.loose);
  replay(filler.fill.bind(filler));
  const neverLeft = nester.closeAll(rules.openSpansEnd === 'lane' ? lastNs : rules.durationNs);

  const place = { lane: name };
  faults.report(TIME_STEPS_BACK, place, filler.stepsBack);
  if (rules.order !== 'any') faults.report(NEVER_ENTERED, place, filler.neverEntered);
  faults.report(NEVER_LEFT, place, neverLeft.length);
  faults.report(STATES_OVERLAP, place, filler.overlaps);

  const args = filler.args.finish(nester.spans.name.length, arena);
  const batch: LaneBatch = {
    rows,
    spans: args ? { ...nester.spans, args } : nester.spans,
    sent: filler.messages.sent,
    unmatched: arena.batch(MESSAGE_SCHEMA, 0),
    collectives: filler.collectives.table,
    counters: filler.readings.counters(),
    events: filler.readings.events(),
  };
  return { lane, batch, ends: filler.messages.finish(), transfers: filler.transfers.table };
}
