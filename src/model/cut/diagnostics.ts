import type { Diagnostic } from '../diagnostics';
import { counted } from '../quantities';
import type { TimeRange } from '../scope';
import type { Trace } from '../trace';

const LOSSES_IN_CUT = 'losses-in-cut';

/** The faults that count a trace's `losses`. */
const LOSS_CODES = [
  'events-lost',
  'packets-lost',
  'dropped-events',
  'overwritten-events',
  'switch-mismatch',
  LOSSES_IN_CUT,
];

export const reachesInto = (stretch: TimeRange, { startNs, endNs }: TimeRange): boolean =>
  stretch.startNs <= endNs && stretch.endNs >= startNs;

/** Losses have times, so a cut warns only of its own. Other faults have none, and may concern any cut. */
export function cutDiagnostics(
  { diagnostics, losses = [] }: Pick<Trace, 'diagnostics' | 'losses'>,
  range: TimeRange,
  part = 'cut',
): Diagnostic[] {
  const count = losses.filter((loss) => reachesInto(loss, range)).length;
  if (count === losses.length) return diagnostics;
  const others = diagnostics.filter(({ code }) => !LOSS_CODES.includes(code));
  const message = `The tracer lost records in ${counted(count, 'place')} of this ${part}.`;
  return count > 0 ? [{ code: LOSSES_IN_CUT, count, message, first: {} }, ...others] : others;
}
