import type { Durations, Latencies } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import { hasRole } from '../../model/system';
import { formatDuration } from '../../model/time';
import type { Section } from './section';
import { blocks, topTable } from './systemText';

const ROWS_PRINTED = 15;

export function durationsJson({ count, totalNs, minNs, maxNs, p50Ns, p90Ns, p99Ns }: Durations): object {
  return { count, totalNs, minNs, maxNs, approximate: { p50Ns, p90Ns, p99Ns } };
}

const byLabel = ({ rows }: Latencies, extra?: object): object =>
  Object.fromEntries(rows.map((row) => [row.label, { ...durationsJson(row), ...extra }]));

/** The sum of all rows comes first. `~` marks what is approximate. */
export function latencyTable(head: string, { all, rows }: Latencies, most = ROWS_PRINTED): string[] {
  return topTable(
    [head, 'Count', 'Total', 'Mean', '~50%', '~90%', '~99%', 'Max'],
    rows.length > 1 ? [{ ...all, label: 'All' }, ...rows] : rows,
    ({ label, count, totalNs, p50Ns, p90Ns, p99Ns, maxNs }) => [
      label,
      formatCount(count),
      ...[totalNs, totalNs / count, p50Ns, p90Ns, p99Ns, maxNs].map(formatDuration),
    ],
    most + 1,
  );
}

const orNone = (lines: string[]): string[] => (lines.length > 0 ? lines : ['None.']);

export const syscallsSection: Section = {
  applies: (info) => hasRole(info, 'syscall'),
  async compute({ engine, trace: { handle }, scope }) {
    const calls = await engine.analyse(handle, 'latencies', { scope, of: 'syscalls' });
    const { uncertain } = calls;
    return {
      // Every key here is a call's name, so the mark goes on each of them.
      json: byLabel(calls, { uncertain }),
      lines: () => blocks('System calls', uncertain, orNone(latencyTable('Call', calls))),
    };
  },
};

export const irqSection: Section = {
  applies: (info) => hasRole(info, 'hardIrq') || hasRole(info, 'softIrq'),
  async compute({ engine, trace: { handle }, scope }) {
    const [hard, soft] = await Promise.all(
      (['hardIrq', 'softIrq'] as const).map((role) =>
        engine.analyse(handle, 'latencies', { scope, of: 'interrupts', role }),
      ),
    );
    const toJson = (level: Latencies) => ({ ...durationsJson(level.all), byName: byLabel(level) });
    return {
      json: { hard: toJson(hard), soft: toJson(soft), uncertain: hard.uncertain },
      lines: () => {
        const tables = [latencyTable('Hard', hard), latencyTable('Soft', soft)];
        return blocks('Interrupts', hard.uncertain, ...(tables.flat().length > 0 ? tables : [orNone([])]));
      },
    };
  },
};

export const blockSection: Section = {
  applies: (info) => hasRole(info, 'request'),
  async compute({ engine, trace: { handle }, scope }) {
    const requests = await engine.analyse(handle, 'latencies', { scope, of: 'requests' });
    const { all, uncertain } = requests;
    return {
      json: { ...durationsJson(all), byName: byLabel(requests), uncertain },
      lines: () => blocks('Disk requests', uncertain, orNone(latencyTable('Request', requests))),
    };
  },
};
