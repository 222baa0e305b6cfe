import type { TraceInfo } from '../../engine/api';

const MOST_THREADS = 8;
const MOST_ROWS = 64;

/** The keys of the lanes that start open. With no ranks to compare, the call stacks of a few threads are what there is to see. */
export function firstOpenLanes({ lanes, contents, rankCount, hosts, cell }: TraceInfo): string[] {
  if (rankCount > 0 || hosts || cell) return [];
  const drawn = contents.flatMap(({ rows }, lane) => (rows.length > 0 ? [{ key: lanes[lane].key, rows }] : []));
  const aboveLast = drawn.slice(0, -1).reduce((sum, { rows }) => sum + rows.length, 0);
  if (drawn.length > MOST_THREADS || aboveLast > MOST_ROWS) return [];
  return drawn.filter(({ rows }) => rows.some(({ depth }) => depth)).map(({ key }) => key);
}
