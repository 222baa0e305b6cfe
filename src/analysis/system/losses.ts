import { counted } from '../../model/quantities';
import { instantLimit, type Scope, scopeRanges } from '../../model/scope';
import type { Loss } from '../../model/system';
import type { Trace } from '../../model/trace';

/** The losses that touch a scope. Results that carry this may be too low or too high. */
export interface Uncertainty {
  stretches: number;
  events: number;
  packets: number;
}

/** The losses, on any lane, that touch the scope's time. One outside the trace is taken to be at its nearer end. */
export function lossesIn(trace: Pick<Trace, 'losses' | 'durationNs'>, scope: Scope): Loss[] {
  const ranges = scopeRanges(trace, scope);
  const inside = (ns: number) => Math.max(0, Math.min(trace.durationNs, ns));
  return (trace.losses ?? []).filter(({ startNs, endNs }) =>
    ranges.some(
      (range) =>
        inside(startNs) < instantLimit(trace, range) && (inside(startNs) >= range.startNs || endNs > range.startNs),
    ),
  );
}

export function describeUncertainty({ stretches, events, packets }: Uncertainty): string {
  const counts = [events > 0 && counted(events, 'event'), packets > 0 && counted(packets, 'packet')].filter(Boolean);
  return `Uncertain: ${counts.join(' and ') || 'records'} went missing in ${counted(stretches, 'place')}.`;
}
