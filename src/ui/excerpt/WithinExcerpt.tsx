import type { ReactNode } from 'react';
import { describeCovered } from '../../model/describeExcerpt';
import { coverage, type Excerpt } from '../../model/excerpt';
import { caveatsOf, lacksLanes, refusalOf } from '../../model/excerptLimits';
import { scopeRanges, totalNs } from '../../model/scope';
import { Placeholder } from '../controls/Contained';
import { useScope } from '../state/scope';
import { useTrace } from '../state/store';
import { formatDuration } from '../state/times';
import { openFitting } from '../stream/commands';
import { leftOutLanes } from './leftOutLanes';
import { showExcerpt } from './showExcerpt';
import './excerpt.css';

/** These take no time from the scope. */
const UNSCOPED = ['iterations', 'fold', 'selection', 'wholeRun'];

export function NotIncluded({ what, excerpt }: { what: string; excerpt: Excerpt }): ReactNode {
  const [trace, { ranges }] = [useTrace(), useScope()];
  return (
    <Placeholder>
      <strong>{what} is not in this excerpt</strong>
      <span>It holds the run from {describeCovered(trace.info, excerpt)}.</span>
      {trace.streamed && ranges?.[0] && (
        <button type="button" className="button" onClick={() => openFitting(trace, ranges[0])}>
          Open the scope
        </button>
      )}
      <button type="button" className="button" onClick={() => showExcerpt(excerpt)}>
        Show the excerpt
      </button>
    </Placeholder>
  );
}

export function Refused({ reason }: { reason: string }): ReactNode {
  return (
    <Placeholder>
      <strong>This needs the whole trace</strong>
      <span>{reason}</span>
    </Placeholder>
  );
}

function Guarded({ panel, children }: { panel: string; children: ReactNode }): ReactNode {
  const [{ info }, scope] = [useTrace(), useScope()];
  const reason = refusalOf(info, panel);
  if (reason) return <Refused reason={reason} />;
  const asked = UNSCOPED.includes(panel) ? [] : (scope.ranges ?? []);
  const isElsewhere = asked.length > 0 && asked.every((range) => coverage(info, range) === 'none');
  const hasNoLane = panel !== 'selection' && scope.lanes?.every((lane) => leftOutLanes(info).has(lane));
  if (info.excerpt && (isElsewhere || hasNoLane)) return <NotIncluded what="The scope" excerpt={info.excerpt} />;
  const [insideNs, askedNs] = [scopeRanges(info, scope), asked].map(totalNs);
  const clipping = `This is of the ${formatDuration(insideNs)} that the excerpt holds of the scope’s ${formatDuration(askedNs)}.`;
  const isClipped = asked.some((range) => coverage(info, range) !== 'all');
  // Nobody chose to make this an excerpt, so each panel says that it is not of the whole run.
  const open = info.isStreamed && !UNSCOPED.includes(panel) && asked.length === 0 && info.excerpt;
  const ofWindow = open ? [`This is of the open window alone, ${describeCovered(info, open)}.`] : [];
  const notes = [...ofWindow, ...(isClipped ? [clipping] : []), ...caveatsOf(info, panel)];
  return (
    <div className="within-excerpt">
      <div>{children}</div>
      {notes.length > 0 && <p role="note">{notes.join(' ')}</p>}
    </div>
  );
}

/** Around each panel: it says what is missing, where the panel would show that as zeros. */
export function WithinExcerpt({ panel, children }: { panel: string; children: ReactNode }): ReactNode {
  const { info } = useTrace();
  return info.excerpt || lacksLanes(info) ? <Guarded panel={panel}>{children}</Guarded> : children;
}
