import type { ReactNode } from 'react';
import type { OpenTrace } from '../../engine/api';
import { describeExcerpt } from '../../model/describeExcerpt';
import { coverage } from '../../model/excerpt';
import { formatBytes } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { showExcerpt } from '../excerpt/showExcerpt';
import { useApp } from '../state/store';
import { openFitting } from './commands';

/** The words and the buttons of the notice. */
export function StreamNotice({ trace }: { trace: OpenTrace }): ReactNode {
  const shown = useApp(({ settledWindow }) => settledWindow);
  const { info, streamed } = trace;
  const { excerpt } = info;
  if (!streamed || !excerpt) return null;
  const isElsewhere = shown !== undefined && coverage(info, shown) !== 'all';
  const fits = shown && shown.endNs - shown.startNs <= streamed.longestWindowNs;
  return (
    <p>
      <strong>Streamed</strong>, as it is past the{' '}
      <button type="button" className="link" onClick={() => useApp.setState({ dialog: { kind: 'budget' } })}>
        memory budget of {formatBytes(streamed.memoryBytes)}
      </button>
      . {describeExcerpt({ ...info, excerpt }, streamed.structure.loops)}{' '}
      {streamed.isLoopSearchCut && 'Loops were looked for only in the start of the run. '}
      {isElsewhere ? (
        <>
          <button type="button" className="link" onClick={() => openFitting(trace, shown)}>
            {fits ? 'Open this window' : `Open the middle ${formatDuration(streamed.longestWindowNs)} of this window`}
          </button>
          {' · '}
          <button type="button" className="link" onClick={() => showExcerpt(excerpt)}>
            Show the excerpt
          </button>
        </>
      ) : (
        <span className="muted excerpt-aside">Move along the timeline to open another part.</span>
      )}
    </p>
  );
}
