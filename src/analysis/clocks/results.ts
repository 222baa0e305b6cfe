import type { OrderKind, Tally } from '../../model/clocks/orders';
import type { ClockModel } from '../../model/clocks/solve';
import { hasGpuWork } from '../../model/gpu';
import { isContainer } from '../../model/lanes';
import { counted, formatCount } from '../../model/quantities';
import { formatDuration, formatInstant } from '../../model/time';
import type { TraceInfo } from '../summary/traceInfo';

export type { ClockModel };

export interface ClockRow {
  name: string;
  /** The first lane that it stamps. */
  lane: number;
  /** The clock that it is measured against: the reference, unless no pairs lead there. */
  anchor: number;
  /** How the pairs tie it to its anchor: from both sides, from one, or not at all. */
  tie: 'reference' | 'bounded' | 'one-sided' | 'unconnected';
  /** What aligning adds to it at the trace's start. */
  offsetNs: number;
  /** Of that offset, given the drift. Infinite where nothing bounds it, and NaN under the logical clock. */
  loNs: number;
  hiNs: number;
  /** What aligning adds to each million nanoseconds. */
  driftPpm: number;
  /** Under the logical clock: the furthest that a time moves beyond offset and drift. */
  largestShiftNs: number;
  /** The pair with this clock at one end that has the shortest delay once aligned. */
  tightest?: ClockPair;
}

export interface PairTimes {
  causeNs: number;
  effectNs: number;
}

export interface ClockPair {
  kind: OrderKind;
  causeLane: number;
  effectLane: number;
  recorded: PairTimes;
  aligned: PairTimes;
}

/** Pairs whose delay lies between two bounds of one sign, and the one of them with the least delay. */
export interface DelayBin {
  fromNs: number;
  toNs: number;
  count: number;
  example: ClockPair;
}

export interface ClockRepair {
  model: ClockModel;
  /** Ranks of one node were out of order, so each was given a clock of its own. */
  byRank: boolean;
  reference: number;
  clocks: ClockRow[];
  /** The first of the pairs that were held to be wrong, and how many there are. */
  outliers: ClockPair[];
  outlierCount: number;
  /** They are all in dropped pairs. */
  violationsLeft: number;
  /** Bins that hold any pair, in order. */
  delays: { recorded: DelayBin[]; aligned: DelayBin[] };
}

export interface Clocks extends Tally {
  byKind: Record<OrderKind, Tally>;
  /** Only if it was asked for, and there are pairs. */
  repair?: ClockRepair;
}

export const hasSeveralClocks = ({ lanes }: TraceInfo): boolean =>
  new Set(lanes.filter((lane) => !isContainer(lane)).map(({ clock }) => clock)).size > 1;

/** Pairs between hosts are found in the fields of events. */
export const hasSeveralHosts = ({ hosts = [] }: TraceInfo): boolean => hosts.length > 1;

/** False if it is plain without a look at the tables that there are none. */
export const mayHavePairs = (info: TraceInfo): boolean =>
  hasSeveralHosts(info) ||
  hasGpuWork(info) ||
  ((info.rankCount > 1 || hasSeveralClocks(info)) && info.counts.messages + info.counts.collectives > 0);

const OUT_OF_ORDER: Record<OrderKind, [one: string, many: string]> = {
  message: ['message arrives before it is sent', 'messages arrive before they are sent'],
  segment: ['TCP segment arrives before it is sent', 'TCP segments arrive before they are sent'],
  launch: ['kernel starts before it is launched', 'kernels start before they are launched'],
  sync: [
    'call returns before the GPU work that it waits for has ended',
    'calls return before the GPU work that they wait for has ended',
  ],
  collective: [
    'collective call ends before a rank that it waits for has entered',
    'collective calls end before a rank that they wait for has entered',
  ],
};

/** `24 messages arrive before they are sent`, without a full stop. */
export function describeViolations({ byKind }: Clocks): string {
  return (Object.keys(OUT_OF_ORDER) as OrderKind[])
    .map((kind) => ({ count: byKind[kind].violations, words: OUT_OF_ORDER[kind] }))
    .filter(({ count }) => count > 0)
    .map(({ count, words }) => `${formatCount(count)} ${words[Number(count > 1)]}`)
    .join(', and ');
}

/** An offset, with its sign and every digit down to `stepNs`. */
export function formatOffset(ns: number, stepNs = 1): string {
  if (Number.isNaN(ns)) return '–';
  return ns === 0 ? '0' : `${ns < 0 ? '−' : '+'}${Number.isFinite(ns) ? formatInstant(Math.abs(ns), stepNs) : '∞'}`;
}

export const formatDrift = (ppm: number): string =>
  ppm === 0 ? '0' : `${ppm < 0 ? '−' : '+'}${Math.abs(ppm).toFixed(Math.abs(ppm) < 1 ? 3 : 1)} ppm`;

/** How well a clock is known, in a few words. */
export function describeTie({ tie, anchor, loNs, hiNs }: ClockRow, { clocks, reference }: ClockRepair): string {
  if (tie === 'reference' || tie === 'unconnected') return tie;
  const known = tie === 'one-sided' ? tie : Number.isNaN(loNs) ? '' : `± ${formatDuration((hiNs - loNs) / 2)}`;
  return anchor === reference ? known : `${known} against ${clocks[anchor].name}`.trim();
}

const MODELS: Record<ClockModel, string> = {
  none: 'The clocks agree as far as the trace shows, so no time is changed.',
  offsets: 'One offset for each clock puts every pair in order. All durations stay as recorded.',
  drift: 'The clocks drift apart, so each needs an offset and a rate. Durations change by that rate.',
  logical:
    'No offset and rate fit these clocks, so effects are moved after their causes and the jumps are smoothed (a controlled logical clock). Durations change a little, and there are no bounds.',
};

export function describeRepair({ model, byRank, outlierCount }: ClockRepair): string {
  return [
    byRank && 'Ranks of one node disagree, so each rank counts as a clock.',
    outlierCount > 0 &&
      `${counted(outlierCount, 'pair')} that cannot be right ${outlierCount > 1 ? 'are' : 'is'} left out.`,
    MODELS[model],
  ]
    .filter(Boolean)
    .join(' ');
}
