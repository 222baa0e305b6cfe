import type { OpenTrace } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { showRange } from '../../state/navigation';
import { selectSpan } from '../../state/selection';
import { engine, ignoreFailure } from '../../state/store';

/** Zooms to a piece, and selects its thread's state there, which also scrolls to the thread. */
export function goToPiece({ handle, info }: OpenTrace, lane: number, { startNs, endNs }: TimeRange): void {
  showRange({ startNs, endNs }, 1);
  const track = info.tracks.findIndex(({ role }) => role === 'threadState');
  engine
    .query(handle, 'spanAt', { lane, track, depth: 0, startNs, endNs })
    .then((hit) => hit?.span && selectSpan(info, hit.span, { openDetails: false }))
    .catch(ignoreFailure);
}
