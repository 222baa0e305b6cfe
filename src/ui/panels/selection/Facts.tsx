import type { ReactNode } from 'react';
import type { NamedSpan } from '../../../engine/api';
import { bringIntoSight } from '../../state/navigation';
import { selectSpan } from '../../state/selection';
import { setView, useTrace } from '../../state/store';
import { formatDuration } from '../../state/times';

const LONG_LABEL = 24;

/** Facts without a value are left out. */
export function Facts({ title, facts }: { title: ReactNode; facts: [label: string, value: ReactNode][] }): ReactNode {
  const known = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    known.length > 0 && (
      <section className={known.some(([label]) => label.length > LONG_LABEL) ? 'facts long-labels' : 'facts'}>
        <h3>{title}</h3>
        <dl>
          {known.map(([label, value]) => (
            <div key={label}>
              <dt className="clip" title={label}>
                {label}
              </dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </section>
    )
  );
}

/** By default it reads as the span's name and length. */
export function SpanLink({ span, children }: { span: NamedSpan; children?: ReactNode }): ReactNode {
  const { info } = useTrace();
  const go = () => {
    selectSpan(info, span);
    bringIntoSight(span);
  };
  return (
    <button type="button" className="link" onClick={go}>
      {children ?? (
        <>
          {info.names[span.name].text} <span className="muted">{formatDuration(span.endNs - span.startNs)}</span>
        </>
      )}
    </button>
  );
}

/** Opens the list of events with the selection as its scope. */
export function ListEventsButton(): ReactNode {
  const list = () => setView({ tab: 'events', scope: { kind: 'selection' }, eventFilter: undefined });
  return (
    useTrace().info.counts.events > 0 && (
      <button type="button" className="button" onClick={list}>
        List its events
      </button>
    )
  );
}
