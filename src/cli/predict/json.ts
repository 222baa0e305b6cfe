import type { Counted } from '../../engine/api';
import type { AlltoallBytes } from '../../model/predictedTraffic';
import type { Caveat } from '../../model/prediction';
import { MOST_DENSE_RANKS, matrixJson } from '../sections/matrix';

const MOST_ENTRIES = 2_000_000;

export const describeCaveat = ({ file, line, message }: Caveat): string =>
  file ? `${file}:${line}: ${message}` : message;

/** Visits a sender's bytes by receiver, sender after sender, in one array that is used again. */
function* alltoallRows(tallies: AlltoallBytes[], rankCount: number): Generator<Float64Array> {
  const memberships = Array.from({ length: rankCount }, (): [AlltoallBytes, number][] => []);
  for (const tally of tallies)
    for (const [member, rank] of tally.ranks.entries()) memberships[rank].push([tally, member]);
  const row = new Float64Array(rankCount);
  for (const own of memberships) {
    row.fill(0);
    for (const [{ ranks, even, uneven }, member] of own) {
      const extra = uneven.get(member);
      for (let peer = 0; peer < ranks.length; peer++) row[ranks[peer]] += even[member] + (extra?.[peer] ?? 0);
    }
    yield row;
  }
}

function alltoallJson(tallies: AlltoallBytes[], rankCount: number): object {
  if (rankCount <= MOST_DENSE_RANKS) return Array.from(alltoallRows(tallies, rankCount), (row) => [...row]);
  const [entries, bySender]: [number[][], number[]] = [[], []];
  for (const row of alltoallRows(tallies, rankCount)) {
    let total = 0;
    for (let target = 0; target < rankCount; target++) {
      total += row[target];
      if (row[target] > 0 && entries.length <= MOST_ENTRIES) entries.push([bySender.length, target, row[target]]);
    }
    bySender.push(total);
  }
  return entries.length > MOST_ENTRIES ? { bySender } : { entries, bySender };
}

export function predictionJson({ prediction, traffic }: Counted): object {
  const { settings, slice, caveats, droppedArrays, droppedBytes, keptBytes, steps } = prediction;
  const { pairs, collectives, alltoall, sendHash, ...summary } = traffic;
  const { ranks } = settings;
  const byName = (of: (calls: Float64Array) => unknown) =>
    Object.fromEntries([...collectives].map(([name, calls]) => [name, of(calls)]));
  return {
    summary: { ranks, ...summary },
    matrix: matrixJson({ ranks, ...pairs }),
    collectives: byName((calls) => calls.reduce((sum, count) => sum + count, 0)),
    collectivesByRank: byName((calls) => [...calls]),
    ...(alltoall.length > 0 && { alltoallBytes: alltoallJson(alltoall, ranks) }),
    sendHash: [...sendHash],
    savings: {
      statements: slice.statementCount,
      keptStatements: slice.keptCount,
      droppedBytes,
      keptBytes,
      droppedArrays,
      steps,
    },
    costlyConditions: slice.costlyConditions,
    caveats,
    warnings: warningsOf({ prediction, traffic }).map((message) => ({ message })),
  };
}

export function warningsOf({ prediction, traffic: { unreceived } }: Counted): string[] {
  const lost = `${unreceived === 1 ? 'A message is' : `${unreceived.toLocaleString('en')} messages are`} never received.`;
  return [...prediction.caveats.map(describeCaveat), ...(unreceived > 0 ? [lost] : [])];
}
