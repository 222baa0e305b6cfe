import type { ReactNode } from 'react';
import type { TraceInfo } from '../../../engine/api';
import { hasRole } from '../../../model/system';
import { NONE, type TrackRole } from '../../../model/trace';
import { SYSTEM_PARTS } from '../../../share/view';
import { Segmented } from '../../controls/Select';
import { perTrace, setView, useTrace, useView } from '../../state/store';
import type { PanelSpec } from '../panel';
import { CpuPart } from './CpuPart';
import { IoPart } from './IoPart';
import { LatencyPart } from './LatencyPart';
import './system.css';

type SystemPart = (typeof SYSTEM_PARTS)[number];

const hasAny =
  (...roles: TrackRole[]) =>
  (info: TraceInfo) =>
    roles.some((role) => hasRole(info, role));

const PARTS: Record<SystemPart, { label: string; applies(info: TraceInfo): boolean }> = {
  cpu: { label: 'CPU', applies: hasAny('occupant', 'threadState') },
  io: {
    label: 'I/O',
    applies: ({ counters }) => counters.some(({ role }) => role === 'bytesRead' || role === 'bytesWritten'),
  },
  syscalls: { label: 'Calls', applies: hasAny('syscall') },
  interrupts: { label: 'Interrupts', applies: hasAny('hardIrq', 'softIrq') },
  requests: { label: 'Disks', applies: hasAny('request') },
  wakeups: {
    label: 'Wake-ups',
    applies: ({ names, trackOfName }) =>
      names.some(({ state }, name) => state === 'woken' && trackOfName[name] !== NONE),
  },
};

const partsOf = perTrace((info) => SYSTEM_PARTS.filter((part) => PARTS[part].applies(info)));

function usePart(): SystemPart {
  const [parts, chosen] = [partsOf(useTrace().info), useView('system')];
  return parts.find((part) => part === chosen) ?? parts[0];
}

function Controls(): ReactNode {
  const options = partsOf(useTrace().info).map((value) => ({ value, label: PARTS[value].label }));
  return (
    <Segmented
      label="Part of the system"
      value={usePart()}
      options={options}
      onChange={(system) => setView({ system, latency: undefined })}
    />
  );
}

function Body(): ReactNode {
  const part = usePart();
  if (part === 'cpu') return <CpuPart />;
  return part === 'io' ? <IoPart /> : <LatencyPart key={part} of={part} />;
}

export const systemPanel: PanelSpec = {
  id: 'system',
  title: 'System',
  applies: (info) => partsOf(info).length > 0,
  Body,
  Controls,
};
