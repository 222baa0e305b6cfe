/** Decides what a state, an event type or a value becomes in the model. */
import {
  CALLER_FUNCTION,
  CALLER_LINE,
  COMMUNICATOR,
  MOST_CALLER_LEVELS,
  MPI_COLLECTIVE,
  SENT_BYTES,
  STATES,
} from '../../model/extraeNumbers';
import { isMpiCall, mpiCategory } from '../../model/mpi';
import type { Region } from '../../model/sink';
import type { Counter, EventClass, Frame, Site, Track } from '../../model/trace';
import * as extrae from './extrae';
import type { Pcf } from './labels';

export const CALL = 0;
export const COUNTER = 1;
export const CALLER = 2;
export const COLLECTIVE_FACT = 3;
/** A step function on a track of its own. */
export const STEPS = 4;
export const INSTANT = 5;

const STATE_TRACK: Track = { name: 'State', kind: 'state' };
const CALL_TRACK: Track = { name: 'Calls', kind: 'stack' };

const callerLevel = (type: number, base: number): number =>
  type > base && type <= base + MOST_CALLER_LEVELS ? type - base : 0;

const UNRESOLVED = /^(Unresolved|_NOT_Found)$/;

/** `71 (balance.F90, epoch2d)`. Line 0 means that it is not known. */
function parseLineLabel(label: string): Frame {
  const [, line, file] = /^(\d+) \(([^,)]*)/.exec(label) ?? [];
  if (file === undefined) return { file: label };
  return UNRESOLVED.test(file) ? {} : { file, line: Number(line) || undefined };
}

export class Meanings {
  /** `numericTypes` are types that no .pcf describes and whose values look like measurements. */
  constructor(
    private readonly pcf: Pcf,
    private readonly numericTypes: Set<number>,
  ) {}

  kindOf(type: number): number {
    const declared = this.pcf.eventTypes.get(type);
    if (extrae.isMpiType(type) || extrae.CALL_TYPES.has(type)) return CALL;
    if (callerLevel(type, CALLER_FUNCTION) || callerLevel(type, CALLER_LINE)) return CALLER;
    if (extrae.isFunctionLineType(type)) return CALLER;
    if (type >= SENT_BYTES && type <= COMMUNICATOR) return COLLECTIVE_FACT;
    if (extrae.isHardwareCounterType(type) || extrae.isUsageType(type)) return COUNTER;
    if (extrae.isNoteType(type)) return INSTANT;
    if (declared) return declared.values.size > 0 ? STEPS : COUNTER;
    return this.numericTypes.has(type) ? COUNTER : STEPS;
  }

  state(state: number): Region {
    const [standard, category = 'unknown'] = STATES[state] ?? [];
    // A .pcf that numbers its states otherwise must not get Extrae's names for those it leaves out.
    const text = this.pcf.states.get(state) ?? (this.pcf.states.size === 0 ? standard : undefined);
    return { name: { text: text ?? `Unknown state ${state}`, category }, track: STATE_TRACK };
  }

  /** The region that a `CALL` or `STEPS` value enters. */
  region(type: number, value: string): Region {
    const label = this.valueLabel(type, value);
    const family = String(type);
    if (extrae.isMpiType(type)) {
      const text = label ?? extrae.MPI_CALLS.get(Number(value)) ?? `MPI_call_${value}`;
      const category = type === MPI_COLLECTIVE ? 'collective' : type === 50000005 ? 'io' : mpiCategory(text);
      return { name: { text, category }, track: CALL_TRACK, family, replaces: true };
    }
    const call = extrae.CALL_TYPES.get(type);
    if (!call) {
      const track: Track = { name: this.typeLabel(type), kind: 'values' };
      return { name: { text: label ?? value, category: 'unknown' }, track, family, replaces: true };
    }
    const text = call.byValue ? (label ?? `${call.name} ${value}`) : call.name;
    const category = isMpiCall(text) ? mpiCategory(text) : call.category;
    return { name: { text, category, flush: call.flush }, track: CALL_TRACK, family, replaces: !call.nests };
  }

  counter(type: number): Counter {
    const label = this.typeLabel(type);
    const hardware = extrae.isHardwareCounterType(type) || label.includes('PAPI_');
    if (!hardware) return { name: label, mode: 'level' };
    const [, name = label, description] = /^(\S+) \(?\[(.*)\]\)?$/.exec(label) ?? [];
    return { name, description, mode: 'delta', role: extrae.counterRole(label) };
  }

  /** What a counter's values are divided by. */
  divisor(type: number): number {
    return 10 ** (this.pcf.eventTypes.get(type)?.precision ?? 0);
  }

  eventClass(type: number): EventClass {
    const fields: EventClass['fields'] = [
      { name: 'value', type: 'number' },
      { name: 'label', type: 'text' },
    ];
    return { name: this.typeLabel(type), fields };
  }

  valueLabel(type: number, value: string): string | undefined {
    return this.pcf.eventTypes.get(type)?.values.get(value);
  }

  /** From the `CALLER` pairs of one line. A value without a label is an address. */
  site(pairs: [type: number, value: string][]): Site {
    const frames: Frame[] = [];
    for (const [type, value] of pairs) {
      const label = this.valueLabel(type, value);
      if (label !== undefined && UNRESOLVED.test(label)) continue;
      const functionLevel = callerLevel(type, CALLER_FUNCTION);
      const level = functionLevel || callerLevel(type, CALLER_LINE);
      const known = functionLevel
        ? { function: label ?? `0x${BigInt(value).toString(16)}` }
        : label && parseLineLabel(label);
      frames[level] = { ...frames[level], ...known };
    }
    return frames.filter((frame) => frame.function !== undefined || frame.file !== undefined);
  }

  private typeLabel(type: number): string {
    return this.pcf.eventTypes.get(type)?.label ?? extrae.TYPE_LABELS.get(type) ?? `Type ${type}`;
  }
}
