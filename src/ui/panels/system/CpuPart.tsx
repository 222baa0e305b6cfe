import { type ReactNode, useMemo } from 'react';
import { type CpuUse, systemLaneLabel, type ThreadStates, type TraceInfo } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Awaited, Placeholder } from '../../controls/Contained';
import { leftOutLanes } from '../../excerpt/leftOutLanes';
import { revealLane } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { colourOfName, type Palette, usePalette } from '../../theme/colours';
import { CpuBars, CpuStack } from './CpuPlots';
import { Part } from './Part';
import { amountColumn, type Column, type LabelledRow, SortedTable } from './SortedTable';
import { COLUMNS } from './TimePlot';

interface ThreadRow extends LabelledRow {
  lane: number;
  runningNs: number;
  /** Of one CPU. */
  share: number;
  turns: number;
  runnableNs: number;
  blockedNs: number;
}

const formatWait = (ns: number): string => (Number.isNaN(ns) ? '–' : formatDuration(ns));

const TURNS = amountColumn<ThreadRow>('Turns', ({ turns }) => turns, formatCount, {
  spare: 3,
  hint: 'How often it got a CPU',
});

const THREAD_COLUMNS: Column<ThreadRow>[] = [
  amountColumn('Running', ({ runningNs }) => runningNs, formatDuration, { width: 80, hasBar: true }),
  amountColumn('CPU', ({ share }) => share, formatShare, { width: 50, spare: 2, hint: 'Its share of one CPU' }),
  amountColumn('Runnable', ({ runnableNs }) => runnableNs, formatWait, { width: 78, hint: 'Waiting for a CPU' }),
  amountColumn('Blocked', ({ blockedNs }) => blockedNs, formatWait, {
    width: 70,
    spare: 1,
    hint: 'Waiting to be woken. A wait that outlasts the trace is left out.',
  }),
];

/** Running time is what the CPUs' lanes show, or in a trace without them, what the threads' own do. */
function threadRows(info: TraceInfo, palette: Palette, use: CpuUse, states: ThreadStates): ThreadRow[] {
  const statesOf = new Map(states.threads.map((thread) => [thread.lane, thread]));
  const timeOf = new Map(use.threads.map((thread) => [thread.lane, thread]));
  return [...new Set([...timeOf.keys(), ...statesOf.keys()])].map((lane) => {
    const [time, own] = [timeOf.get(lane), statesOf.get(lane)];
    const runningNs = (use.cpus.length > 0 ? time?.ns : own?.runningNs) ?? 0;
    // An excerpt may have a thread's turns on the CPUs, and not its own lane.
    const absentNs = leftOutLanes(info).has(lane) ? Number.NaN : 0;
    return {
      lane,
      label: systemLaneLabel(info.lanes, lane),
      colour: time ? colourOfName(info, palette, 'name', time.name) : use.cpus.length > 0 ? 'transparent' : undefined,
      runningNs,
      share: runningNs / use.durationNs,
      turns: time?.turns ?? 0,
      runnableNs: own?.runnableNs ?? absentNs,
      blockedNs: own?.blockedNs ?? absentNs,
    };
  });
}

function Threads({ use, states }: { use: CpuUse; states: ThreadStates }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const rows = useMemo(() => threadRows(info, palette, use, states), [info, palette, use, states]);
  if (rows.length === 0) return <Placeholder>No thread ran or waited in the scope.</Placeholder>;
  return (
    <SortedTable
      label="Threads"
      head="Thread"
      rows={rows}
      columns={use.cpus.length > 0 ? [...THREAD_COLUMNS, TURNS] : THREAD_COLUMNS}
      onChoose={({ lane }) => revealLane(info, lane)}
    />
  );
}

export function CpuPart(): ReactNode {
  const scope = useScope();
  const time = useAnalysis('cpuUse', { scope, columns: COLUMNS });
  const waits = useAnalysis('threadStates', { scope });
  const value = time.value && waits.value && { use: time.value, states: waits.value };
  return (
    <Awaited answer={{ value, error: time.error ?? waits.error, pending: time.pending || waits.pending }}>
      {({ use, states }) => (
        <Part name="cpu" uncertain={states.uncertain} table={<Threads {...{ use, states }} />}>
          {use.cpus.length > 0 && use.overTime && (
            <>
              <CpuStack use={use} overTime={use.overTime} />
              <CpuBars use={use} />
            </>
          )}
        </Part>
      )}
    </Awaited>
  );
}
