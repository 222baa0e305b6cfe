/** Each GPU's time by state, and the same by iteration. */
import type { ReactNode } from 'react';
import {
  GPU_STATE_WORDS,
  GPU_STATES,
  type GpuRow,
  type GpuState,
  type GpuTime,
  hiddenShare,
  idleNs,
  type Loop,
  meanSplit,
  tracedNs,
} from '../../../engine/api';
import { gpuName } from '../../../model/gpu';
import { formatShare } from '../../../model/quantities';
import { scopeRanges } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { Awaited, Placeholder } from '../../controls/Contained';
import { useHeldIterations } from '../../excerpt/iterations';
import { bringIntoSight } from '../../state/navigation';
import { pointOut } from '../../state/pointOut';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { useLoop } from '../../state/structure';
import { useAnalysis } from '../../state/useAnalysis';
import { usePalette } from '../../theme/colours';
import { Part } from '../system/Part';
import { amountColumn, type Column, SortedTable } from '../system/SortedTable';
import { SplitByIteration } from './SplitByIteration';
import { stateColour } from './stateColour';

type Row = GpuRow & { label: string };

const shareColumn = (title: string, share: (row: Row) => number, more: Partial<Column<Row>>): Column<Row> =>
  amountColumn(title, share, formatShare, {
    cell: (row) => (Number.isNaN(share(row)) ? '–' : formatShare(share(row))),
    ...more,
  });

function SplitBar({ split }: Pick<GpuRow, 'split'>): ReactNode {
  const palette = usePalette();
  return (
    <span className="gpu-bar">
      {GPU_STATES.filter((state) => split[state] > 0).map((state) => (
        <i
          key={state}
          title={`${GPU_STATE_WORDS[state].about}: ${formatDuration(split[state])}`}
          style={{ width: `${(100 * split[state]) / tracedNs(split)}%`, background: stateColour(palette, state) }}
        />
      ))}
    </span>
  );
}

function GpuTable({ gpus }: Pick<GpuTime, 'gpus'>): ReactNode {
  const [{ info }, palette, scope] = [useTrace(), usePalette(), useScope()];
  const rows = gpus.map((gpu): Row => ({ ...gpu, label: gpuName(info.lanes, gpu.lane) }));
  const mean = {
    label: 'Mean',
    lane: NONE,
    split: meanSplit(gpus.map(({ split }) => split)),
    waitingNs: gpus.reduce((sum, { waitingNs }) => sum + waitingNs, 0) / gpus.length,
  };
  const stateColumn = (state: GpuState, width: number, more?: Partial<Column<Row>>) =>
    shareColumn(GPU_STATE_WORDS[state].label, ({ split }) => split[state] / tracedNs(split), {
      width,
      hint: GPU_STATE_WORDS[state].about,
      colour: stateColour(palette, state),
      ...more,
    });
  const communicates = mean.split.communication + mean.split.overlap > 0;
  const columns = [
    {
      title: 'Split',
      spare: 1,
      cell: ({ split }) => <SplitBar split={split} />,
      saved: GPU_STATES.map((state) => [`${GPU_STATE_WORDS[state].label} (ns)`, ({ split }: Row) => split[state]]),
    } satisfies Column<Row>,
    stateColumn('compute', 84),
    communicates && stateColumn('overlap', 78, { spare: 2 }),
    communicates && stateColumn('communication', 122),
    mean.waitingNs > 0 &&
      shareColumn('Waiting', ({ split, waitingNs }) => waitingNs / tracedNs(split), {
        hint: 'The part of Communication in which a collective waits for its last rank. A straggler has the least.',
        spare: 3,
      }),
    stateColumn('copy', 64, { spare: 5 }),
    shareColumn('Idle', ({ split }) => idleNs(split) / tracedNs(split), {
      width: 58,
      hint: 'No stream runs anything: the host is late, or queued work does not start',
      colour: `linear-gradient(to right, ${stateColour(palette, 'awaitingHost')} 50%, ${stateColour(palette, 'queued')} 0)`,
    }),
    communicates &&
      shareColumn('Hidden', ({ split }) => hiddenShare(split), {
        hint: 'The share of all communication that overlaps compute',
        spare: 4,
      }),
    amountColumn<Row>('Traced', ({ split }) => tracedNs(split), formatDuration, {
      hint: 'What the shares are of: the scope, from the GPU’s first kernel to its last',
      spare: 6,
    }),
  ].filter((column) => column !== false);
  const goTo = ({ lane }: Row) => {
    const ranges = scopeRanges(info, scope);
    const range = { startNs: ranges[0].startNs, endNs: ranges[ranges.length - 1].endNs };
    if (lane !== NONE) pointOut(info, lane, range);
    bringIntoSight(range);
  };
  const total = rows.length > 1 ? mean : undefined;
  return <SortedTable label="GPU time" head="GPU" {...{ rows, columns, total }} onChoose={goTo} />;
}

/** It asks apart from the table, so that a change of the scope's time does not sum the loop again. */
function OfLoop({ loop, index }: { loop: Loop; index: number }): ReactNode {
  const [{ first, boundariesNs }, { lanes }] = [useHeldIterations(loop), useScope()];
  const answer = useAnalysis('gpuTime', boundariesNs && { scope: { ranges: [], lanes }, boundariesNs });
  if (!boundariesNs) return null;
  return (
    <Awaited answer={answer}>
      {({ iterations, gpus }) =>
        iterations && <SplitByIteration isMean={gpus.length > 1} {...{ iterations, index, first }} />
      }
    </Awaited>
  );
}

export function TimePart(): ReactNode {
  const [answer, { loop, index }] = [useAnalysis('gpuTime', { scope: useScope() }), useLoop()];
  return (
    <Awaited answer={answer}>
      {({ gpus }) =>
        gpus.some(({ split }) => tracedNs(split) > 0) ? (
          <Part name="gpu-time" table={<GpuTable gpus={gpus} />}>
            {loop && <OfLoop key={`${loop.startNs}/${loop.endNs}/${loop.iterations}`} {...{ loop, index }} />}
          </Part>
        ) : (
          <Placeholder>No GPU is traced in this scope.</Placeholder>
        )
      }
    </Awaited>
  );
}
