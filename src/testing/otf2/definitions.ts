/** Writes the anchor and the global and local definitions of an OTF2 archive. */
import { Bytes, ChunkedFile, DEFAULT_CHUNK_BYTES, type Encoding, UNDEFINED } from './chunks';

export interface RegionSpec {
  name: string;
  /** By default its index. */
  id?: number;
  file?: string;
  line?: number;
  role?: number;
  /** By default MPI for a name that starts with `MPI_`, and else the compiler's. */
  paradigm?: number;
}

export interface LocalSpec {
  /** Global ids by local id: a list is written as a dense table, and a map as a sparse one. */
  mappings?: Partial<Record<keyof typeof MAPPING_KINDS, number[] | Map<number, number>>>;
  /** The time counts from `originTicks`. */
  clockOffsets?: { time: number; offset: number }[];
}

export interface LocationSpec extends LocalSpec {
  /** By default its index. */
  id?: number | bigint;
  name?: string;
  /** Its process's world rank, by default its index. The first location of a process is the one that MPI knows. */
  rank?: number;
  /** 1 CPU thread, 2 GPU stream, 3 metrics only. */
  type?: number;
  node?: string;
}

export interface CommunicatorSpec {
  name: string;
  /** World ranks. */
  ranks: number[] | 'self';
  /** Makes it an inter-communicator. */
  otherRanks?: number[];
}

export interface MetricMemberSpec {
  name: string;
  /** 0 has accumulated since the start, 0x20 since the last sample, and 0x11 is a level. */
  mode?: number;
  /** 4 uint64, 8 int64, 10 double. */
  valueType?: number;
  /** Of ten. */
  exponent?: number;
  unit?: string;
}

export interface ArchiveSpec extends Encoding {
  creator?: string;
  ticksPerSecond?: number;
  originTicks?: bigint;
  locations: LocationSpec[];
  regions: (string | RegionSpec)[];
  /** Numbered from 1, since 0 is the world. */
  communicators?: CommunicatorSpec[];
  /** The communicator of each window for one-sided transfers. */
  windows?: number[];
  /** The members of each metric. */
  metrics?: MetricMemberSpec[][];
  /** The id of the world's group of locations, which is otherwise apart from those of the groups of ranks. */
  worldLocationsId?: number;
  /** Writes any further definitions. */
  more?(file: ChunkedFile, string: (text: string) => number): void;
}

const MAPPING_KINDS = { regions: 3, metrics: 5, communicators: 6, windows: 8 };
const MPI = 4;
const COMPILER = 2;

export const locationId = ({ locations }: ArchiveSpec, index: number): number | bigint => locations[index].id ?? index;

class GlobalDefinitions {
  readonly file: ChunkedFile;
  private readonly strings = new Map<string, number>();

  constructor(private readonly spec: ArchiveSpec) {
    this.file = new ChunkedFile(spec);
  }

  /** Defines it on first use, and so before the record that refers to it. */
  readonly string = (text: string): number => {
    if (!this.strings.has(text)) {
      this.file.record(10, this.file.fields().c(this.strings.size).z(text));
      this.strings.set(text, this.strings.size);
    }
    return this.strings.get(text) as number;
  };

  /** The fields have a buffer of their own, so that strings can be defined while they are written. */
  define(id: number, write: (fields: Bytes) => Bytes): void {
    this.file.record(id, write(new Bytes(this.spec.bigEndian)));
  }

  /** Returns the main location of each rank. */
  locations(eventCounts: number[]): (number | bigint)[] {
    const { spec, string } = this;
    const nodes = [...new Set(spec.locations.map(({ node = 'node0' }) => node))];
    this.define(12, (f) => f.c(0, string('cluster'), string('machine'), UNDEFINED));
    for (const [i, node] of nodes.entries()) this.define(12, (f) => f.c(i + 1, string(node), string('node'), 0));
    const world: (number | bigint)[] = [];
    for (const [i, { rank = i, node = 'node0' }] of spec.locations.entries()) {
      if (world[rank] !== undefined) continue;
      world[rank] = locationId(spec, i);
      const parent = nodes.indexOf(node) + 1;
      this.define(13, (f) =>
        f
          .c(rank, string(`MPI Rank ${rank}`))
          .u8(1)
          .c(parent, UNDEFINED),
      );
    }
    for (const [i, { rank = i, name = 'Master thread', type = 1 }] of spec.locations.entries()) {
      this.define(14, (f) => f.c(locationId(spec, i), string(name)).u8(type).c(eventCounts[i], rank));
    }
    return world;
  }

