import type { Arena } from '../../model/columns';
import type { StoredLane } from '../../model/strobeFile';
import type { LaneBatch } from '../../model/trace';
import { type Bounds, checkLane } from './checkLane';
import { ensure, type Inflate, unpackSection } from './section';
import { parseDirectory } from './shapes';
import { SectionTables } from './tables';

export interface ReadLanes {
  firstLane: number;
  batches: LaneBatch[];
}

function takeLane(stored: StoredLane, tables: SectionTables, { eventClasses }: Bounds): LaneBatch {
  let spanCount = 0;
  const rows = stored.rows.map(([track, depth, count]) => {
    spanCount += count;
    return { track, depth, first: spanCount - count, end: spanCount };
  });
  const times = stored.times.map((length) => tables.take('times', length).timeNs);
  const valuesAt = (place: number): Float64Array => tables.take('values', times[place].length).value;
  const hasTimes = ([, place]: [number, number]) => times[place]?.length > 0;
  ensure(stored.counters.every(hasTimes) && stored.events.every(hasTimes), 'a series has no times');
  const args = stored.argumentBytes && {
    args: {
      offsets: tables.take('argumentOffsets', spanCount + 1).offset,
      bytes: tables.takeText(stored.argumentBytes),
    },
  };
  return {
    rows,
    spans: { ...tables.take('spans', spanCount), ...tables.take('sites', stored.hasSites ? spanCount : 0), ...args },
    sent: tables.take('sent', stored.sent),
    unmatched: tables.take('unmatched', stored.unmatched),
    collectives: tables.take('collectives', stored.collectives),
    counters: stored.counters.map(([counter, place]) => ({ counter, timeNs: times[place], value: valuesAt(place) })),
    events: stored.events.map(([eventClass, place]) => {
      ensure(eventClass < eventClasses.length, 'it has a kind of event that the file lacks');
      return { eventClass, timeNs: times[place], fields: eventClasses[eventClass].fields.map(() => valuesAt(place)) };
    }),
  };
}

/** Reads one section, on any worker. It throws if any of it is damaged. */
export async function readLanes(
  packed: Uint8Array,
  bounds: Bounds,
  arena: Arena,
  inflate: Inflate,
): Promise<ReadLanes> {
  const { json, records } = await unpackSection(packed, inflate);
  const { firstLane, lanes } = parseDirectory(json);
  ensure(firstLane + lanes.length <= bounds.spanCounts.length, 'it has lanes that the header lacks');
  const tables = new SectionTables(records, arena);
  const batches = lanes.map((stored) => takeLane(stored, tables, bounds));
  ensure(tables.isUsedUp, 'a table is longer than it says');
  for (const [i, batch] of batches.entries()) checkLane(batch, firstLane + i, bounds);
  return { firstLane, batches };
}
