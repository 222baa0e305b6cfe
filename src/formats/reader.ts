import type { Piece, Source } from '../io/source';
import type { FaultLog } from '../model/diagnostics';
import type { Layout, Sink } from '../model/sink';

/** A share of the input, as plain data that any worker can take. */
export interface Part<Label> {
  piece: Piece;
  /** What the reader needs to know about this piece, such as its file. */
  label: Label;
}

export interface Plan<Context, Label> {
  layout: Layout;
  /** What all parts need. It is plain data, posted to each worker once. */
  context: Context;
  /** What the parts' `storedBytes` add up to. */
  storedBytes: number;
  /** Whether a part tends to have records of every lane, as in one file that is sorted by time. */
  isInterleaved?: boolean;
  /** Parts of about `partBytes`. Each lane's records come in the order of the parts. */
  parts(partBytes: number): AsyncIterable<Part<Label>>;
  /** For a trace of slices whose parts are cut by a guess: if their notes show that it was wrong, a surer plan. */
  revise?(notes: unknown[]): Plan<Context, Label> | undefined;
}

/** The files of one recorded run. */
export interface Run<Context = unknown, Label = unknown> {
  /** The path of the file that stands for it. */
  path: string;
  /** Reads headers and definitions. It throws, with a sentence for the user, if nothing can be read. */
  plan(faults: FaultLog): Promise<Plan<Context, Label>>;
}

/** A run that Strobe saved. It holds built tables, so it has no parts for a sink. */
export interface StoredRun {
  path: string;
  stored: Source;
}

export interface Reader<Context = unknown, Label = unknown> {
  /** The `format` of its traces. */
  id: string;
  /** Finds this format's runs, by content. */
  findRuns(sources: Source[]): Run<Context, Label>[] | Promise<Run<Context, Label>[]>;
  /** Looks harder, or accepts less evidence. It is asked only if no reader finds a run, and is given no companions. */
  searchRuns?(sources: Source[]): Promise<Run<Context, Label>[]>;
  /** If the sources hold files of this format but no run, says what else is needed. */
  explainStrays(sources: Source[]): string | undefined;
  /** Nothing refers to a part's bytes after `read`, so their memory may serve for the next. */
  keepsNoBytes?: boolean;
  /** Loads what `read` needs for some traces only. */
  prepare?(context: Context): Promise<void> | undefined;
  read(context: Context, label: Label, bytes: Uint8Array, sink: Sink): void;
}
