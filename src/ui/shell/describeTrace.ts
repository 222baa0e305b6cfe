import type { TraceInfo } from '../../engine/api';
import { formatName } from '../../model/formatNames';
import { counted, formatBytes, formatQuantity } from '../../model/quantities';
import { isSystemThread } from '../../model/system';
import { formatDuration } from '../../model/time';
import type { LaneKind } from '../../model/trace';

/** Its format and size, in one line. */
export function describeTrace(info: TraceInfo): string {
  const many = (count: number, noun: string) =>
    count > 0 && (count < 1e5 ? counted(count, noun) : `${formatQuantity(count)} ${noun}s`);
  const { rankCount, durationNs, counts, format, cutOf, cell, excerpt } = info;
  const ofKind = (wanted: LaneKind) => info.lanes.filter(({ kind }) => kind === wanted).length;
  if (info.totals) {
    const sum = (of: 'messages' | 'bytes') => info.totals?.reduce((total, kind) => total + kind[of], 0) ?? 0;
    const sizes = [many(rankCount, 'rank'), many(ofKind('node'), 'node'), many(sum('messages'), 'message')];
    return [formatName(format), ...sizes, formatBytes(sum('bytes')), 'no time axis'].filter(Boolean).join(' · ');
  }
  const isSystem = info.hosts !== undefined;
  const [spans, messages, , , events] = excerpt?.digest.counts ?? [counts.spans, counts.messages, 0, 0, counts.events];
  const hostCount = info.hosts?.length ?? 0;
  const parts = [
    cell?.isSimulated ? `${formatName(format)} (simulated)` : formatName(format),
    many(ofKind('spe'), 'SPE'),
    many(ofKind('context'), 'context'),
    hostCount > 1 && counted(hostCount, 'host'),
    ...(isSystem ? [many(info.cpuCount, 'CPU'), many(info.lanes.filter(isSystemThread).length, 'thread')] : []),
    many(rankCount, 'rank'),
    info.timeAxis === 'logical'
      ? 'logical time'
      : durationNs > 0 &&
        `${formatDuration(durationNs)}${cutOf ? ` from ${formatDuration(cutOf.startNs)} into the run` : ''}`,
    ...(isSystem
      ? [many(events, 'event')]
      : [
          many(spans, 'span'),
          many(messages, cell ? 'mailbox word' : counts.flows === counts.messages ? 'flow' : 'message'),
          spans === 0 && many(events, 'event'),
          spans === 0 && many(counts.counterSamples, 'counter sample'),
        ]),
  ];
  return (info.isStreamed ? 'Streamed: ' : excerpt ? 'Excerpt of a run: ' : '') + parts.filter(Boolean).join(' · ');
}
