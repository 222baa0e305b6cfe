/** What Strobe's Chrome JSON says under the key `strobe`, which other viewers skip. `docs/chrome.md` describes it. */
import type { Category } from './category';
import type { Communicator, Counter, Lane, Name, NameRole, Track } from './trace';

export const CHROME_EXPORT_VERSION = 1;

export type ExportedLane = Pick<Lane, 'key' | 'name' | 'kind' | 'parent' | 'rank' | 'id' | 'repeats' | 'clock'> & {
  rest?: Pick<Name, 'text' | 'category'>;
};

/** What the slices of one `cat` have in common. */
export interface SliceKind {
  cat: string;
  category: Category;
  group?: string;
  role?: NameRole;
  track: Track;
}

export interface ExportHeader {
  version: typeof CHROME_EXPORT_VERSION;
  lanes: ExportedLane[];
  kinds: SliceKind[];
  counters: Counter[];
  communicators: Communicator[];
  lacksSizes?: boolean;
  isLogical?: boolean;
}

/** A lane's tracks are threads of their own. Viewers give thread 0 a meaning, so the first is 1. */
export const tidOf = (lane: number, place: number, laneCount: number): number => 1 + lane + place * laneCount;

export const laneOfTid = (tid: number, laneCount: number): number => (tid - 1) % laneCount;

/** How the arguments of a collective's span start. */
export const COLLECTIVE_ARGUMENTS = '{"collective":';
