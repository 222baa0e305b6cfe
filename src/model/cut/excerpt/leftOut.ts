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

/** Phrases for the lanes with records that are not wanted. */
export function describeLeftOut({ lanes }: Trace, isWanted: (lane: number) => boolean): string[] {
  const gone = [...lanes.keys()].filter(
    (lane) => !isWanted(lane) && !isContainer(lanes[lane]) && !Number.isNaN(lanes[lane].firstNs),
  );
  const ranks = new Set(gone.filter((lane) => lanes[lane].kind === 'rank').map((lane) => lanes[lane].rank));
  const others = gone.filter((lane) => !ranks.has(lanes[lane].rank));
  return [
    ...(ranks.size > 0 ? [describeRanks([...ranks])] : []),
    ...(others.length > 2
      ? [counted(others.length, ranks.size > 0 ? 'other lane' : 'lane')]
      : others.map((lane) => fullLaneName(lanes, lane))),
  ];
}
