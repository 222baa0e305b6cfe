/** The global definitions, as written: references are ids, which may be huge, sparse and out of order. */
import { type Cursor, readDefinitionRecords, UNDEFINED } from './cursor';

export const PARADIGM_MPI = 4;
export const COMM_LOCATIONS = 4;
export const COMM_GROUP = 5;
export const COMM_SELF = 6;

/** Location ids need 64 bits, so they are kept as the decimal text that also names their files. */
export type LocationId = string;

export interface Location {
  id: LocationId;
  name: number;
  /** 1 CPU thread, 2 GPU stream, 3 metrics only. */
  type: number;
  group: number;
  eventCount: number;
}

export interface RegionDefinition {
  name: number;
  file: number;
  line: number;
  role: number;
  paradigm: number;
}

export interface RankGroup {
  isSelf: boolean;
  /** World ranks. */
  members: number[];
  /** Events give world ranks, not places in `members`. */
  isGlobal: boolean;
}

export interface MetricMember {
  name: number;
  description: number;
  mode: number;
  scale: number;
  unit: number;
}

export class Definitions {
  ticksPerSecond = 0n;
  readonly strings = new Map<number, string>();
  readonly systemNodes = new Map<number, { name: number; className: number; parent: number }>();
  readonly locationGroups = new Map<number, { name: number; systemNode: number; creator: number }>();
  readonly locations = new Map<LocationId, Location>();
  readonly regions = new Map<number, RegionDefinition>();
  /** By world rank. */
  world: LocationId[] = [];
  /** Only MPI's. EZTrace gives the world's locations and its ranks the same id, so the two are kept apart. */
  readonly rankGroups = new Map<number, RankGroup>();
  readonly communicators = new Map<number, { name: number; group: number; otherGroup?: number }>();
  readonly communicatorOfWindow = new Map<number, number>();
  readonly metricMembers = new Map<number, MetricMember>();
  readonly metricClasses = new Map<number, number[]>();
  readonly classOfMetricInstance = new Map<number, number>();
  readonly parameterNames = new Map<number, number>();
  readonly sourcePlaces = new Map<number, { file: number; line: number }>();
  readonly callingContexts = new Map<number, { region: number; place: number; parent: number }>();
}

/** A count from the file is not trusted: the list ends with the record. */
export function readList<T>(record: Cursor, count: number, read: () => T): T[] {
  const items: T[] = [];
  while (items.length < count && !record.overrun) items.push(read());
  return items;
}

const LEGACY_GROUP_TYPES: Record<number, number> = { 6: COMM_LOCATIONS, 4: COMM_GROUP, 5: COMM_SELF };

function readGroup(all: Definitions, record: Cursor): void {
  const [id, , legacyType] = [record.compressed(), record.compressed(), record.u8()];
  const count = record.compressed();
  const membersAt = record.at;
  const members = readList(record, count, () => record.compressed());
  const [type, paradigm] = record.hasMore ? [record.u8(), record.u8()] : [LEGACY_GROUP_TYPES[legacyType], PARADIGM_MPI];
  const flags = record.hasMore ? record.compressed() : 0;
  if (paradigm !== PARADIGM_MPI || record.overrun) return;
  if (type === COMM_LOCATIONS) {
    record.at = membersAt;
    all.world = readList(record, count, () => String(record.compressedBig()));
  } else if (type === COMM_GROUP || type === COMM_SELF) {
    all.rankGroups.set(id, { isSelf: type === COMM_SELF, members, isGlobal: (flags & 1) === 1 });
  }
}

function readRegion(all: Definitions, record: Cursor): void {
  const c = () => record.compressed();
  const [id, name, , , file, line] = [c(), c(), c(), record.u8(), c(), c(), c()];
  const [, role, paradigm] = record.hasMore ? [c(), record.u8(), record.u8()] : [0, 0, 0];
  all.regions.set(id, { name, file, line, role, paradigm });
}

function readMetricMember(all: Definitions, record: Cursor): void {
  const [id, name, description] = [record.compressed(), record.compressed(), record.compressed()];
  const [, mode, , base] = [record.u8(), record.u8(), record.u8(), record.u8()];
  const scale = (base === 0 ? 2 : 10) ** Number(record.compressedSigned());
  all.metricMembers.set(id, { name, description, mode, scale, unit: record.compressed() });
}

function readDefinition(all: Definitions, kind: number, record: Cursor): void {
  const c = () => record.compressed();
  switch (kind) {
    case 5:
      all.ticksPerSecond = record.compressedBig();
      break;
    case 10:
      all.strings.set(c(), record.text());
      break;
    case 12:
      all.systemNodes.set(c(), { name: c(), className: c(), parent: c() });
      break;
    case 13: {
      const [id, name, , systemNode] = [c(), c(), record.u8(), c()];
      all.locationGroups.set(id, { name, systemNode, creator: record.hasMore ? c() : UNDEFINED });
      break;
    }
    case 14: {
      const id = String(record.compressedBig());
      all.locations.set(id, { id, name: c(), type: record.u8(), eventCount: c(), group: c() });
      break;
    }
    case 15:
      readRegion(all, record);
      break;
    case 18:
      readGroup(all, record);
      break;
    case 19:
      readMetricMember(all, record);
      break;
    case 20:
      all.metricClasses.set(c(), readList(record, record.u8(), c));
      break;
    case 21:
      all.classOfMetricInstance.set(c(), c());
      break;
    case 22:
      all.communicators.set(c(), { name: c(), group: c() });
      break;
    case 23:
      all.parameterNames.set(c(), c());
      break;
    case 24: {
      const [id, , communicator] = [c(), c(), c()];
      all.communicatorOfWindow.set(id, communicator);
      break;
    }
    case 33:
      all.sourcePlaces.set(c(), { file: c(), line: c() });
      break;
    case 34:
      all.callingContexts.set(c(), { region: c(), place: c(), parent: c() });
      break;
    case 43:
      all.communicators.set(c(), { name: c(), group: c(), otherGroup: c() });
      break;
  }
}

export function parseDefinitions(bytes: Uint8Array, chunkBytes: number): { all: Definitions; damageAt?: number } {
  const all = new Definitions();
  return {
    all,
    damageAt: readDefinitionRecords(bytes, chunkBytes, (kind, record) => readDefinition(all, kind, record)),
  };
}
