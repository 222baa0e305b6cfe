import type { Trace } from '../model/trace';

/** `time name key=value…` of every event, in the order of the file. The fields that place an event are left out. */
export function listEventLines({ batches, eventClasses, texts }: Trace): string[] {
  const all = batches.flatMap(({ events }) =>
    events.flatMap(({ eventClass, timeNs, fields }) =>
      Array.from(timeNs, (ns, row) => {
        const { name, fields: declared } = eventClasses[eventClass];
        const pairs = declared.flatMap(({ name, type, role }, i) => {
          if (role === 'position' || role === 'thread') return [];
          return `${name}=${type === 'text' ? JSON.stringify(texts[fields[i][row]]) : fields[i][row]}`;
        });
        return { order: declared[0]?.role === 'position' ? fields[0][row] : ns, line: [ns, name, ...pairs].join(' ') };
      }),
    ),
  );
  return all.sort((a, b) => a.order - b.order).map(({ line }) => line);
}
