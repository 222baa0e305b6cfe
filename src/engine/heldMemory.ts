import type { TimelineIndex } from '../analysis/lod/viewport';
import { buffersOf } from '../model/columns';
import type { LaneBatch } from '../model/trace';

/** Bytes by table, each with its index. `total` also counts the unused ends of buffers. */
export interface HeldMemory {
  spans: number;
  counters: number;
  messages: number;
  collectives: number;
  events: number;
  total: number;
}

export function heldMemory(index: TimelineIndex): HeldMemory {
  const { batches } = index.trace;
  const bytesOf = (columns: (batch: LaneBatch) => ArrayBufferView[]) =>
    [...new Set(batches.flatMap(columns))].reduce((sum, { byteLength }) => sum + byteLength, 0);
  const indexes = index.bytes();
  const columnBuffers = [...buffersOf(batches)].reduce((sum, { byteLength }) => sum + byteLength, 0);
  return {
    spans: bytesOf(({ spans: { args, ...columns } }) => Object.values({ ...columns, ...args })) + indexes.tiles,
    counters: bytesOf(({ counters }) => counters.flatMap(({ timeNs, value }) => [timeNs, value])) + indexes.counters,
    messages: bytesOf(({ sent, unmatched }) => [sent, unmatched].flatMap(Object.values)) + indexes.messages,
    collectives: bytesOf(({ collectives }) => Object.values(collectives)),
    events: bytesOf(({ events }) => events.flatMap(({ timeNs, fields }) => [timeNs, ...fields])),
    total: columnBuffers + indexes.tiles + indexes.counters + indexes.messages,
  };
}
