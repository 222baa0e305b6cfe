/** The signals on offer. The page imports this file, so it must stay free of the analysis itself. */
import { hasRole } from '../../model/system';
import type { TraceInfo } from '../summary/traceInfo';
import { SIGNAL_KINDS, type SignalKind } from './phaseResult';

export const SIGNAL_LABELS: Record<SignalKind, { label: string; unit: string }> = {
  duration: { label: 'Sum of burst durations', unit: 'ms' },
  rootDuration: { label: 'Sum of roots of burst durations', unit: '√ms' },
  running: { label: 'Lanes computing', unit: 'lanes' },
  p2p: { label: 'Lanes in point-to-point calls', unit: 'lanes' },
  bandwidth: { label: 'Bandwidth', unit: 'MB/s' },
  ipc: { label: 'Instructions per cycle', unit: 'IPC' },
};

/** The signals that a trace has the records for, in the order of `SIGNAL_KINDS`. */
export function availableSignals({
  counters,
  counts,
  names,
  tracks,
}: Pick<TraceInfo, 'counters' | 'counts' | 'names' | 'tracks'>): SignalKind[] {
  const hasSpans = counts.spans > 0;
  const hasCounter = (wanted: string): boolean => counters.some(({ role }) => role === wanted);
  const available: Record<SignalKind, boolean> = {
    duration: hasSpans,
    rootDuration: hasSpans,
    running: hasSpans,
    p2p: hasSpans && names.some(({ category }) => category === 'p2p'),
    // A system's messages are wake-ups, which carry nothing.
    bandwidth: counts.messages > 0 && !hasRole({ tracks }, 'threadState'),
    ipc: counts.counterSamples > 0 && hasCounter('instructions') && hasCounter('cycles'),
  };
  return SIGNAL_KINDS.filter((kind) => available[kind]);
}
