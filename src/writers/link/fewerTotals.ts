import { Arena, FLOAT64, INT32 } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { LANES_LEFT_OUT } from '../../model/excerptLimits';
import type { Trace } from '../../model/trace';

const PAIR_SCHEMA = { source: INT32, target: INT32, messages: FLOAT64, bytes: FLOAT64 };

/** By kind of traffic: its pairs that have both ranks among `lanes`. The lists stop at `enough`. */
export function pairsAmong({ totals = [], lanes: all, rankCount }: Trace, lanes: number[], enough: number): number[][] {
  const isKept = new Uint8Array(rankCount);
  for (const lane of lanes) if (all[lane].kind === 'rank') isKept[all[lane].rank] = 1;
  return totals.map(({ source, target }) => {
    const pairs: number[] = [];
    for (let pair = 0; pair < source.length && pairs.length < enough; pair++) {
      if (isKept[source[pair]] && isKept[target[pair]]) pairs.push(pair);
    }
    return pairs;
  });
}

/** Totals have no excerpt that could say what is missing, so a warning does. */
export function fewerTotals(trace: Trace, pairs: number[][], missing: string): Trace {
  const arena = new Arena(false);
  const message = `This link leaves out ${missing}`;
  return {
    ...trace,
    // The sizes of messages are known only for all ranks together.
    totals: trace.totals?.map(({ kind, isModelled, ...own }, at) => ({
      kind,
      isModelled,
      ...takeRows(PAIR_SCHEMA, own, pairs[at], arena),
    })),
    diagnostics: [...trace.diagnostics, { code: LANES_LEFT_OUT, count: 1, message, first: {} }],
  };
}
