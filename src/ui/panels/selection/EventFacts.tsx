import { Funnel } from 'lucide-react';
import type { ReactNode } from 'react';
import { type EventDetails, fieldTerm, filterTerm, type TraceInfo } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { formatCount } from '../../../model/quantities';
import { formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import './selection.css';

export function threadName({ lanes }: TraceInfo, { thread }: EventDetails): string | undefined {
  if (!thread) return undefined;
  return thread.lane !== NONE ? lanes[thread.lane].name : thread.tid === 0 ? 'idle' : `Thread ${thread.tid}`;
}

/** In seconds on the tracer's own clock, as its tools and the system's logs print it. */
function timestamp({ originNs }: TraceInfo, ns: number): string | undefined {
  if (originNs <= 0n) return undefined;
  const digits = String(originNs + BigInt(Math.round(ns))).padStart(10, '0');
  return `${digits.slice(0, -9)}.${digits.slice(-9)}`;
}

export interface Line {
  name: string;
  value: string | undefined;
  /** The filter for the events that have this in common. */
  term?: string;
}

export const fieldLines = ({ fields }: EventDetails): Line[] =>
  // A filter is one line.
  fields.map((field) => ({ ...field, term: field.value.includes('\n') ? undefined : fieldTerm(field) }));

export function placeLines(info: TraceInfo, event: EventDetails): Line[] {
  const { timeNs, lane, thread, position } = event;
  const laneName = fullLaneName(info.lanes, lane);
  return [
    { name: 'Time', value: formatInstant(timeNs) },
    { name: 'Timestamp', value: timestamp(info, timeNs) },
    { name: 'Lane', value: laneName, term: filterTerm('lane', laneName) },
    { name: 'Thread', value: threadName(info, event), term: filterTerm('tid', String(thread?.tid)) },
    { name: 'Offset in file', value: position === undefined ? undefined : formatCount(position) },
  ];
}

/** With `onFilter`, each line that has a term can be added to a filter. */
export function Lines({ lines, onFilter }: { lines: Line[]; onFilter?(term: string): void }): ReactNode {
  return (
    <dl className="event-lines">
      {lines.map(({ name, value, term }, place) =>
        value === undefined ? null : (
          // biome-ignore lint/suspicious/noArrayIndexKey: two fields can have one name
          <div key={place} className={value.includes('\n') ? 'stacked' : undefined}>
            <dt className="clip" title={name}>
              {name}
            </dt>
            <dd>{value}</dd>
            {onFilter && term && (
              <button
                type="button"
                aria-label={`Filter by ${term}`}
                title={`Filter by ${term}`}
                onClick={() => onFilter(term)}
              >
                <Funnel size={11} aria-hidden />
              </button>
            )}
          </div>
        ),
      )}
    </dl>
  );
}

/** An event's own fields, under a heading. */
export function EventFields({ label, event }: { label: string; event: EventDetails }): ReactNode {
  return (
    <section className="facts">
      <h3 className="spread">
        <span>{label}</span>
        <span className="muted clip event-aside">{event.name}</span>
      </h3>
      {event.fields.length > 0 ? <Lines lines={fieldLines(event)} /> : <p className="muted">No fields</p>}
    </section>
  );
}
