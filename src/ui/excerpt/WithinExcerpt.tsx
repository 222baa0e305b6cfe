import type { ReactNode } from 'react';
import { describeCovered } from '../../model/describeExcerpt';
import { coverage, type Excerpt } from '../../model/excerpt';
import { scopeRanges, totalNs } from '../../model/scope';
import { formatDuration } from '../../model/time';
import { Placeholder } from '../controls/Contained';
import { useScope } from '../state/scope';
import { useTrace } from '../state/store';
import { showExcerpt } from './showExcerpt';
import './excerpt.css';

/** By panel: why an excerpt cannot feed it. */
const NEEDS_THE_TRACE = new Map([
  ['clocks', 'Clocks are compared and aligned on the messages of the whole run.'],
  ['workers', 'This tab shows how a trace’s files are read in parallel.'],
]);

/** These take no time from the scope. */
const UNSCOPED = ['iterations', 'fold', 'selection', 'wakePath'];

export function NotIncluded({ what, excerpt }: { what: string; excerpt: Excerpt }): ReactNode {
  return (
    <Placeholder>
      <strong>{what} is not in this excerpt</strong>
      <span>It holds the run from {describeCovered(excerpt)}.</span>
      <button type="button" className="button" onClick={() => showExcerpt(excerpt)}>
        Show the excerpt
      </button>
    </Placeholder>
  );
}

function Guarded({ panel, excerpt, children }: { panel: string; excerpt: Excerpt; children: ReactNode }): ReactNode {
  const [{ info }, scope] = [useTrace(), useScope()];
  const reason = NEEDS_THE_TRACE.get(panel);
  if (reason) {
    return (
      <Placeholder>
        <strong>This needs the whole trace</strong>
        <span>{reason}</span>
      </Placeholder>
    );
  }
  const asked = UNSCOPED.includes(panel) ? [] : (scope.ranges ?? []);
  const insideNs = totalNs(scopeRanges(info, scope));
  if (asked.length > 0 && asked.every((range) => coverage(info, range) === 'none')) {
    return <NotIncluded what="The scope" excerpt={excerpt} />;
  }
  const isClipped = asked.some((range) => coverage(info, range) !== 'all');
  return (
    <div className="within-excerpt">
      {isClipped && (
        <p className="muted">
          This is of the {formatDuration(insideNs)} that the excerpt holds of the scope’s{' '}
          {formatDuration(totalNs(asked))}.
        </p>
      )}
      <div>{children}</div>
    </div>
  );
}

/** On an excerpt, a panel says how much of its scope there is, in place of showing what is missing as zeros. */
export function WithinExcerpt({ panel, children }: { panel: string; children: ReactNode }): ReactNode {
  const { excerpt } = useTrace().info;
  return excerpt ? <Guarded {...{ panel, excerpt }}>{children}</Guarded> : children;
}
