import { useMemo } from 'react';
import type { CellLaneTime, CellReport } from '../../../engine/api';
import { useTrace, useView } from '../../state/store';
import { isOtherSide } from '../../timeline/sides';

export type LaneRow = CellLaneTime & { label: string };

/** The lanes of a report that the timeline has rows for: one side of the SPEs, and the PPE's threads. */
export function useLaneRows({ time }: CellReport): LaneRow[] {
  const { info } = useTrace();
  const [spes, threads] = [useView('spes'), useView('threads')];
  return useMemo(
    () =>
      [...time.contexts, ...time.spes, ...time.threads]
        .filter(({ lane }) => !isOtherSide(info, spes, lane) && (threads || !info.contents[lane].sleeps))
        .map((row) => ({ ...row, label: info.lanes[row.lane].name })),
    [info, time, spes, threads],
  );
}
