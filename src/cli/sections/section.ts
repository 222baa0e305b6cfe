import type { Engine, OpenTrace, Streamed, Structure, TraceInfo, TrafficRequest } from '../../engine/api';
import type { Scope } from '../../model/scope';
import type { EventDetail } from '../../model/sink';

/** What a part of a run cannot tell of some keys. */
export interface KeyLimit {
  keys: string[];
  message: string;
}

export interface Subject {
  engine: Engine;
  trace: OpenTrace;
  scope: Scope;
  /** The scope's loops, found once for all sections. */
  structure(): Promise<Structure>;
  /** The scope again, with the kinds, communicator and algorithms that were chosen. */
  traffic: TrafficRequest;
  runWasChosen: boolean;
  limits: KeyLimit[];
  /** Of a streamed trace, if the question is about its whole run: what the first pass found. */
  whole?: Streamed;
  /** Of a streamed trace: the keys that are of its open window. */
  windowKeys?: string[];
}

/** One key of the report. */
export interface Section {
  /** Whether the trace can feed it. A key that is asked for by name is computed regardless. */
  applies(info: TraceInfo): boolean;
  /** Unless some key does, the trace is opened without its counters. */
  needsCounters?: boolean;
  /** The trace is opened with the most that some key needs of its events; by default `none`. */
  needsEvents?: EventDetail;
  /** The rare trace for which it needs all fields. Unless the key is named, such a trace is found out and read again. */
  needsFieldsOf?(info: TraceInfo): boolean;
  compute(subject: Subject): Promise<{ json: unknown; lines(): string[] }>;
}

export const headed = (heading: string, lines: string[]): string[] => [heading, ...lines.map((line) => `  ${line}`)];
