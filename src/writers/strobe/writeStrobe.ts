import { concat } from '../../io/bytes';
import { pushTo } from '../../model/lists';
import {
  STROBE_MAGIC,
  STROBE_VERSION,
  type StoredDirectory,
  type StoredHeader,
  type StoredLane,
  type StoredTableName,
  type StoredTotals,
} from '../../model/strobeFile';
import type { LaneBatch, Trace } from '../../model/trace';
import type { TrafficTotals } from '../../model/traffic';
import type { Writing } from '../writing';
import { arrowBatches, type Stretch, textBatches } from './batches';
import { packSection, word } from './section';

/** Enough that a section's fixed costs vanish, and few enough that every worker of a reader gets some. */
const VALUES_PER_SECTION = 1 << 19;

/** Totals are in the header, which must fit in one string. */
export const MOST_PAIRS = 4096 ** 2;

const json = (value: unknown): Uint8Array => new TextEncoder().encode(JSON.stringify(value));

/** Lanes that are stored together. */
class LaneGroup {
  valueCount = 0;
  private readonly directory: StoredDirectory;
  private readonly tables = new Map<StoredTableName, Stretch[]>();
  private readonly argumentTexts: Uint8Array[] = [];

  constructor(firstLane: number) {
    this.directory = { firstLane, lanes: [] };
  }

  add({ rows, spans: { site, args, ...spans }, sent, unmatched, collectives, counters, events }: LaneBatch): void {
    const times = new Map<Float64Array, number>();
    const placeOf = (timeNs: Float64Array): number => {
      if (!times.has(timeNs)) times.set(timeNs, times.size);
      return times.get(timeNs) as number;
    };
    const series: Pick<StoredLane, 'counters' | 'events'> = {
      counters: counters.map(({ counter, timeNs }) => [counter, placeOf(timeNs)]),
      events: events.map(({ eventClass, timeNs }) => [eventClass, placeOf(timeNs)]),
    };
    this.directory.lanes.push({
      rows: rows.map(({ track, depth, first, end }) => [track, depth, end - first]),
      hasSites: site.length > 0,
      argumentBytes: args?.bytes.length,
      sent: sent.peer.length,
      unmatched: unmatched.peer.length,
      collectives: collectives.span.length,
      times: [...times.keys()].map(({ length }) => length),
      ...series,
    });
    this.append('spans', spans);
    this.append('sites', { site });
    if (args) {
      this.append('argumentOffsets', { offset: args.offsets });
      this.argumentTexts.push(args.bytes);
      this.valueCount += args.bytes.length / 8;
    }
    this.append('sent', sent);
    this.append('unmatched', unmatched);
    this.append('collectives', collectives);
    for (const timeNs of times.keys()) this.append('times', { timeNs });
    for (const { value } of counters) this.append('values', { value });
    for (const value of events.flatMap(({ fields }) => fields)) this.append('values', { value });
  }

  *records(): Generator<Uint8Array> {
    yield json(this.directory);
    for (const [name, stretches] of this.tables) yield* arrowBatches(name, stretches);
    yield* textBatches(this.argumentTexts);
  }

  private append(name: StoredTableName, stretch: Stretch): void {
    pushTo(this.tables, name, stretch);
    for (const { length } of Object.values(stretch)) this.valueCount += length;
  }
}

function storedTotals({ source, target, messages, bytes, ...rest }: TrafficTotals): StoredTotals {
  return { ...rest, source: [...source], target: [...target], messages: [...messages], bytes: [...bytes] };
}

export function storedHeader({ batches, originNs, totals, prediction: _, ...rest }: Trace): StoredHeader {
  const spanCounts = batches.map(({ spans }) => spans.name.length);
  return { ...rest, originNs: String(originNs), spanCounts, totals: totals?.map(storedTotals) };
}

/** `name.strobe`. */
export function* writeStrobe(trace: Trace, name: string): Writing {
  const { batches, totals } = trace;
  const fileName = `${name}.strobe`;
  if ((totals ?? []).reduce((sum, { source }) => sum + source.length, 0) > MOST_PAIRS) {
    throw new Error(`A .strobe file holds totals for at most ${MOST_PAIRS.toLocaleString('en')} pairs of ranks.`);
  }
  const header = storedHeader(trace);
  yield { fileName, bytes: concat([STROBE_MAGIC, word(STROBE_VERSION), yield* packSection([json(header)])]) };
  for (let lane = 0; lane < batches.length; ) {
    const group = new LaneGroup(lane);
    while (lane < batches.length && group.valueCount < VALUES_PER_SECTION) {
      group.add(batches[lane++]);
      yield lane / batches.length;
    }
    yield { fileName, bytes: yield* packSection(group.records()) };
  }
}
