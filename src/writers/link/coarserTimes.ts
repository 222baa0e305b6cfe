import { mapTimes, timeColumns } from '../../model/link/ticks';
import { firstAtLeast } from '../../model/search';
import { timeWording } from '../../model/time';
import type { Trace } from '../../model/trace';

/** "2 ms", not "2.00 ms". */
export const formatResolution = (trace: Trace, ns: number): string =>
  timeWording(trace).formatDuration(ns).replace(/\.0+ /, ' ');

/**
 * The trace's times that a view names. A selection or a note finds its span or message by exact times, so these must
 * not move. The view is not parsed, which keeps this true of fields that it gains later.
 */
export function timesNamedIn(view: string, { batches }: Trace): number[] {
  const numbers = new Set((view.replace(/%(25)*[\da-f]{2}/gi, ' ').match(/\d+(\.\d+)?/g) ?? []).map(Number));
  const named = new Set<number>();
  for (const column of batches.flatMap(timeColumns)) for (const ns of column) if (numbers.has(ns)) named.add(ns);
  return [...named];
}

/** Whether rounding would change any time other than those in `fixedNs`. */
export const hasFinerTimes = ({ batches }: Trace, stepNs: number, fixedNs: number[]): boolean =>
  batches.flatMap(timeColumns).some((column) => column.some((ns) => ns % stepNs > 0 && !fixedNs.includes(ns)));

/** No time passes another, or one in `fixedNs`, so spans nest and messages arrive as before. */
export function coarserTimes(trace: Trace, stepNs: number, fixedNs: number[]): Trace {
  const fixed = fixedNs.toSorted((a, b) => a - b);
  const round = (ns: number): number => {
    const next = firstAtLeast(fixed, ns);
    if (fixed[next] === ns) return ns;
    return Math.max(fixed[next - 1] ?? 0, Math.min(fixed[next] ?? ns + stepNs, Math.round(ns / stepNs) * stepNs));
  };
  const stretch = <Stretch extends { startNs: number; endNs: number }>(own: Stretch): Stretch => ({
    ...own,
    startNs: round(own.startNs),
    endNs: round(own.endNs),
  });
  return {
    ...trace,
    lanes: trace.lanes.map((lane) =>
      Number.isNaN(lane.firstNs) ? lane : { ...lane, firstNs: round(lane.firstNs), lastNs: round(lane.lastNs) },
    ),
    ...(trace.losses && { losses: trace.losses.map(stretch) }),
    ...(trace.cell && { cell: { ...trace.cell, runs: trace.cell.runs.map(stretch) } }),
    batches: trace.batches.map((batch) => mapTimes(batch, round)),
  };
}
