import type { Scope } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { scopedTimes } from './scopedTimes';
import { waitTable } from './waitTable';

/** A sparse matrix of world ranks, by target and then by source: `target` waited `ns` for `source` to come. */
export interface WaitsByPair {
  source: Int32Array;
  target: Int32Array;
  ns: Float64Array;
}

/** All patterns together. The source is the rank that came late, not the root cause. */
export function* waitsByPair(trace: Trace, scope: Scope): Task<WaitsByPair> {
  const table = yield* stage(waitTable(trace), 0, 0.7);
  const times = yield* stage(scopedTimes(trace, table, scope), 0.7, 0.8);
  const rankOf = Int32Array.from(trace.lanes, ({ rank }) => rank);
  const lanesOfRank = Array.from({ length: trace.rankCount }, (): number[] => []);
  for (const [lane, rank] of rankOf.entries()) lanesOfRank[rank]?.push(lane);
  const bySource = new Float64Array(trace.rankCount);
  const [source, target, ns]: number[][] = [[], [], []];
  for (const [rank, lanes] of lanesOfRank.entries()) {
    const sources: number[] = [];
    for (const lane of lanes) {
      for (let row = table.first[lane]; row < table.first[lane + 1]; row++) {
        const from = rankOf[table.causeLane[row]];
        if (times[row] === 0 || from < 0) continue;
        if (bySource[from] === 0) sources.push(from);
        bySource[from] += times[row];
      }
    }
    for (const from of sources.sort((a, b) => a - b)) {
      source.push(from);
      target.push(rank);
      ns.push(bySource[from]);
      bySource[from] = 0;
    }
    yield 0.8 + (0.2 * rank) / trace.rankCount;
  }
  return { source: Int32Array.from(source), target: Int32Array.from(target), ns: Float64Array.from(ns) };
}
