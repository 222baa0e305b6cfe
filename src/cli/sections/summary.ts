import { formatName } from '../../model/formatNames';
import { counted, formatBytes, formatCount } from '../../model/quantities';
import { isSystemThread, UNNAMED_HOST } from '../../model/system';
import { formatDuration, formatInstant } from '../../model/time';
import type { TotalsInfo, TrafficKind } from '../../model/traffic';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const KIND_LABELS: Record<TrafficKind, string> = {
  p2p: 'Messages',
  collective: 'In collectives',
  oneSided: 'One-sided',
};

function totalsRow({ kind, isModelled, messages, bytes }: TotalsInfo): string[] {
  const count = messages === 0 && bytes > 0 ? 'number unknown' : formatCount(messages);
  return [KIND_LABELS[kind], `${count}, ${formatBytes(bytes)}${isModelled ? ' (modelled)' : ''}`];
}

export const summarySection: Section = {
  applies: () => true,
  async compute({ engine, trace: { handle, info }, scope, whole }) {
    const { durationNs, spans, messages, messageBytes } =
      whole?.summary ?? (await engine.analyse(handle, 'summary', { scope }));
    const nodes = info.lanes.filter(({ kind }) => kind === 'node').length;
    const threads = info.lanes.filter(isSystemThread).length;
    const window = scope.ranges?.[0] ?? (whole ? undefined : info.excerpt);
    return {
      json: {
        format: info.format,
        title: info.title,
        timeAxis: info.timeAxis,
        originNs: String(info.originNs),
        durationNs: Math.round(durationNs),
        ranks: info.rankCount,
        nodes,
        cpus: info.cpuCount,
        ...(info.hosts && { hosts: info.hosts, threads }),
        spans,
        messages,
        messageBytes: info.lacksSizes ? null : messageBytes,
        ...(info.totals && { totals: info.totals }),
      },
      lines: () => {
        const from = window ? ` from ${formatInstant(window.startNs)}, of ${formatDuration(info.durationNs)}` : '';
        const hosts = info.hosts?.filter(Boolean).join(', ') ?? '';
        const parts = [info.cpuCount > 0 && counted(info.cpuCount, 'CPU'), threads > 0 && counted(threads, 'thread')];
        const system = parts.filter(Boolean).join(', ') || 'no CPU or thread is named';
        const size = info.lacksSizes ? 'of unknown size' : formatBytes(messageBytes);
        const rows = [
          ['Format', `${formatName(info.format)}${info.creator ? `, written by ${info.creator}` : ''}`],
          ['Duration', info.totals ? 'unknown: the input holds only totals' : `${formatDuration(durationNs)}${from}`],
          ...(info.timeAxis === 'logical' ? [['Time axis', 'logical: it gives the order, and no real durations']] : []),
          ...(info.cutOf
            ? [['Cut', `${formatInstant(info.cutOf.startNs)} to ${formatInstant(info.cutOf.endNs)} of its run`]]
            : []),
          info.hosts
            ? ['System', `${system}${hosts && hosts !== UNNAMED_HOST ? ` on ${hosts}` : ''}`]
            : info.rankCount === 0
              ? ['Lanes', formatCount(info.lanes.length)]
              : ['Ranks', `${formatCount(info.rankCount)}${nodes > 0 ? ` on ${counted(nodes, 'node')}` : ''}`],
          ...(info.totals?.map(totalsRow) ?? [['Spans', formatCount(spans)]]),
          ...(info.hosts || info.totals || (info.rankCount === 0 && messages === 0)
            ? []
            : [['Messages', `${formatCount(messages)}${messages > 0 ? `, ${size}` : ''}`]]),
        ];
        return headed(printable(info.title), table(rows, 2));
      },
    };
  },
};
