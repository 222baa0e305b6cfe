/** What the `cell` analysis says of a scope. Times are cut to the scope, and a record counts where it ends. */
import type { Category } from '../../model/category';
import type { CellRun } from '../../model/cell';
import type { TimeRange } from '../../model/scope';

/** The shares of a lane's time, in stacking order, each with the category whose colour it has on the timeline. */
export const CELL_TIMES = {
  compute: { label: 'Compute', category: 'compute' },
  tracing: { label: 'Tracing', category: 'overhead' },
  tagWait: { label: 'DMA wait', category: 'wait' },
  mailbox: { label: 'Mailbox', category: 'p2p' },
  lock: { label: 'Lock', category: 'lock' },
  dacs: { label: 'DaCS', category: 'io' },
  setup: { label: 'Set-up', category: 'system' },
  other: { label: 'Other calls', category: 'unknown' },
  switchedOut: { label: 'Switched out', category: 'runnable' },
  /** An SPE that holds none of the scope's contexts, or a PPE thread asleep while its context runs. */
  idle: { label: 'Idle', category: 'idle' },
} as const satisfies Record<string, { label: string; category: Category }>;

export type CellTimeKind = keyof typeof CELL_TIMES;

/** What each antipattern measures, and from where on it is reported. `docs/cell.md` has the further conditions. */
export const ANTIPATTERNS = {
  'single-buffered-dma': { threshold: 0.1, measure: 'SPE time in waits that directly follow their DMA command' },
  'small-dma': { threshold: 0.25, measure: 'DMA commands under 128 bytes' },
  'misaligned-dma': { threshold: 0.25, measure: 'DMA commands of 128 bytes or more, off a cache line' },
  'mailbox-stall': { threshold: 0.2, measure: 'SPE time in mailboxes and signals, less the first and last read' },
  'spe-imbalance': { threshold: 0.2, measure: 'the mean SPE’s compute, short of the busiest one’s' },
  oversubscription: { threshold: 0.1, measure: 'time in spe_context_run without an SPE' },
  'startup-cost': { threshold: 0.2, measure: 'time spent creating, loading and destroying contexts' },
  'lock-contention': { threshold: 0.1, measure: 'SPE time waiting for the most contended lock' },
  'serial-dacs': { threshold: 0.2, measure: 'time in dacs_wait' },
} as const;

export type Antipattern = keyof typeof ANTIPATTERNS;

export const CACHE_LINE_BYTES = 128;

/** Above this share of a lane, writing its records distorts what the lane shows. */
export const MOST_TRACING_SHARE = 0.1;
/** A lane with fewer records is hardly longer than they are. */
const FEWEST_RECORDS = 8;

/** A place on the timeline. A DMA command is an instant. */
export interface CellInstance extends TimeRange {
  lane: number;
}

export interface CellLaneTime {
  lane: number;
  ns: Record<CellTimeKind, number>;
  /** The length of its runs; for a PPE thread, from its first record to its last. */
  activeNs: number;
  runs: number;
  records: number;
  /** Records times their cost, over `activeNs`. `ns.tracing` is that time, as far as there was compute to take it off. */
  tracingShare: number;
}

export interface CellWaits {
  count: number;
  totalNs: number;
  /** Absent if there is none. */
  longest?: CellInstance;
}

/** All calls of one name on one lane. */
export interface CellCallWaits extends CellWaits {
  lane: number;
  name: string;
  kind: CellTimeKind;
}

export interface DmaCommands {
  count: number;
  bytes: number;
  /** Some dozens, spread evenly over all of them, by time. */
  examples: (CellInstance & { bytes: number })[];
}

/** Holds the values from `least` to `most`. */
export interface DmaBin extends DmaCommands {
  least: number;
  most: number;
}

export interface CellDma {
  gets: number;
  puts: number;
  /** A bin for each doubling of the size, from the smallest that occurs to the largest. */
  bySize: DmaBin[];
  /**
   * By the largest power of two, up to a cache line, that divides both addresses: always eight bins, from 1 to 128.
   * Commands that were recorded without an address are in none.
   */
  byAlignment: DmaBin[];
  /** Under a cache line. */
  small: DmaCommands;
  /** A cache line or more, with an address that is not on one. */
  misaligned: DmaCommands;
  waits: CellWaits;
  /** Waits that follow their command at once and leave nothing pending, so that nothing overlaps the transfer. */
  bareWaits: CellWaits & { examples: CellInstance[] };
}

/** One lock, as the SPEs use it. */
export interface CellLock {
  address: string;
  calls: number;
  /** The calls that found it taken. */
  misses: CellWaits;
  /** How often a context lost its SPE while it held the lock. */
  holderSwitches: number;
}

export interface CellDacs {
  transfers: number;
  /** Those issued while their lane had none pending. */
  alone: number;
  waits: CellWaits;
}

export interface CellRunRow extends CellRun {
  ctx: number;
  /** Absent if it is not known. */
  spe?: number;
  /** The width of its bounds. Its records are drawn in the middle of them. Absent if a bound is. */
  uncertaintyNs?: number;
}

export interface CellReport {
  isSimulated: boolean;
  timebaseHz?: number;
  slackTicks: number;
  /** The scope's length, and the summed length of its runs. */
  scopeNs: number;
  runNs: number;
  /** The machine's SPEs. */
  spes: number;
  contexts: number;
  dmaCommands: number;
  dmaBytes: number;
  /** Words written, in both directions. */
  mailboxMessages: number;
  signals: number;
  time: { spes: CellLaneTime[]; contexts: CellLaneTime[]; threads: CellLaneTime[] };
  dma: CellDma;
  /** Mailbox, signal, lock, DaCS and set-up calls; most time first. */
  calls: CellCallWaits[];
  /** The SPEs' mailbox and signal calls, but for each context's first and last read. */
  mailboxStalls: CellWaits;
  /** Most waiting first. */
  locks: CellLock[];
  dacs: CellDacs;
  /** The contexts' stretches without an SPE. */
  switchedOut: CellWaits;
  /** The most calls of `spe_context_run` that are open at once. */
  mostContextsAtOnce: number;
  /** Those that touch the scope, whole, by start. */
  runs: CellRunRow[];
  measures: Record<Antipattern, number>;
}

/** The contexts and PPE threads whose tracing overhead is worth a warning, the worst first. */
export const heavilyTraced = ({ time }: CellReport): CellLaneTime[] =>
  [...time.contexts, ...time.threads]
    .filter(({ tracingShare, records }) => tracingShare > MOST_TRACING_SHARE && records >= FEWEST_RECORDS)
    .sort((a, b) => b.tracingShare - a.tracingShare);
