/**
 * How a run of a Cell Broadband Engine lies in the `Trace`. SPE times are aligned as they are read, so all lanes share
 * one `clock`. Lanes, in three groups:
 *
 * - `thread`: a thread of the PPE. Its calls are on the `Calls` track, and the time between them is computation.
 *   A `stream` lane beside them has the kernel's records.
 * - `context`, with its `id`: a virtual SPE. It has its calls; a `State` that computes during each run and is runnable
 *   between runs; and a `shown` track for each DMA tag, with a span for as long as any command of that tag is pending.
 * - `spe`, with its `id`: a physical SPE. It `repeats` the spans and messages of the contexts, cut to their runs on it,
 *   and has a `shown` track that says which context holds it (`Name.lane`).
 *
 * Each record is an event on the lane that wrote it, stamped at the end of its interval. Its fields are followed by
 * `DURATION_FIELD` if it is an interval, and by its `position`. A word that passes a mailbox is a `mailbox` message
 * from the end of the write to the end of the read, with the place in `MAILBOXES` as its tag.
 */
import type { Category } from './category';

/** One stay of a context on an SPE. The runs of one context, and those on one SPE, do not overlap. */
export interface CellRun {
  startNs: number;
  endNs: number;
  lane: number;
  /** `NONE` if no switch says where it ran. */
  speLane: number;
  /** From 0 in each context. */
  run: number;
  /** How often its decrementer passed zero. */
  wraps: number;
  /**
   * When its first record can have been, in ticks from the first stamp of the timebase. A bound that nothing sets is
   * absent, and a run without records has neither.
   */
  loTicks?: number;
  hiTicks?: number;
}

export interface CellTable {
  /** Absent if only the kernel's switches were logged. */
  timebaseHz?: number;
  /** It comes from a model, not from hardware. */
  isSimulated: boolean;
  /** What one record costs the core that writes it; 0 if that is not known. */
  ppeRecordNs: number;
  speRecordNs: number;
  /** By how much stamps may contradict the order of the records. The truth can lie that far outside a run's bounds. */
  slackTicks: number;
  /** By start. */
  runs: CellRun[];
}

export const DURATION_FIELD = 'durationNs';
export const DMA_TAGS = 32;
export const MAILBOXES = ['inbound', 'outbound', 'outbound interrupt'] as const;

/** What the time in a call is spent on. `run` is a PPE thread's sleep while its context runs. */
export const CALL_CATEGORIES = {
  user: 'compute',
  setup: 'system',
  run: 'idle',
  mailbox: 'p2p',
  signal: 'p2p',
  dma: 'dma',
  tagWait: 'wait',
  lock: 'lock',
  unlock: 'lock',
  dacs: 'io',
  dacsWait: 'io',
  other: 'unknown',
} as const satisfies Record<string, Category>;

export type CallKind = keyof typeof CALL_CATEGORIES;

export interface CellCall {
  kind: CallKind;
  /** Without these fields a record of it cannot be interpreted. */
  needs?: string[];
  /** It takes data in: a read of a mailbox or a signal, or a DMA get. */
  reads?: boolean;
  /** A place in `MAILBOXES`. */
  box?: number;
}

const dma = (reads: boolean): CellCall => ({ kind: 'dma', needs: ['tag', 'size'], reads });

/** By the name of the traced function. Any other name is of the kind `other`. */
export const CELL_CALLS = new Map<string, CellCall>(
  Object.entries({
    trace_start: { kind: 'other' },
    trace_end: { kind: 'other' },
    switch_in: { kind: 'other', needs: ['ctx', 'spe'] },
    switch_out: { kind: 'other', needs: ['ctx'] },
    spe_context_create: { kind: 'setup' },
    spe_program_load: { kind: 'setup' },
    spe_context_destroy: { kind: 'setup' },
    spe_context_run: { kind: 'run' },
    spe_in_mbox_write: { kind: 'mailbox', needs: ['ctx'], box: 0 },
    spe_out_mbox_read: { kind: 'mailbox', needs: ['ctx'], box: 1, reads: true },
    spe_out_intr_mbox_read: { kind: 'mailbox', needs: ['ctx'], box: 2, reads: true },
    spe_signal_write: { kind: 'signal' },
    spe_start: { kind: 'other' },
    spe_end: { kind: 'other' },
    mfc_get: dma(true),
    mfc_getf: dma(true),
    mfc_getb: dma(true),
    mfc_put: dma(false),
    mfc_putf: dma(false),
    mfc_putb: dma(false),
    mfc_read_tag_status_all: { kind: 'tagWait', needs: ['mask'] },
    spu_read_in_mbox: { kind: 'mailbox', box: 0, reads: true },
    spu_write_out_mbox: { kind: 'mailbox', box: 1 },
    spu_write_out_intr_mbox: { kind: 'mailbox', box: 2 },
    spu_read_signal1: { kind: 'signal', reads: true },
    spu_read_signal2: { kind: 'signal', reads: true },
    mutex_lock: { kind: 'lock', needs: ['lock'] },
    mutex_unlock: { kind: 'unlock', needs: ['lock'] },
    dacs_get: { kind: 'dacs', needs: ['wid'] },
    dacs_put: { kind: 'dacs', needs: ['wid'] },
    dacs_wait: { kind: 'dacsWait', needs: ['wid'] },
    user_event: { kind: 'user' },
    user_interval: { kind: 'user' },
  } satisfies Record<string, CellCall>),
);

export const callKind = (name: string): CallKind => CELL_CALLS.get(name)?.kind ?? 'other';

/** The names of the spans that no record gives. No call's name has a space in it, so none can be taken for one. */
export const CELL_STATES = {
  ppe: { text: 'PPE compute', category: 'compute' },
  spe: { text: 'SPE compute', category: 'compute' },
  /** In a kernel's log, which does not say what a context does there. */
  bound: { text: 'On an SPE', category: 'compute' },
  out: { text: 'Switched out', category: 'runnable' },
} as const satisfies Record<string, { text: string; category: Category }>;
