import type { Scope } from '../../model/scope';

/** How often a name occurs. Lists of them have the most frequent first. */
export interface NameCount {
  name: string;
  count: number;
}

export interface FieldValue {
  name: string;
  /** As it is shown. A call stack has a line for each function. */
  value: string;
}

export interface EventDetails {
  name: string;
  timeNs: number;
  lane: number;
  /** In a system's trace. Thread 0, the idle task, has `NONE` for its lane. */
  thread?: { tid: number; lane: number };
  /** Its byte offset in its file. */
  position?: number;
  /** Those that it has, but for its thread and its position. */
  fields: FieldValue[];
}

/** The events of a scope that pass a filter, by time, then lane, then position. */
export interface EventList {
  scope: Scope;
  filter?: string;
  /** From an earlier page of the same list. With it, a worker that has not seen the filter need not run it. */
  matches?: Uint32Array;
}

/** The first event at `ns` on this lane or a later one, or else the first after `ns`. */
export interface EventPlace {
  ns: number;
  lane?: number;
}

export interface EventPage {
  /** The length of the whole list. */
  total: number;
  /** The place in it of the first of `events`. */
  first: number;
  events: EventDetails[];
  /** Present only where it can be passed between threads without a copy. */
  matches?: Uint32Array;
}

/** What a filter can ask of any event. A field of such a name is written with a dot before it. */
export const FILTER_KEYS = ['name', 'time', 'lane', 'cpu', 'tid', 'thread'] as const;

const quote = (text: string, isPlain: RegExp): string =>
  isPlain.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;

/** The term of a filter that asks for exactly this value. */
export const filterTerm = (key: (typeof FILTER_KEYS)[number], value: string): string =>
  `${key}=${quote(value, /^[\w./:+-]+$/)}`;

/** The same for a field, whatever its name. */
export function fieldTerm({ name, value }: FieldValue): string {
  const isTaken = /^(\.|(or|and|not)$)/i.test(name) || FILTER_KEYS.some((key) => key === name.toLowerCase());
  return `${quote(isTaken ? `.${name}` : name, /^[\w.[\]]+$/)}=${quote(value, /^[\w./:+-]+$/)}`;
}
