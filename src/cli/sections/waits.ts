import {
  type CriticalPath,
  canWait,
  regionText,
  type TraceInfo,
  WAIT_LABELS,
  WAIT_PATTERNS,
  type WaitGap,
  type WaitInstance,
  type WaitSum,
  type Waits,
} from '../../engine/api';
import { isFrameworkRun, WITHOUT_MPI } from '../../model/gpu';
import { fullLaneName } from '../../model/lanes';
import { counted, formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const ROWS_PRINTED = 5;
const MOST_LISTED = 100;
const LONGEST_LISTED = 10;

const byPattern = ({ byPattern }: WaitSum) =>
  Object.fromEntries(WAIT_PATTERNS.map((pattern, i) => [`${pattern}Ns`, Math.round(byPattern[i])]));

const laneJson = ({ lanes }: TraceInfo, lane: number) => ({ rank: lanes[lane].rank, lane: fullLaneName(lanes, lane) });

const instanceJson = (info: TraceInfo, { pattern, lane, name, causeLane, startNs, endNs }: WaitInstance) => ({
  pattern,
  ...laneJson(info, lane),
  call: info.names[name].text,
  causeRank: info.lanes[causeLane].rank,
  startNs: Math.round(startNs),
  endNs: Math.round(endNs),
});

const gapLines = (gaps: WaitGap[]): string[] =>
  gaps.length > 0
    ? headed(
        'These figures are incomplete',
        gaps.map(({ message }) => message),
      ).map(printable)
    : [];

function waitsJson(info: TraceInfo, { total, laneTimeNs, lanes, calls, causes, longest, isSampled, gaps }: Waits) {
  return {
    ...byPattern(total),
    totalNs: Math.round(total.ns),
    share: total.ns / laneTimeNs || 0,
    incomplete: gaps,
    ranks: lanes.map((row) => ({ ...laneJson(info, row.lane), ...byPattern(row), causedNs: Math.round(row.causedNs) })),
    calls: calls
      .slice(0, MOST_LISTED)
      .map((row) => ({ call: info.names[row.name].text, place: row.place, count: row.count, ...byPattern(row) })),
    causes: causes.slice(0, MOST_LISTED).map(({ lane, name, ns, passedOnNs }) => ({
      ...laneJson(info, lane),
      region: regionText(info, name),
      ns: Math.round(ns),
      passedOnNs: Math.round(passedOnNs),
    })),
    causesAreSampled: isSampled,
    longest: longest.slice(0, LONGEST_LISTED).map((wait) => instanceJson(info, wait)),
  };
}

function waitsLines(info: TraceInfo, { total, laneTimeNs, patterns, calls, causes, gaps }: Waits): string[] {
  if (total.count === 0)
    return headed('Waiting', [info.rankCount < 2 ? 'None: it takes two ranks.' : 'None was found.', ...gapLines(gaps)]);
  const amounts = (ns: number) => [formatDuration(ns), formatShare(ns / laneTimeNs)];
  const patternRows = patterns.flatMap(({ ns, count }, i) =>
    count > 0 ? [[WAIT_LABELS[WAIT_PATTERNS[i]], formatCount(count), ...amounts(ns)]] : [],
  );
  const callRows = calls
    .slice(0, ROWS_PRINTED)
    .map(({ name, place = '', count, ns }) => [info.names[name].text, place, formatCount(count), ...amounts(ns)]);
  const causeRows = causes
    .slice(0, ROWS_PRINTED)
    .map(({ lane, name, ns }) => [fullLaneName(info.lanes, lane), regionText(info, name), ...amounts(ns)]);
  return headed(`Waiting: ${formatShare(total.ns / laneTimeNs)} of the ranks’ time`, [
    ...gapLines(gaps),
    ...table([['Pattern', 'Waits', 'Time', 'Share'], ...patternRows]),
    '',
    ...table([['Call', 'From', 'Waits', 'Time', 'Share'], ...callRows], 2),
    '',
    ...table([['Root cause', 'Region', 'Time', 'Share'], ...causeRows], 2),
  ]);
}

export const waitsSection: Section = {
  applies: canWait,
  async compute({ engine, trace: { handle, info }, scope }) {
    if (isFrameworkRun(info)) return { json: null, lines: () => [`No wait states: ${WITHOUT_MPI}`] };
    const waits = await engine.analyse(handle, 'waits', { scope });
    return { json: waitsJson(info, waits), lines: () => waitsLines(info, waits) };
  },
};

function pathJson(info: TraceInfo, { lengthNs, moves, regions, lanes, gaps }: CriticalPath) {
  return {
    lengthNs: Math.round(lengthNs),
    moves,
    incomplete: gaps,
    regions: regions.slice(0, MOST_LISTED).map(({ name, ns, meanNs, imbalanceNs }) => ({
      region: regionText(info, name),
      ns: Math.round(ns),
      meanNs: Math.round(meanNs),
      imbalanceNs: Math.round(imbalanceNs),
    })),
    ranks: lanes.map(({ lane, ns }) => ({ ...laneJson(info, lane), ns: Math.round(ns) })),
  };
}

function pathLines(info: TraceInfo, { lengthNs, moves, regions, lanes, gaps }: CriticalPath): string[] {
  if (lanes.length === 0) return headed('Critical path', ['None: the trace has no ranks.']);
  const amounts = (ns: number) => [formatDuration(ns), formatShare(ns / lengthNs)];
  const regionRows = regions
    .slice(0, ROWS_PRINTED)
    .map(({ name, ns, imbalanceNs }) => [regionText(info, name), ...amounts(ns), formatDuration(imbalanceNs)]);
  const laneRows = lanes.slice(0, ROWS_PRINTED).map(({ lane, ns }) => [fullLaneName(info.lanes, lane), ...amounts(ns)]);
  return headed(`Critical path: ${formatDuration(lengthNs)}, with ${counted(moves, 'move')} between ranks`, [
    ...gapLines(gaps),
    ...table([['Region', 'On the path', 'Share', 'Imbalance'], ...regionRows]),
    '',
    ...table([['Rank', 'On the path', 'Share'], ...laneRows]),
  ]);
}

export const criticalPathSection: Section = {
  applies: canWait,
  async compute({ engine, trace: { handle, info }, scope }) {
    if (isFrameworkRun(info)) return { json: null, lines: () => [`No critical path: ${WITHOUT_MPI}`] };
    const path = await engine.analyse(handle, 'criticalPath', { scope });
    return { json: pathJson(info, path), lines: () => pathLines(info, path) };
  },
};
