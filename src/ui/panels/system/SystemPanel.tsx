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

const PARTS: Record<SystemPart, { label: string; about: string; applies(info: TraceInfo): boolean }> = {
  cpu: {
    label: 'CPU',
    about: 'Which threads ran, and how long they waited',
    applies: hasAny('occupant', 'threadState'),
  },
  io: {
    label: 'I/O',
    about: 'Bytes at the system call include pipes, sockets and the page cache',
    applies: ({ counters }) => counters.some(({ role }) => role === 'bytesRead' || role === 'bytesWritten'),
  },
  syscalls: { label: 'System calls', about: 'From entry to exit, with the time blocked', applies: hasAny('syscall') },
  interrupts: {
    label: 'Interrupts',
    about: 'From entry to exit. Hard ones are named IRQ; the others are soft',
    applies: hasAny('hardIrq', 'softIrq'),
  },
  requests: { label: 'Disk requests', about: 'From issue to completion', applies: hasAny('request') },
  wakeups: {
    label: 'Wake-ups',
    about: 'From the wake-up of a thread until it gets a CPU',
    applies: ({ names, trackOfName }) =>
      names.some(({ state }, name) => state === 'woken' && trackOfName[name] !== NONE),
  },
};

const partsOf = perTrace((info) => SYSTEM_PARTS.filter((part) => PARTS[part].applies(info)));

/** The choice of part has a bar of its own, since a system's trace fills the tab bar with tabs. */
function Body(): ReactNode {
  const [parts, chosen] = [partsOf(useTrace().info), useView('system')];
  const part = parts.find((offered) => offered === chosen) ?? parts[0];
  return (
    <div className="panel-column">
      <div className="part-bar">
        <Segmented
          label="Part of the system"
          value={part}
          options={parts.map((value) => ({ value, label: PARTS[value].label }))}
          onChange={(system) => setView({ system, latency: undefined })}
        />
        <span className="clip muted">{PARTS[part].about}</span>
      </div>
      {part === 'cpu' ? <CpuPart /> : part === 'io' ? <IoPart /> : <LatencyPart key={part} of={part} />}
    </div>
  );
}

export const systemPanel: PanelSpec = {
  id: 'system',
  title: 'System',
  applies: (info) => partsOf(info).length > 0,
  Body,
};