  regions(): void {
    const { string } = this;
    for (const [i, given] of this.spec.regions.entries()) {
      const region = typeof given === 'string' ? { name: given } : given;
      const {
        name,
        id = i,
        file = '',
        line = 0,
        role = 1,
        paradigm = name.startsWith('MPI_') ? MPI : COMPILER,
      } = region;
      this.define(15, (f) => {
        f.c(id, string(name), string('')).u8(0);
        return f.c(string(file), line, line, string(name)).u8(role, paradigm).c(0);
      });
    }
  }

  communicators(world: (number | bigint)[]): void {
    const { spec, string } = this;
    const group = (id: number, legacyType: number, type: number, members: (number | bigint)[]): number => {
      this.define(18, (f) =>
        f
          .c(id, string(''))
          .u8(legacyType)
          .c(members.length, ...members)
          .u8(type, MPI)
          .c(0),
      );
      return id;
    };
    group(spec.worldLocationsId ?? 0, 6, 4, world);
    let groups = 1;
    const rankGroup = (ranks: CommunicatorSpec['ranks']) =>
      ranks === 'self' ? group(groups++, 5, 6, []) : group(groups++, 4, 5, ranks);
    const all: CommunicatorSpec[] = [
      { name: 'MPI_COMM_WORLD', ranks: [...world.keys()] },
      ...(spec.communicators ?? []),
    ];
    for (const [id, { name, ranks, otherRanks }] of all.entries()) {
      if (otherRanks) this.define(43, (f) => f.c(id, string(name), rankGroup(ranks), rankGroup(otherRanks), 0, 0));
      else this.define(22, (f) => f.c(id, string(name), rankGroup(ranks), UNDEFINED, 0));
    }
  }

  metrics(): void {
    const { string } = this;
    let count = 0;
    for (const [id, members] of (this.spec.metrics ?? []).entries()) {
      const ids = members.map(({ name, mode = 0, valueType = 4, exponent = 0, unit = '#' }) => {
        this.define(19, (f) =>
          f.c(count, string(name), string('')).u8(0, mode, valueType, 1).c(BigInt(exponent), string(unit)),
        );
        return count++;
      });
      this.define(20, (f) =>
        f
          .c(id)
          .u8(ids.length)
          .c(...ids)
          .u8(0, 2),
      );
    }
  }
}

function anchor(spec: ArchiveSpec, definitionCount: number): Uint8Array {
  const { bigEndian, chunkBytes = DEFAULT_CHUNK_BYTES, creator = '', locations } = spec;
  const bytes = new Bytes(bigEndian).byteOrderMark().z('OTF2').u8(3, 2, 3, 0, 2);
  bytes.u64(chunkBytes).u64(chunkBytes).u8(1, 1).u64(locations.length).u64(definitionCount);
  bytes.z('').z(creator).z('').u32(0).u64(1).u32(0).u32(0);
  return bytes.u8(2, 1, 0).written();
}

/** `eventCounts` is by location. */
export function globalFiles(spec: ArchiveSpec, eventCounts: number[]): { anchor: Uint8Array; definitions: Uint8Array } {
  const all = new GlobalDefinitions(spec);
  all.define(5, (f) => f.c(spec.ticksPerSecond ?? 1e9, spec.originTicks ?? 0, 0, UNDEFINED));
  const world = all.locations(eventCounts);
  all.regions();
  all.communicators(world);
  for (const [id, communicator] of (spec.windows ?? []).entries()) {
    all.define(24, (f) => f.c(id, all.string(`Window ${id}`), communicator, 0));
  }
  all.metrics();
  spec.more?.(all.file, all.string);
  return { anchor: anchor(spec, all.file.count), definitions: all.file.finish() };
}

export function localDefinitions(spec: ArchiveSpec, { mappings = {}, clockOffsets = [] }: LocalSpec): Uint8Array {
  const file = new ChunkedFile(spec);
  for (const [kind, table] of Object.entries(mappings)) {
    const fields = file.fields().u8(MAPPING_KINDS[kind as keyof typeof MAPPING_KINDS]);
    if (table instanceof Map)
      fields
        .c(table.size)
        .u8(1)
        .c(...[...table].flat());
    else
      fields
        .c(table.length)
        .u8(0)
        .c(...table);
    file.record(5, fields);
  }
  for (const { time, offset } of clockOffsets) {
    const ticks = (spec.originTicks ?? 0n) + BigInt(time);
    file.record(6, file.fields().u64(ticks).c(BigInt(offset)).u64(0));
  }
  return file.finish();
}
