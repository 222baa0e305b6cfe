import { formatName } from '../../model/formatNames';
import { counted, formatBytes, formatCount } from '../../model/quantities';
import { isSystemThread } from '../../model/system';
import { formatDuration, formatInstant } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

export const summarySection: Section = {
  applies: () => true,
  async compute({ engine, trace: { handle, info }, scope }) {
    const { durationNs, spans, messages, messageBytes } = await engine.analyse(handle, 'summary', { scope });
    const nodes = info.lanes.filter(({ kind }) => kind === 'node').length;
    const threads = info.lanes.filter(isSystemThread).length;
    const window = scope.ranges?.[0];
    return {
      json: {
        format: info.format,
        title: info.title,
        originNs: String(info.originNs),
        durationNs: Math.round(durationNs),
        ranks: info.rankCount,
        nodes,
        cpus: info.cpuCount,
        ...(info.hosts && { hosts: info.hosts, threads }),
        spans,
        messages,
        messageBytes,
      },
      lines: () => {
        const from = window ? ` from ${formatInstant(window.startNs)}, of ${formatDuration(info.durationNs)}` : '';
        const hosts = info.hosts?.filter(Boolean).join(', ') ?? '';
        const rows = [
          ['Format', `${formatName(info.format)}${info.creator ? `, written by ${info.creator}` : ''}`],
          ['Duration', `${formatDuration(durationNs)}${from}`],
          ...(info.cutOf
            ? [['Cut', `${formatInstant(info.cutOf.startNs)} to ${formatInstant(info.cutOf.endNs)} of its run`]]
            : []),
          info.hosts
            ? ['System', `${counted(info.cpuCount, 'CPU')}, ${counted(threads, 'thread')}${hosts && ` on ${hosts}`}`]
            : ['Ranks', `${formatCount(info.rankCount)}${nodes > 0 ? ` on ${counted(nodes, 'node')}` : ''}`],
          ['Spans', formatCount(spans)],
          ...(info.hosts
            ? []
            : [['Messages', `${formatCount(messages)}${messages > 0 ? `, ${formatBytes(messageBytes)}` : ''}`]]),
        ];
        return headed(printable(info.title), table(rows, 2));
      },
    };
  },
};
