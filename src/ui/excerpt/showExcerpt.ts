import type { TimeRange } from '../../model/scope';
import { showRange } from '../state/navigation';
import { setView } from '../state/store';

/** The way back from any part of the run that is not there. */
export function showExcerpt(excerpt: TimeRange): void {
  setView({ scope: { kind: 'trace' } });
  showRange(excerpt, 0);
}
