/** A small recording as plain objects, which tests can filter, change and write by hand. */
import { blankEvent, EVENT_TYPES, isText, type Recording, TEXTS, textId } from './kernelEvents';

export interface ListedEvent {
  ns: number;
  cpu: number;
  /** The thread on that CPU, and its name. Only text formats record them. */
  tid: number;
  comm: string;
  name: string;
  /** Those left out are 0 or empty. */
  fields: Record<string, number | string>;
}

export function listEvents(recording: Recording): ListedEvent[] {
  const events: ListedEvent[] = [];
  recording.play(({ ns, cpu, tid, comm, type, values }) => {
    const fields = type.fields.map(({ name, kind }, i) => [name, isText(kind) ? TEXTS[values[i]] : values[i]]);
    events.push({ ns, cpu, tid, comm: TEXTS[comm], name: type.name, fields: Object.fromEntries(fields) });
  });
  return events;
}

const TYPES_BY_NAME = new Map(EVENT_TYPES.map((type) => [type.name, type]));

export const recordingOf = (events: ListedEvent[]): Recording => ({
  cpus: events.reduce((count, { cpu }) => Math.max(count, cpu + 1), 1),
  play(listener) {
    const event = blankEvent();
    for (const { ns, cpu, tid, comm, name, fields } of events) {
      const type = TYPES_BY_NAME.get(name);
      if (!type) throw new Error(`No event is called ${name}`);
      type.fields.forEach(({ name, kind }, i) => {
        event.values[i] = isText(kind) ? textId(String(fields[name] ?? '')) : Number(fields[name] ?? 0);
      });
      listener(Object.assign(event, { ns, cpu, tid, comm: textId(comm), type }));
    }
  },
});
