import type { ReactNode } from 'react';
import type { TraceInfo } from '../../engine/api';
import { describeDigest, describeExcerpt } from '../../model/describeExcerpt';
import type { Excerpt } from '../../model/excerpt';
import { useApp } from '../state/store';
import { showExcerpt } from './showExcerpt';

/** The words and the button of the notice. */
export function ExcerptNotice({ info, excerpt }: { info: TraceInfo; excerpt: Excerpt }): ReactNode {
  const loops = useApp((state) => state.structure.value?.loops);
  const isPart = excerpt.endNs - excerpt.startNs < info.durationNs;
  const whole = describeDigest({ ...info, excerpt });
  return (
    <p>
      <strong>An excerpt.</strong> {describeExcerpt({ ...info, excerpt }, loops ?? [])}{' '}
      {isPart && (
        <>
          {whole && (
            <span className="muted excerpt-aside">
              The structure and findings are of {whole}, the panels of this part.{' '}
            </span>
          )}
          <button type="button" className="link" onClick={() => showExcerpt(excerpt)}>
            Show the excerpt
          </button>
        </>
      )}
    </p>
  );
}
