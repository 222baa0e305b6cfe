import type { ReactNode } from 'react';
import { WAIT_LABELS, WAIT_MEANINGS, WAIT_PATTERNS, type Waits } from '../../../engine/api';
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { setView } from '../../state/store';
import { useChosenPattern, usePatternColours } from './patterns';

/** The waiting by pattern. Choosing one narrows the rest of the tab to it. */
export function PatternList({ waits: { patterns, laneTimeNs } }: { waits: Waits }): ReactNode {
  const [chosen, colours] = [useChosenPattern(), usePatternColours()];
  const figures = (ns: number) => (
    <>
      <span className="muted">{formatDuration(ns)}</span> <span>{formatShare(ns / laneTimeNs)}</span>
    </>
  );
  return (
    <fieldset className="side left wait-patterns" aria-label="Waiting by pattern">
      <button
        type="button"
        className="side-item"
        title="Summed over the ranks, and as a share of their time"
        aria-pressed={!chosen}
        onClick={() => setView({ waitPattern: undefined })}
      >
        <strong>All waiting</strong> {figures(patterns.reduce((sum, { ns }) => sum + ns, 0))}
      </button>
      {WAIT_PATTERNS.map((pattern, i) => (
        <button
          key={pattern}
          type="button"
          className="side-item"
          title={WAIT_MEANINGS[pattern]}
          aria-pressed={pattern === chosen}
          disabled={patterns[i].count === 0 && pattern !== chosen}
          onClick={() => setView({ waitPattern: pattern === chosen ? undefined : pattern })}
        >
          <span className="name-label">
            <i className="swatch" style={{ background: colours[i] }} /> {WAIT_LABELS[pattern]}
          </span>{' '}
          {figures(patterns[i].ns)}
        </button>
      ))}
    </fieldset>
  );
}
