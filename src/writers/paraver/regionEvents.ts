/** The pairs that enter a span and that give its callers, each encoded once. */
import { MOST_CALLER_LEVELS } from '../../model/extraeNumbers';
import type { Frame, SpanRow, Trace } from '../../model/trace';
import * as extrae from './extrae';
import type { DeclaredType, Labels } from './labels';
import { encodeFields } from './lines';

export interface Entry {
  type: number;
  pair: Uint8Array;
}

/** Labelled values start here, clear of most that are their own labels. */
const FIRST_LABELLED_STEP = 1_000_000;

/** The label ends at a comma or a bracket. */
const lineLabel = ({ file = 'Unresolved', line = 0 }: Frame): string => `${line} (${file.replace(/[,)]/g, '_')})`;

function entry(declared: DeclaredType, value: number | string): Entry {
  declared.closes = true;
  return { type: declared.type, pair: encodeFields([declared.type, value]) };
}

export class RegionEvents {
  private readonly calls: (Entry | undefined)[];
  private readonly others = new Map<string, Entry>();
  private readonly steps = new Map<string, Map<number, Entry>>();
  private readonly sites = new Map<number, Uint8Array>();

  constructor(
    private readonly trace: Trace,
    private readonly labels: Labels,
  ) {
    this.calls = trace.names.map(() => undefined);
  }

  call(name: number): Entry {
    this.calls[name] ??= this.define(name, ...extrae.callEvent(this.trace.names[name]));
    return this.calls[name];
  }

  /** The call under another type, for where its own will not do. */
  callAs(name: number, type: extrae.EventType): Entry {
    const key = `${type[0]} ${name}`;
    const known = this.others.get(key) ?? this.define(name, type, 1);
    this.others.set(key, known);
    return known;
  }

  /** Gives the entries, by name, of a row that is no stack. Each such row is a type. */
  stepsOf({ track, depth }: SpanRow): (name: number) => Entry {
    const key = `track ${track} ${depth}`;
    const label = this.trace.tracks[track].name + (depth > 0 ? ` (${depth + 1})` : '');
    const entries = this.steps.get(key) ?? new Map<number, Entry>();
    this.steps.set(key, entries);
    const define = (name: number): Entry => {
      const { text, flush } = this.trace.names[name];
      const step = flush ? this.call(name) : this.defineStep(key, label, text);
      entries.set(name, step);
      return step;
    };
    return (name) => entries.get(name) ?? define(name);
  }

  callers(site: number): Uint8Array {
    const known = this.sites.get(site) ?? this.defineCallers(site);
    this.sites.set(site, known);
    return known;
  }

  private define(name: number, type: extrae.EventType, least: number): Entry {
    const declared = this.labels.declare(type);
    return entry(declared, declared.numberOf(this.trace.names[name].text, least));
  }

  /** A value that had no label keeps its number. */
  private defineStep(key: string, label: string, text: string): Entry {
    const declared = this.labels.allot(key, extrae.FIRST_TYPE.steps, label);
    const isNumber = /^[1-9]\d{0,19}$/.test(text) && BigInt(text) < 2n ** 64n;
    if (!isNumber || Number(text) <= Number.MAX_SAFE_INTEGER / 2) {
      return entry(declared, declared.numberOf(text, isNumber ? Number(text) : FIRST_LABELLED_STEP));
    }
    declared.givenLabels.set(text, text);
    return entry(declared, text);
  }

  private defineCallers(site: number): Uint8Array {
    const pair = (type: extrae.EventType, text: string) => [type[0], this.labels.declare(type).numberOf(text, 1)];
    const frames = this.trace.sites[site].slice(0, MOST_CALLER_LEVELS);
    return encodeFields(
      frames.flatMap((frame, i) => [
        ...(frame.function === undefined ? [] : pair(extrae.callerFunction(i + 1), frame.function)),
        ...(frame.file === undefined ? [] : pair(extrae.callerLine(i + 1), lineLabel(frame))),
      ]),
    );
  }
}
