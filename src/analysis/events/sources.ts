import type { EventClass, EventField, EventSeries, Trace } from '../../model/trace';

/** The events of one class on one lane. */
export interface Source extends EventSeries {
  lane: number;
  declared: EventClass;
  positions?: Float64Array;
}

export const columnOfRole = (
  { declared, fields }: Pick<Source, 'declared' | 'fields'>,
  role: EventField['role'],
): Float64Array | undefined => fields[declared.fields.findIndex((field) => field.role === role)];

export function sourcesOfLane(trace: Trace, lane: number): Source[] {
  return trace.batches[lane].events.map(({ eventClass, timeNs, fields }) => {
    const declared = trace.eventClasses[eventClass];
    return { eventClass, timeNs, fields, lane, declared, positions: columnOfRole({ declared, fields }, 'position') };
  });
}

const known = new WeakMap<Trace, Source[]>();

/** By lane. */
export function sourcesOf(trace: Trace): Source[] {
  if (!known.has(trace)) {
    known.set(
      trace,
      trace.lanes.flatMap((_, lane) => sourcesOfLane(trace, lane)),
    );
  }
  return known.get(trace) as Source[];
}
