import {
  ANTIPATTERNS,
  type Antipattern,
  CELL_TIMES,
  type CellLaneTime,
  type CellReport,
  type CellTimeKind,
  type CellWaits,
  type DmaBin,
  heavilyTraced,
  type TraceInfo,
} from '../../engine/api';
import { counted, formatBytes, formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { printable, table } from '../terminal';
import { headed, type Section } from './section';

const ROWS_PRINTED = 16;
const KINDS = Object.keys(CELL_TIMES) as CellTimeKind[];

const waitsJson = ({ count, totalNs }: CellWaits) => ({ count, totalNs: Math.round(totalNs) });
const binsJson = (bins: DmaBin[]) => bins.map(({ least, most, count, bytes }) => ({ least, most, count, bytes }));

function toJson(report: CellReport, { lanes }: TraceInfo): object {
  const { spes, contexts, dmaCommands, dmaBytes, mailboxMessages, signals, slackTicks, time, dma, dacs } = report;
  const timesJson = (times: CellLaneTime[]) =>
    times.map(({ lane, ns, runs, records, tracingShare }) => {
      const spent = Object.fromEntries(KINDS.map((kind) => [`${kind}Ns`, Math.round(ns[kind])]));
      return { name: lanes[lane].name, ...spent, runs, records, tracingShare };
    });
  return {
    simulated: report.isSimulated,
    timebaseHz: report.timebaseHz ?? null,
    ...{ spes, contexts, dmaCommands, dmaBytes, mailboxMessages, signals, slackTicks },
    runs: report.runs.map(({ ctx, run, spe = null, loTicks = null, hiTicks = null, wraps, startNs, endNs }) => {
      return { ctx, run, spe, loTicks, hiTicks, wraps, startNs, endNs };
    }),
    measures: report.measures,
    time: { spes: timesJson(time.spes), contexts: timesJson(time.contexts), threads: timesJson(time.threads) },
    dma: {
      gets: dma.gets,
      puts: dma.puts,
      bySize: binsJson(dma.bySize),
      byAlignment: binsJson(dma.byAlignment),
      waits: waitsJson(dma.waits),
      bareWaits: waitsJson(dma.bareWaits),
    },
    calls: report.calls.map((row) => ({ lane: lanes[row.lane].name, name: row.name, ...waitsJson(row) })),
    locks: report.locks.map((lock) => ({ ...lock, misses: waitsJson(lock.misses) })),
    dacs: { ...dacs, waits: waitsJson(dacs.waits) },
  };
}

/** Nothing if there are no rows. */
function block(heading: string, header: string[], rows: string[][], leftColumns = 1): string[] {
  if (rows.length === 0) return [];
  const more = rows.length - ROWS_PRINTED;
  const lines = table([header, ...rows.slice(0, ROWS_PRINTED)], leftColumns);
  return ['', ...headed(heading, more > 0 ? [...lines, `and ${formatCount(more)} more; --json has them all`] : lines)];
}

function timeBlock(heading: string, times: CellLaneTime[], { lanes, cell }: TraceInfo): string[] {
  const label = (kind: CellTimeKind) => (kind === 'compute' && !cell?.timebaseHz ? 'Held' : CELL_TIMES[kind].label);
  const kinds = KINDS.filter((kind) => times.some(({ ns }) => ns[kind] > 0));
  const rows = times.map(({ lane, ns }) => {
    const wholeNs = kinds.reduce((sum, kind) => sum + ns[kind], 0);
    const shares = kinds.map((kind) => (ns[kind] > 0 ? formatShare(ns[kind] / wholeNs) : '·'));
    return [lanes[lane].name, formatDuration(wholeNs), ...shares];
  });
  return block(heading, ['', 'Time', ...kinds.map(label)], rows);
}

function binBlock(heading: string, bins: DmaBin[]): string[] {
  const rows = bins
    .filter(({ count }) => count > 0)
    .map(({ least, most, count, bytes }) => [
      least === most ? formatCount(least) : `${formatCount(least)} to ${formatCount(most)}`,
      formatCount(count),
      formatBytes(bytes),
    ]);
  return block(heading, ['Bytes', 'Commands', 'Moved'], rows);
}

function overview(report: CellReport, { lanes }: TraceInfo): string[] {
  const { spes, contexts, runs, dmaCommands, dmaBytes, mailboxMessages, signals, slackTicks } = report;
  const rows = [
    ['Machine', `${counted(spes, 'SPE')}, ${counted(contexts, 'context')}, ${counted(runs.length, 'run')}`],
  ];
  if (report.timebaseHz === undefined) return table(rows, 2);
  rows.push(
    ['DMA', `${counted(dmaCommands, 'command')}, ${formatBytes(dmaBytes)}`],
    ['Mailboxes', `${counted(mailboxMessages, 'word')}${signals > 0 ? `, and ${counted(signals, 'signal')}` : ''}`],
  );
  const widths = runs.flatMap(({ uncertaintyNs }) => uncertaintyNs ?? []);
  if (widths.length > 0) {
    const mean = formatDuration(widths.reduce((a, b) => a + b) / widths.length);
    const worst = formatDuration(widths.reduce((a, b) => Math.max(a, b)));
    rows.push(['Uncertainty', `${mean} a run on average, ${worst} at worst; slack of ${counted(slackTicks, 'tick')}`]);
  }
  const heavy = heavilyTraced(report);
  if (heavy.length > 0) {
    const worst = `${formatShare(heavy[0].tracingShare)} of ${lanes[heavy[0].lane].name}`;
    rows.push(['Warning', `tracing takes over 10% of ${counted(heavy.length, 'lane')}, and ${worst}`]);
  }
  return table(rows, 2);
}

function toLines(report: CellReport, info: TraceInfo): string[] {
  const { time, dma, calls, locks, measures } = report;
  const callRows = calls.map(({ lane, name, count, totalNs, longest }) => [
    info.lanes[lane].name,
    name,
    formatCount(count),
    formatDuration(totalNs),
    formatDuration(longest ? longest.endNs - longest.startNs : 0),
  ]);
  const lockRows = locks.map(({ address, calls, misses }) => [
    address,
    formatCount(calls),
    formatCount(misses.count),
    formatDuration(misses.totalNs),
  ]);
  const measureRows = (Object.keys(report.timebaseHz ? ANTIPATTERNS : {}) as Antipattern[]).map((id) => {
    return [id, ANTIPATTERNS[id].measure, formatShare(measures[id]), formatShare(ANTIPATTERNS[id].threshold)];
  });
  return [
    ...headed(report.isSimulated ? 'Cell (a simulated run)' : 'Cell', overview(report, info)),
    ...timeBlock('Physical SPEs', time.spes, info),
    ...timeBlock('SPE contexts', time.contexts, info),
    ...timeBlock('PPE threads', time.threads, info),
    ...binBlock('DMA sizes', dma.bySize),
    ...binBlock('DMA alignment', dma.byAlignment),
    ...block('Mailbox, lock, DaCS and set-up calls', ['Lane', 'Call', 'Count', 'Total', 'Longest'], callRows, 2),
    ...block('Locks on the SPEs', ['Lock', 'Calls', 'Misses', 'Waited'], lockRows),
    ...block('Antipatterns', ['', 'Measure', 'Value', 'Threshold'], measureRows, 2),
  ].map(printable);
}

export const cellSection: Section = {
  applies: ({ cell }) => cell !== undefined,
  async compute({ engine, trace: { handle, info }, scope }) {
    const report = await engine.analyse(handle, 'cell', { scope });
    return {
      json: report && toJson(report, info),
      lines: () => (report ? toLines(report, info) : headed('Cell', ['This is not a trace of a Cell processor.'])),
    };
  },
};
