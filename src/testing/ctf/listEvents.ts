import { type EventField, NONE, type Trace } from '../../model/trace';

export interface ListedEvent {
  cpu: number;
  offset: number;
  /** From the clock's origin. */
  ns: bigint;
  name: string;
  /** Those that it has, with numbers in decimal. */
  fields: Record<string, string>;
}

function spell({ texts }: Trace, { type, wraps }: EventField, value: number): string | undefined {
  if (type === 'text') return value === NONE ? undefined : texts[value];
  if (Number.isNaN(value)) return undefined;
  return wraps && value < 0 ? `${BigInt(value) + 2n ** 64n}` : `${value}`;
}

/** The events of a trace that was read from CTF: by CPU, then by time and place in their file. */
export function listEvents(trace: Trace): ListedEvent[] {
  const events = trace.batches.flatMap((batch, lane) =>
    batch.events.flatMap(({ eventClass, timeNs, fields: columns }) => {
      const { name, fields } = trace.eventClasses[eventClass];
      const cpu = trace.lanes[lane].kind === 'cpu' ? (trace.lanes[lane].id as number) : NONE;
      return Array.from(timeNs, (ns, row): ListedEvent => {
        const listed: ListedEvent = {
          cpu,
          offset: columns[0]?.[row],
          ns: trace.originNs + BigInt(ns),
          name,
          fields: {},
        };
        for (const [i, field] of fields.entries()) {
          const text = spell(trace, field, columns[i][row]);
          if (i > 0 && text !== undefined) listed.fields[field.name] = text;
        }
        return listed;
      });
    }),
  );
  return events.sort((a, b) => a.cpu - b.cpu || Number(a.ns - b.ns) || a.offset - b.offset);
}
