import { type Meaning, meaningOf } from './meanings';
import {
  type Splitter,
  splitArguments,
  splitNumberedCall,
  splitPairs,
  splitRequest,
  splitResult,
  splitSwitch,
  splitWakeup,
} from './payloads';
import type { TextContext } from './textPlan';

/** All the events of one name, in one part. */
export interface EventType {
  id: number;
  name: string;
  kind: Meaning['kind'] | 'rename' | undefined;
  /** How its text opens and closes functions or slices, if it does. */
  slices: 'marker' | 'graphEntry' | 'graphExit' | undefined;
  /** The name of its system call. */
  call: string;
  /** That name's label, once it has one. */
  callLabel: number | undefined;
  /** Absent if its text is free, and is kept as one message. */
  split: Splitter | undefined;
  isSample: boolean;
  classCount: number;
  /** Its class when fields are left out, once it has one. */
  bareReading: number | undefined;
}

const SPLITTERS: Partial<Record<string, Splitter>> = {
  switch: splitSwitch,
  waking: splitWakeup,
  wakeup: splitWakeup,
  wakeupNew: splitWakeup,
  enterCall: splitArguments,
  leaveCall: splitResult,
  enterNumberedCall: splitNumberedCall,
  leaveNumberedCall: splitNumberedCall,
  issueRequest: splitRequest,
  completeRequest: splitRequest,
};

/** Events that carry what a program chose to print. */
const FREE_TEXT = /(^|:)(b?print|bputs|console|bpf_trace_printk|\w*tracing_mark_write|0)$/;

const MARKER = /^(\w*tracing_mark_write|print|0)$/;
const GRAPH = new Map<string, EventType['slices']>([
  ['funcgraph_entry', 'graphEntry'],
  ['funcgraph_exit', 'graphExit'],
]);

/** A kernel has about 3,000 tracepoints. Names past this many in one part are noise, and share one type. */
const MOST_TYPES = 8192;

export class EventTypes {
  readonly all: EventType[] = [];
  private readonly byName = new Map<string, EventType>();

  constructor(private readonly context: TextContext) {}

  named(given: string, isSample = false): EventType {
    const name = this.all.length < MOST_TYPES || this.byName.has(given) ? given : 'other';
    const known = this.byName.get(name);
    if (known) return known;
    const meaning = isSample ? undefined : meaningOf(name);
    const kind = meaning?.kind ?? (/^(task:)?task_rename$/.test(name) ? 'rename' : undefined);
    const isFree = !kind && (FREE_TEXT.test(name) || this.context.freeTextNames.includes(name));
    const type: EventType = {
      id: this.all.length,
      name,
      kind,
      slices: MARKER.test(name) ? 'marker' : GRAPH.get(name),
      call: meaning && 'call' in meaning ? meaning.call : '',
      callLabel: undefined,
      split: isFree
        ? undefined
        : (SPLITTERS[kind ?? ''] ?? (/(^|:)block_(rq|io)_/.test(name) ? splitRequest : splitPairs)),
      isSample,
      classCount: 0,
      bareReading: undefined,
    };
    this.all.push(type);
    this.byName.set(name, type);
    return type;
  }
}
