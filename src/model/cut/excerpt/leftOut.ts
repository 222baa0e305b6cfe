import type { Excerpt, Lack } from '../../excerpt';
import { fullLaneName, isContainer } from '../../lanes';
import { counted } from '../../quantities';
import type { Trace } from '../../trace';

const MOST_LISTED = 4;

/** "ranks 0, 1 and 8 to 63", or only how many if that would be long. */
function describeRanks(ranks: number[]): string {
  const runs: number[][] = [];
  for (const rank of ranks.toSorted((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.at(-1) === rank - 1) last.push(rank);
    else runs.push([rank]);
  }
  const words = runs.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.map(String)));
  if (words.length > MOST_LISTED) return counted(ranks.length, 'rank');
  return `${ranks.length === 1 ? 'rank' : 'ranks'} ${new Intl.ListFormat('en-GB').format(words)}`;
}

/** The ranks, and the other lanes, that have records and are not wanted. */
function unwanted({ lanes }: Trace, isWanted: (lane: number) => boolean): { ranks: Set<number>; others: number[] } {
  const gone = [...lanes.keys()].filter(
    (lane) => !isWanted(lane) && !isContainer(lanes[lane]) && !Number.isNaN(lanes[lane].firstNs),
  );
  const ranks = new Set(gone.filter((lane) => lanes[lane].kind === 'rank').map((lane) => lanes[lane].rank));
  return { ranks, others: gone.filter((lane) => !ranks.has(lanes[lane].rank)) };
}

export function lanesLacked(trace: Trace, isWanted: (lane: number) => boolean): Lack[] {
  const { ranks, others } = unwanted(trace, isWanted);
  return [...(ranks.size > 0 ? (['ranks'] as const) : []), ...(others.length > 0 ? (['lanes'] as const) : [])];
}

/** Phrases for the lanes with records that are not wanted. */
export function describeLeftOut(trace: Trace, isWanted: (lane: number) => boolean): string[] {
  const { ranks, others } = unwanted(trace, isWanted);
  return [
    ...(ranks.size > 0 ? [describeRanks([...ranks])] : []),
    ...(others.length > 2
      ? [counted(others.length, ranks.size > 0 ? 'other lane' : 'lane')]
      : others.map((lane) => fullLaneName(trace.lanes, lane))),
  ];
}

/** With more that it lacks. An excerpt of an excerpt lacks all that the first one did. */
export function lacking(excerpt: Excerpt, phrases: string[], words: string[]): Excerpt {
  const lacks = [...new Set([...(excerpt.lacks ?? []), ...words])];
  return { ...excerpt, leftOut: [...new Set([...excerpt.leftOut, ...phrases])], ...(lacks.length > 0 && { lacks }) };
}
