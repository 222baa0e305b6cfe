import type { NameCount } from '../../engine/api';
import { formatCount, formatShare } from '../../model/quantities';
import { hasRole } from '../../model/system';
import { table } from '../terminal';
import { headed, type Section } from './section';

const ROWS_PRINTED = 15;
const LONGEST_NAME = 60;

function countTable(counts: NameCount[], heading: string): string[] {
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  const shorten = (name: string) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);
  const body = counts
    .slice(0, ROWS_PRINTED)
    .map(({ name, count }) => [shorten(name), formatCount(count), formatShare(count / total)]);
  const rest = counts.length - body.length;
  const more = rest > 0 ? [`and ${formatCount(rest)} more; --json has them all`] : [];
  return [...table([[heading, 'Count', 'Share'], ...body]), ...more];
}

const present = (counts: NameCount[], title: string, heading: string) => ({
  json: Object.fromEntries(counts.map(({ name, count }) => [name, count])),
  lines: () => headed(title, counts.length > 0 ? countTable(counts, heading) : [`No ${title.toLowerCase()}.`]),
});

export const eventsSection: Section = {
  applies: ({ counts }) => counts.events > 0,
  needsEvents: 'times',
  async compute({ engine, trace, scope }) {
    return present(await engine.analyse(trace.handle, 'eventCounts', { scope }), 'Events', 'Name');
  },
};

export const samplesSection: Section = {
  applies: (info) => hasRole(info, 'sampled'),
  needsEvents: 'times',
  async compute({ engine, trace, scope }) {
    return present(await engine.analyse(trace.handle, 'sampleCounts', { scope }), 'Samples', 'Function');
  },
};
