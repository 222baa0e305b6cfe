/** Looking up the runs of a Cell trace by lane and time. */
import type { TraceInfo } from '../../engine/api';
import type { CellRun } from '../../model/cell';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { NONE } from '../../model/trace';
import { perTrace } from './store';

/** The runs of one context or on one SPE. They do not overlap, so both columns ascend. */
export interface LaneRuns {
  runs: CellRun[];
  startNs: number[];
  endNs: number[];
}

export const runsByLane = perTrace(({ cell }) => {
  const byLane = new Map<number, LaneRuns>();
  for (const run of cell?.runs ?? []) {
    for (const lane of [run.lane, run.speLane]) {
      if (lane === NONE) continue;
      const own = byLane.get(lane) ?? { runs: [], startNs: [], endNs: [] };
      byLane.set(lane, own);
      own.runs.push(run);
      own.startNs.push(run.startNs);
      own.endNs.push(run.endNs);
    }
  }
  return byLane;
});

/** Those that touch a range. */
export function runsIn(info: TraceInfo, lane: number, { startNs, endNs }: TimeRange): CellRun[] {
  const own = runsByLane(info).get(lane);
  return own ? own.runs.slice(firstAtLeast(own.endNs, startNs), firstAbove(own.startNs, endNs)) : [];
}

export const runAt = (info: TraceInfo, lane: number, ns: number): CellRun | undefined =>
  runsIn(info, lane, { startNs: ns, endNs: ns }).at(-1);
