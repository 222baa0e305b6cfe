import { formatName } from '../../model/formatNames';
import { counted, formatBytes, formatCount } from '../../model/quantities';
import { formatDuration, formatInstant } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

export const summarySection: Section = {
  applies: () => true,
  async compute({ engine, trace: { handle, info }, scope }) {
    const { durationNs, spans, messages, messageBytes } = await engine.analyse(handle, 'summary', { scope });
    const nodes = info.lanes.filter(({ kind }) => kind === 'node').length;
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
        spans,
        messages,
        messageBytes,
      },
      lines: () => {
        const from = window ? ` from ${formatInstant(window.startNs)}, of ${formatDuration(info.durationNs)}` : '';
        const rows = [
          ['Format', `${formatName(info.format)}${info.creator ? `, written by ${info.creator}` : ''}`],
          ['Duration', `${formatDuration(durationNs)}${from}`],
          ...(info.cutOf
            ? [['Cut', `${formatInstant(info.cutOf.startNs)} to ${formatInstant(info.cutOf.endNs)} of its run`]]
            : []),
          ['Ranks', `${formatCount(info.rankCount)}${nodes > 0 ? ` on ${counted(nodes, 'node')}` : ''}`],
          ['Spans', formatCount(spans)],
          ['Messages', `${formatCount(messages)}${messages > 0 ? `, ${formatBytes(messageBytes)}` : ''}`],
        ];
        return headed(printable(info.title), table(rows, 2));
      },
    };
  },
};
