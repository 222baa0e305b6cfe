import type { ComponentType, ReactNode } from 'react';
import type { CellReport } from '../../../engine/api';
import { counted, formatQuantity } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { CELL_PARTS } from '../../../share/settings/cell';
import { Awaited } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { useScope } from '../../state/scope';
import { setView, useTrace, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { DmaPart } from './DmaPart';
import { OnTimeline } from './OnTimeline';
import { RunsPart } from './RunsPart';
import { TimePart } from './TimePart';
import { TracingPart } from './TracingPart';
import { WaitsPart } from './WaitsPart';
import '../system/system.css';
import './cell.css';

interface CellPart {
  label: string;
  about(report: CellReport): string;
  Body: ComponentType<{ report: CellReport }>;
  /** A kernel's log, which has only the switches, cannot feed it. */
  needsRecords?: boolean;
}

function aboutRuns({ runs, timebaseHz, slackTicks }: CellReport): string {
  const count = `${counted(runs.length, 'run')}, each one stay of a context on an SPE`;
  if (!timebaseHz) return count;
  const slack = `${counted(slackTicks, 'tick')} (${formatDuration((slackTicks * 1e9) / timebaseHz)})`;
  return `${count}. Timebase ${formatQuantity(timebaseHz / 1e6)} MHz; ${slackTicks > 0 ? `slack ${slack}` : 'no slack'}`;
}

const PARTS: Record<(typeof CELL_PARTS)[number], CellPart> = {
  time: { label: 'Time', about: ({ scopeNs }) => `Shares of the scope’s ${formatDuration(scopeNs)}`, Body: TimePart },
  dma: {
    label: 'DMA',
    about: () => 'Fastest from 128 bytes on, with both addresses on a multiple of 128',
    Body: DmaPart,
    needsRecords: true,
  },
  waits: {
    label: 'Waits',
    about: ({ mailboxMessages, signals }) =>
      `${counted(mailboxMessages, 'mailbox word')} and ${counted(signals, 'signal')}. A row leads to its longest wait`,
    Body: WaitsPart,
    needsRecords: true,
  },
  tracing: {
    label: 'Tracing',
    about: () => 'Each lane’s records times what one costs',
    Body: TracingPart,
    needsRecords: true,
  },
  runs: { label: 'Runs', about: aboutRuns, Body: RunsPart },
};

/** It is laid out as the System tab is. */
function Body(): ReactNode {
  const hasRecords = useTrace().info.cell?.timebaseHz !== undefined;
  const parts = CELL_PARTS.filter((part) => hasRecords || !PARTS[part].needsRecords);
  const chosen = useView('cell');
  const part = parts.includes(chosen) ? chosen : parts[0];
  const { about, Body: PartBody } = PARTS[part];
  const answer = useAnalysis('cell', { scope: useScope() });
  return (
    <div className="panel-column">
      <div className="part-bar">
        <Segmented
          label="Part of the Cell report"
          value={part}
          options={parts.map((value) => ({ value, label: PARTS[value].label }))}
          onChange={(cell) => setView({ cell })}
        />
        <span className="clip muted">{answer.value && about(answer.value)}</span>
      </div>
      <Awaited answer={answer}>{(report) => report && <PartBody report={report} />}</Awaited>
    </div>
  );
}

export const cellPanel: PanelSpec = {
  id: 'cell',
  title: 'Cell',
  applies: ({ cell }) => cell !== undefined,
  Body,
  OnTimeline,
};
