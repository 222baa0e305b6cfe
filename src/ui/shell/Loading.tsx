import type { ReactNode } from 'react';
import type { Progress } from '../../engine/api';
import { cancelOpening } from '../state/session';
import { useApp } from '../state/store';

/** Each stage's words, and its stretch of the bar. */
const STAGES: Record<Progress['stage'], [words: string, from: number, to: number]> = {
  listing: ['Listing them', 0, 1],
  fetching: ['Fetching', 0, 1],
  unpacking: ['Unpacking', 0, 1],
  reading: ['Reading records', 0, 0.55],
  building: ['Nesting calls and matching messages', 0.55, 1],
  surveying: ['Too large to hold: reading it through for its overview, profile and loops', 0, 1],
  windowing: ['Reading one window of it', 0, 1],
};

export function Loading(): ReactNode {
  const loading = useApp((state) => state.loading);
  if (!loading) return null;
  const { title, progress, predicting } = loading;
  const [stage, from, to] = progress ? STAGES[progress.stage] : ['Starting', 0, 0];
  const { words, fraction } = predicting ?? { words: stage, fraction: from + (to - from) * (progress?.fraction ?? 0) };
  return (
    <div className="loading">
      <section className="loading-card" aria-label="Opening a trace">
        <h2 className="clip">
          {predicting ? 'Predicting' : 'Opening'} {title}
        </h2>
        <progress aria-label={words} value={fraction} />
        <span className="muted">{words}…</span>
        <button type="button" className="button" onClick={predicting?.stop ?? cancelOpening}>
          Cancel
        </button>
      </section>
    </div>
  );
}
