/** A program may stand still for most of a trace. Its loop is then a large part only of the time that is left. */
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Trace } from '../../model/trace';
import { closeGaps, lengthNs, without } from '../phases/ranges';

/** A silence is a quarter of the range or more, so it holds one of these evenly spread instants. */
const PROBES = 4;

/** The stretch around an instant in which no span starts. */
function silenceAt({ batches }: Trace, lanes: number[], range: TimeRange, ns: number): TimeRange {
  const silence = { ...range };
  for (const lane of lanes) {
    const { rows, spans } = batches[lane];
    for (const { first, end } of rows) {
      const next = firstAbove(spans.startNs, ns, first, end);
      if (next > first) silence.startNs = Math.max(silence.startNs, spans.startNs[next - 1] + 1);
      if (next < end) silence.endNs = Math.min(silence.endNs, spans.startNs[next]);
    }
  }
  return silence;
}

export function withoutSilences(trace: Trace, lanes: number[], range: TimeRange): TimeRange[] {
  const stepNs = lengthNs(range) / PROBES;
  const silences = Array.from({ length: PROBES }, (_, i) =>
    silenceAt(trace, lanes, range, range.startNs + (i + 0.5) * stepNs),
  );
  return without(
    range,
    closeGaps(
      silences.filter((silence) => lengthNs(silence) >= stepNs),
      0,
    ),
  );
}
