/** Where a result's rows are on the timeline, told by the names of its columns. */
import type { SqlResult, SqlValue, TraceInfo } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { NONE } from '../../model/trace';

export interface Place extends TimeRange {
  lane: number;
}

type Reader = (row: SqlValue[]) => SqlValue;

/** Reads the first of these columns that the result has. */
export function columnNamed({ columns }: Pick<SqlResult, 'columns'>, ...names: string[]): Reader | undefined {
  const places = names.map((name) => columns.findIndex((column) => column.name.toLowerCase() === name));
  const place = places.find((found) => found >= 0);
  return place === undefined ? undefined : (row) => row[place];
}

export const numberIn = (value: SqlValue): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) ? value : undefined;

/** Nothing if no column gives a time. */
export function placesOf(
  { lanes }: Pick<TraceInfo, 'lanes'>,
  result: Pick<SqlResult, 'columns'>,
): ((row: SqlValue[]) => Place | undefined) | undefined {
  const start = columnNamed(result, 'start_ns', 'time_ns', 'send_ns');
  if (!start) return undefined;
  const [end, duration] = [columnNamed(result, 'end_ns', 'receive_ns'), columnNamed(result, 'dur_ns')];
  const [lane, rank] = [columnNamed(result, 'lane', 'send_lane'), columnNamed(result, 'rank', 'send_rank')];
  const laneOfRank = new Map(lanes.flatMap(({ kind, rank }, row) => (kind === 'rank' ? [[rank, row]] : [])));
  return (row) => {
    const fromNs = numberIn(start(row)) ?? numberIn(end?.(row));
    if (fromNs === undefined) return undefined;
    const toNs = numberIn(end?.(row)) ?? fromNs + (numberIn(duration?.(row)) ?? 0);
    const named = numberIn(lane?.(row)) ?? laneOfRank.get(numberIn(rank?.(row)) ?? NONE) ?? NONE;
    return { startNs: Math.min(fromNs, toNs), endNs: Math.max(fromNs, toNs), lane: lanes[named] ? named : NONE };
  };
}
