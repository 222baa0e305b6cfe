import { callersSection, callTreeSection } from './sections/callTree';
import { cellSection } from './sections/cell';
import { clockSection } from './sections/clock';
import { efficiencySection } from './sections/efficiency';
import { eventsSection, samplesSection } from './sections/events';
import { excerptSection } from './sections/excerpt';
import { findingsSection } from './sections/findings';
import { gpuSection } from './sections/gpu';
import { blockSection, irqSection, syscallsSection } from './sections/latencies';
import { loopsSection } from './sections/loops';
import { matrixSection } from './sections/matrix';
import { profileSection } from './sections/profile';
import { streamedSection } from './sections/streamed';
import { summarySection } from './sections/summary';
import { cpuSection, ioSection, lostSection, threadStatesSection } from './sections/system';
import { internalMatrixSection, trafficSection } from './sections/traffic';
import { criticalPathSection, waitsSection } from './sections/waits';
import { warningsSection } from './sections/warnings';

/** The keys of `strobe report`, in the order printed. */
export const SECTIONS = {
  excerpt: excerptSection,
  streamed: streamedSection,
  summary: summarySection,
  profile: profileSection,
  callTree: callTreeSection,
  callers: callersSection,
  matrix: matrixSection,
  internalMatrix: internalMatrixSection,
  traffic: trafficSection,
  waits: waitsSection,
  criticalPath: criticalPathSection,
  efficiency: efficiencySection,
  gpu: gpuSection,
  events: eventsSection,
  samples: samplesSection,
  cpu: cpuSection,
  threadStates: threadStatesSection,
  io: ioSection,
  syscalls: syscallsSection,
  irq: irqSection,
  block: blockSection,
  lost: lostSection,
  cell: cellSection,
  clock: clockSection,
  loops: loopsSection,
  findings: findingsSection,
  warnings: warningsSection,
};

export type ReportKey = keyof typeof SECTIONS;

export const REPORT_KEYS = Object.keys(SECTIONS) as ReportKey[];
