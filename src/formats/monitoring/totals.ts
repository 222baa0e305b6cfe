/** From a run's lines to its ranks, communicators and traffic. */
import type { FaultLog } from '../../model/diagnostics';
import { checkLimit } from '../../model/limits';
import type { Communicator } from '../../model/trace';
import type { TrafficKind, TrafficTotals } from '../../model/traffic';
import { type Pairs, PairTally } from '../totals/pairTally';
import type { TotalsInput } from '../totals/totalsPlan';
import { MISSING_RANKS, MIXED_RUNS, MODE_ONE, REPEATED_RUNS, UNKNOWN_RANK } from './faults';
import { type MonitorLines, WORLD } from './lines';

const MOST_NAMED_RANKS = 8;

const ranksOf = (members: string): number[] => members.split(',').filter(Boolean).map(Number);
const isWorld = ({ name }: { name: string }): boolean => name.toUpperCase() === WORLD;

/** The world first. One name can stand for several groups, and those of one rank are of no use. */
function listCommunicators(lines: MonitorLines, ranks: number): Communicator[] {
  const others = [...lines.communicators.values()]
    .filter((communicator) => !isWorld(communicator))
    .map(({ name, members }) => ({ name, ranks: ranksOf(members) }))
    .filter((group) => group.ranks.length > 1 && group.ranks.every((rank) => rank < ranks))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }) || a.ranks[0] - b.ranks[0]);
  return [{ name: WORLD, ranks: Array.from({ length: ranks }, (_, rank) => rank) }, ...others];
}

/**
 * In the direction of the data. A get is written twice: its request as an empty message in S, and its data in R. If
 * bytes went out with every request, they were fetching accumulates, which move data both ways.
 */
function oneSided(sent: Pairs, fetched: Pairs, ranks: number): Pairs {
  const tally = new PairTally();
  const gets = new Map<number, number>();
  for (const [i, me] of fetched.source.entries()) {
    gets.set(me * ranks + fetched.target[i], fetched.messages[i]);
    tally.add(fetched.target[i], me, fetched.messages[i], fetched.bytes[i]);
  }
  for (const [i, me] of sent.source.entries()) {
    const puts = sent.messages[i] - (gets.get(me * ranks + sent.target[i]) ?? 0);
    if (puts > 0 || sent.bytes[i] > 0) tally.add(me, sent.target[i], puts > 0 ? puts : sent.messages[i], sent.bytes[i]);
  }
  return tally.sum(ranks).pairs;
}

function reportMissing({ reporters }: MonitorLines, ranks: number, faults: FaultLog): void {
  const missing = Array.from({ length: ranks }, (_, rank) => rank).filter((rank) => !reporters.has(rank));
  const more = missing.length > MOST_NAMED_RANKS ? ' and others' : '';
  const detail = `rank${missing.length > 1 ? 's' : ''} ${missing.slice(0, MOST_NAMED_RANKS).join(', ')}${more}`;
  faults.report(MISSING_RANKS, { detail }, missing.length);
}

export function sumLines(
  lines: MonitorLines,
  isStrobes: boolean,
  faults: FaultLog,
): Omit<TotalsInput, 'format' | 'title'> {
  const worlds = [...lines.communicators.values()].filter(isWorld).map(({ members }) => ranksOf(members).length);
  const ranks = worlds.length > 0 ? worlds.reduce((a, b) => Math.max(a, b)) : lines.highestRank + 1;
  checkLimit('lanes', ranks);
  let hasRepeats = lines.reports > ranks;
  const [E, I, M, S, R] = (['E', 'I', 'M', 'S', 'R'] as const).map((letter) => {
    const { pairs, outside } = lines.tallies[letter].sum(ranks);
    faults.report(UNKNOWN_RANK, {}, outside);
    hasRepeats ||= pairs.source.length + outside < lines.tallies[letter].length;
    return pairs;
  });
  if (hasRepeats) faults.report(REPEATED_RUNS);
  else if (new Set(worlds).size > 1) faults.report(MIXED_RUNS);
  reportMissing(lines, ranks, faults);
  if (!isStrobes && lines.hasCollectives && I.source.length === 0 && E.source.length > 0) faults.report(MODE_ONE);

  const of = (kind: TrafficKind, pairs: Pairs, sizes?: number[]): TrafficTotals => ({
    kind,
    isModelled: pairs === M,
    ...pairs,
    ...(sizes && { sizes }),
  });
  const { sizes } = lines;
  // Open MPI keeps one histogram for a pair of ranks, and writes it on the pair's E line or else on its I line.
  const areJoint = E.source.length > 0 && I.source.length > 0;
  const joint = (sizes.E ?? sizes.I)?.map((_, bin) => (sizes.E?.[bin] ?? 0) + (sizes.I?.[bin] ?? 0));
  const p2p = areJoint && joint ? { ...of('p2p', E, joint), sizesIncludeCollective: true } : of('p2p', E, sizes.E);
  const others = [
    I.source.length > 0 ? of('collective', I, areJoint ? undefined : sizes.I) : of('collective', M, sizes.M),
    of('oneSided', oneSided(S, R, ranks)),
  ];
  return {
    ranks,
    totals: [p2p, ...others.filter(({ source }) => source.length > 0)],
    communicators: listCommunicators(lines, ranks),
    seats: lines.seats,
  };
}
