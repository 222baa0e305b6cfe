/** One location's own definitions: how its ids and its clock relate to the global ones. */
import { type Cursor, readDefinitionRecords } from './cursor';
import { readList } from './definitions';

export const STRING_IDS = 0;
export const REGION_IDS = 3;
export const METRIC_IDS = 5;
export const COMMUNICATOR_IDS = 6;
export const PARAMETER_IDS = 7;
export const WINDOW_IDS = 8;
export const CALLING_CONTEXT_IDS = 10;

const USED_MAPPINGS = [
  STRING_IDS,
  REGION_IDS,
  METRIC_IDS,
  COMMUNICATOR_IDS,
  PARAMETER_IDS,
  WINDOW_IDS,
  CALLING_CONTEXT_IDS,
];

/** By local id, dense or sparse. */
type Mapping = Float64Array | Map<number, number>;

export interface ClockOffset {
  localTicks: bigint;
  offsetTicks: bigint;
}

export interface LocalDefinitions {
  /** By kind of id. */
  mappings: (Mapping | undefined)[];
  /** None or at least two: the library corrects nothing by a single one. */
  clockOffsets: ClockOffset[];
}

export function globalId({ mappings }: LocalDefinitions, kind: number, id: number): number {
  const mapping = mappings[kind];
  return (mapping instanceof Map ? mapping.get(id) : mapping?.[id]) ?? id;
}

function readMapping(record: Cursor): Mapping {
  const c = () => record.compressed();
  const [count, isSparse] = [c(), record.u8() === 1];
  if (isSparse) return new Map(readList(record, count, (): [number, number] => [c(), c()]));
  return Float64Array.from(readList(record, count, c));
}

export function parseLocalDefinitions(
  bytes: Uint8Array,
  chunkBytes: number,
): { local: LocalDefinitions; damageAt?: number } {
  const mappings: LocalDefinitions['mappings'] = [];
  const offsets: ClockOffset[] = [];
  const damageAt = readDefinitionRecords(bytes, chunkBytes, (id, record) => {
    if (id === 5) {
      const kind = record.u8();
      if (USED_MAPPINGS.includes(kind)) mappings[kind] = readMapping(record);
    } else if (id === 6) {
      const offset = { localTicks: record.u64(), offsetTicks: record.compressedSigned() };
      const last = offsets.at(-1);
      if (!record.overrun && (!last || last.localTicks < offset.localTicks)) offsets.push(offset);
    }
  });
  return { local: { mappings, clockOffsets: offsets.length >= 2 ? offsets : [] }, damageAt };
}
