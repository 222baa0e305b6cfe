/** The layout of a .strobe file, which its writer and its reader share. `docs/strobe-file.md` describes it. */
import { FLOAT64, INT32, type Schema } from './columns';
import { COLLECTIVE_SCHEMA, MESSAGE_SCHEMA, SPAN_SCHEMA, type Trace } from './trace';
import type { TrafficTotals } from './traffic';

/** Its first byte and its newline show a transfer that took the file for text. */
export const STROBE_MAGIC = Uint8Array.from('\x89STROBE\n', (letter) => letter.charCodeAt(0));
export const STROBE_VERSION = 1;

/** The version, and the length before each section and each record, are little-endian uint32. */
export const WORD_BYTES = 4;

/** What a section may unpack to. */
export const MOST_SECTION_BYTES = 2 ** 31 - 1;
export const BATCH_ROWS = 1 << 15;

type PairColumn = 'source' | 'target' | 'messages' | 'bytes';

export type StoredTotals = Omit<TrafficTotals, PairColumn> & Record<PairColumn, number[]>;

/** The first section. */
export interface StoredHeader extends Omit<Trace, 'batches' | 'originNs' | 'totals'> {
  originNs: string;
  totals?: StoredTotals[];
  /** By lane. With these, a reference to another lane's span can be checked without that lane. */
  spanCounts: number[];
}

/** One lane's share of its section's tables, which hold the lanes one after the other. */
export interface StoredLane {
  rows: [track: number, depth: number, spans: number][];
  hasSites: boolean;
  /** The length of its spans' arguments, if they have any. */
  argumentBytes?: number;
  sent: number;
  unmatched: number;
  collectives: number;
  /** The length of each of its stretches of `times`. */
  times: number[];
  /** Each has a stretch of `values` as long as its times, which are given by their place in `times`. */
  counters: [counter: number, times: number][];
  /** The same, with a stretch for each field. */
  events: [eventClass: number, times: number][];
}

/** The first record of every later section. */
export interface StoredDirectory {
  firstLane: number;
  lanes: StoredLane[];
}

export interface StoredTable {
  schema: Schema;
  /** The columns of a chain are read row by row as one sequence, of which only the steps are stored. */
  chains: string[][];
}

export const STORED_TABLES = {
  spans: { schema: SPAN_SCHEMA, chains: [['startNs', 'endNs']] },
  sites: { schema: { site: INT32 }, chains: [] },
  argumentOffsets: { schema: { offset: INT32 }, chains: [['offset']] },
  sent: { schema: MESSAGE_SCHEMA, chains: [['sendNs', 'receiveNs'], ['sendSpan'], ['postSpan', 'receiveSpan']] },
  unmatched: { schema: MESSAGE_SCHEMA, chains: [['receiveNs'], ['postSpan', 'receiveSpan']] },
  collectives: { schema: COLLECTIVE_SCHEMA, chains: [['span'], ['instance']] },
  times: { schema: { timeNs: FLOAT64 }, chains: [['timeNs']] },
  values: { schema: { value: FLOAT64 }, chains: [] },
} satisfies Record<string, StoredTable>;

/** The table of the arguments' text. Its one column holds bytes as they are. */
export const ARGUMENT_TEXT = 'argumentText';

export type StoredTableName = keyof typeof STORED_TABLES;

/** Columns that are encoded together: a chain, or one column that is in none. */
export function columnGroups({ schema, chains }: StoredTable): { keys: string[]; isChain: boolean }[] {
  const alone = Object.keys(schema).filter((key) => !chains.flat().includes(key));
  return [...chains.map((keys) => ({ keys, isChain: true })), ...alone.map((key) => ({ keys: [key], isChain: false }))];
}

/** In a batch's metadata, for a group that holds the bits of floats. A group of integers has its starting value. */
export const FLOAT_BITS = 'float';

/** The Arrow column that holds one byte of each of a column's codes. */
export const planeName = (key: string, byte: number): string => `${key}.${byte}`;
