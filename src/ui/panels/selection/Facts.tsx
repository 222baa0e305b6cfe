import type { ReactNode } from 'react';
import type { NamedSpan } from '../../../engine/api';
import { formatDuration } from '../../../model/time';
import { bringIntoSight } from '../../state/navigation';
import { selectSpan } from '../../state/selection';
import { useTrace } from '../../state/store';

/** Facts without a value are left out. */
export function Facts({ title, facts }: { title: ReactNode; facts: [label: string, value: ReactNode][] }): ReactNode {
  const known = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    known.length > 0 && (
      <section className="facts">
        <h3>{title}</h3>
        <dl>
          {known.map(([label, value]) => (
            <div key={label}>
              <dt className="clip">{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </section>
    )
  );
}

export function SpanLink({ span }: { span: NamedSpan }): ReactNode {
  const { info } = useTrace();
  const go = () => {
    selectSpan(info, span);
    bringIntoSight(span);
  };
  return (
    <button type="button" className="link" onClick={go}>
      {info.names[span.name].text} <span className="muted">{formatDuration(span.endNs - span.startNs)}</span>
    </button>
  );
}
