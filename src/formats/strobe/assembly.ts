import { numberCollectives } from '../../model/build/numberCollectives';
import { Arena, INT32 } from '../../model/columns';
import type { Fault, FaultLog, Place } from '../../model/diagnostics';
import { fullLaneName } from '../../model/lanes';
import type { StoredHeader, StoredTotals } from '../../model/strobeFile';
import { COLLECTIVE_SCHEMA, type LaneBatch, MESSAGE_SCHEMA, NONE, SPAN_SCHEMA, type Trace } from '../../model/trace';
import type { TrafficTotals } from '../../model/traffic';
import type { Bounds } from './checkLane';
import type { ReadLanes } from './lanes';

const LOST_LANES: Fault = {
  code: 'lost-lanes',
  one: 'The file is damaged or cut off, and a lane is left empty',
  many: 'The file is damaged or cut off, and # lanes are left empty',
};

function emptyBatch(arena: Arena): LaneBatch {
  return {
    rows: [],
    spans: { ...arena.batch(SPAN_SCHEMA, 0), site: arena.column(INT32, 0) },
    sent: arena.batch(MESSAGE_SCHEMA, 0),
    unmatched: arena.batch(MESSAGE_SCHEMA, 0),
    collectives: arena.batch(COLLECTIVE_SCHEMA, 0),
    counters: [],
    events: [],
  };
}

const readTotals = ({ source, target, messages, bytes, ...rest }: StoredTotals): TrafficTotals => ({
  ...rest,
  source: Int32Array.from(source),
  target: Int32Array.from(target),
  messages: Float64Array.from(messages),
  bytes: Float64Array.from(bytes),
});

/** Whoever groups collectives may size a table by their instances. */
function areInstancesPossible(batches: LaneBatch[]): boolean {
  const total = batches.reduce((sum, { collectives }) => sum + collectives.instance.length, 0);
  for (const { collectives } of batches) {
    const { instance } = collectives;
    for (let row = 0; row < instance.length; row++) if (instance[row] < 0 || instance[row] >= total) return false;
  }
  return true;
}

/** Joins the sections of a file to its header, and makes do without those that cannot be read. */
export class Assembly {
  readonly bounds: Bounds;
  private readonly batches: (LaneBatch | undefined)[];
  private firstDamage?: Place;

  constructor(
    readonly header: StoredHeader,
    private readonly file: string,
  ) {
    const { durationNs, tracks, eventClasses, names, sites, counters, texts, communicators } = header;
    const counts = {
      names: names.length,
      sites: sites.length,
      counters: counters.length,
      texts: texts.length,
      communicators: communicators.length,
    };
    this.bounds = { durationNs, tracks, eventClasses, counts, spanCounts: Float64Array.from(header.spanCounts) };
    this.batches = header.lanes.map(() => undefined);
  }

  add({ firstLane, batches }: ReadLanes): void {
    for (const [i, batch] of batches.entries()) this.batches[firstLane + i] = batch;
  }

  skip(byte: number, cause: string): void {
    this.firstDamage ??= { byte, detail: cause };
  }

  finish(faults: FaultLog): Trace {
    const { spanCounts: _, originNs, diagnostics, totals, ...rest } = this.header;
    const arena = new Arena(false);
    const batches = this.batches.map((batch) => batch ?? emptyBatch(arena));
    if (this.batches.includes(undefined)) this.giveUpLostLanes(batches, faults);
    if (!areInstancesPossible(batches)) numberCollectives(rest.lanes, batches);
    return {
      ...rest,
      ...(totals && { totals: totals.map(readTotals) }),
      originNs: BigInt(originNs),
      diagnostics: [...faults.diagnostics(), ...diagnostics],
      batches,
    };
  }

  private giveUpLostLanes(batches: LaneBatch[], faults: FaultLog): void {
    const { file, firstDamage } = this;
    const { lanes } = this.header;
    const lost = [...lanes.keys()].filter((lane) => !this.batches[lane]);
    if (lost.length === lanes.length) {
      const cause = firstDamage ? `is damaged (${firstDamage.detail})` : 'is cut off';
      throw new Error(`${file} ${cause}, and none of its lanes can be read.`);
    }
    faults.report(LOST_LANES, { lane: fullLaneName(lanes, lost[0]), file, ...firstDamage }, lost.length);
    // Time in no span would otherwise count as computation.
    for (const lane of lost) lanes[lane] = { ...lanes[lane], restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN };
    for (const { sent } of batches) {
      sent.peer.forEach((peer, row) => {
        if (this.batches[peer]) return;
        sent.postSpan[row] = NONE;
        sent.receiveSpan[row] = NONE;
      });
    }
  }
}
