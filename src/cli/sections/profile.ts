import type { ProfileRow, TraceInfo } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const ROWS_PRINTED = 15;
const LONGEST_NAME = 48;

/** Ranges, such as async slices, count with the calls of their name. */
function withRangesJoined(rows: ProfileRow[], { names, tracks }: TraceInfo): ProfileRow[] {
  const byText = new Map<string, ProfileRow>();
  const isRange = ({ track }: ProfileRow) => tracks[track].role === 'range';
  const copies = rows.map((row) => ({ ...row }));
  for (const row of copies) if (tracks[row.track].kind === 'stack') byText.set(names[row.name].text, row);
  return copies.filter((row) => {
    const calls = isRange(row) && byText.get(names[row.name].text);
    if (!calls) return true;
    for (const key of ['count', 'totalNs', 'selfNs'] as const) calls[key] += row[key];
    [calls.minNs, calls.maxNs] = [Math.min(calls.minNs, row.minNs), Math.max(calls.maxNs, row.maxNs)];
    return false;
  });
}

/** A value of an event type goes with that type's name, and so does a name that an earlier row has taken. */
function toJson(rows: ProfileRow[], info: TraceInfo): object {
  const { names, tracks } = info;
  const byKey = new Map<string, object>();
  for (const { name, track, count, totalNs, selfNs, minNs, maxNs } of withRangesJoined(rows, info)) {
    const { text, category } = names[name];
    const isValue = tracks[track].kind === 'values' && tracks[track].role !== 'range';
    const key = isValue || byKey.has(text) ? `${tracks[track].name}: ${text}` : text;
    const times = Object.entries({ totalNs, selfNs, minNs, maxNs }).map(([field, ns]) => [field, Math.round(ns)]);
    byKey.set(key, { count, ...Object.fromEntries(times), category, track: tracks[track].name });
  }
  return Object.fromEntries(byKey);
}

function trackTable(rows: ProfileRow[], { names }: TraceInfo): string[] {
  const shorten = (text: string) => (text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text);
  const body = rows.slice(0, ROWS_PRINTED).map(({ name, count, totalNs, selfNs, minNs, maxNs }) => {
    return [
      shorten(names[name].text),
      formatCount(count),
      ...[totalNs, selfNs, totalNs / count, minNs, maxNs].map(formatDuration),
    ];
  });
  const more =
    rows.length > ROWS_PRINTED ? [`and ${formatCount(rows.length - ROWS_PRINTED)} more; --json has them all`] : [];
  return [...table([['Name', 'Count', 'Total', 'Self', 'Mean', 'Min', 'Max'], ...body]), ...more];
}

export const profileSection: Section = {
  applies: ({ counts, isStreamed }) => counts.spans > 0 || isStreamed === true,
  async compute({ engine, trace: { handle, info }, scope, whole }) {
    const rows = whole?.profile ?? (await engine.analyse(handle, 'profile', { scope, by: 'name' }));
    return {
      json: toJson(rows, info),
      lines: () => {
        const blocks = info.tracks.flatMap(({ name }, track) => {
          const own = rows.filter((row) => row.track === track);
          return own.length > 0 ? ['', ...headed(`Profile: ${printable(name)}`, trackTable(own, info))] : [];
        });
        return blocks.length > 0 ? blocks.slice(1) : headed('Profile', ['No spans.']);
      },
    };
  },
};
