import { Arena, FLOAT64, INT32 } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import { bitLength } from '../../model/link/coder';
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

/** The coder learns the highest five bits of a number, and spends nothing on lower ones that are always 0. */
function roughAmount(amount: number): number {
  const step = 2 ** Math.max(0, bitLength(Math.floor(amount)) - 5);
  return Math.round(amount / step) * step;
}

export const roughTotals = (trace: Trace): Trace => ({
  ...trace,
  totals: trace.totals?.map((own) => ({
    ...own,
    messages: own.messages.map(roughAmount),
    bytes: own.bytes.map(roughAmount),
  })),
});

/** Totals have no excerpt that could say what is missing, so a warning does. */
export function withWarning(trace: Trace, code: string, lost: string): Trace {
  const warning = { code, count: 1, message: `This link leaves out ${lost}.`, first: {} };
  return { ...trace, diagnostics: [warning, ...trace.diagnostics] };
}

export function fewerTotals(trace: Trace, pairs: number[][]): Trace {
  const arena = new Arena(false);
  return {
    ...trace,
    // The sizes of messages are known only for all ranks together.
    totals: trace.totals?.map(({ kind, isModelled, ...own }, at) => ({
      kind,
      isModelled,
      ...takeRows(PAIR_SCHEMA, own, pairs[at], arena),
    })),
  };
}
