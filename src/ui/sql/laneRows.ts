/** A result laid out as a lane. */
import type { SqlResult, SqlValue, TraceInfo } from '../../engine/api';
import { columnNamed, numberIn, type Place, placesOf } from './places';

export interface Mark extends Place {
  label?: string;
  value?: number;
  row: SqlValue[];
}

/** By start. `reachNs` is the latest end so far, by which the first mark in a window is found. */
export interface MarkRow {
  marks: Mark[];
  startNs: Float64Array;
  reachNs: Float64Array;
}

export interface ResultLane {
  rows: MarkRow[];
  /** For a result with a `value`, which is drawn as heights in one row. */
  values?: { low: number; high: number };
}

/** Marks that find no room are drawn over each other in the last. */
const MOST_ROWS = 4;

function markRow(marks: Mark[]): MarkRow {
  let reach = Number.NEGATIVE_INFINITY;
  return {
    marks,
    startNs: Float64Array.from(marks, ({ startNs }) => startNs),
    reachNs: Float64Array.from(marks, ({ endNs }) => (reach = Math.max(reach, endNs))),
  };
}

export function layOutResult(info: Pick<TraceInfo, 'lanes'>, result: SqlResult): ResultLane {
  const [placeOf, name, value] = [placesOf(info, result), columnNamed(result, 'name'), columnNamed(result, 'value')];
  const marks = result.rows
    .flatMap((row): Mark[] => {
      const place = placeOf?.(row);
      return place ? [{ ...place, label: name?.(row)?.toString(), value: numberIn(value?.(row)), row }] : [];
    })
    .sort((a, b) => a.startNs - b.startNs || b.endNs - a.endNs);
  const valued = marks.filter((mark) => mark.value !== undefined);
  if (valued.length > 0) {
    const values = { low: 0, high: 0 };
    const areSamples = valued.every(({ startNs, endNs }) => startNs === endNs);
    valued.forEach((mark, place) => {
      values.low = Math.min(values.low, mark.value ?? 0);
      values.high = Math.max(values.high, mark.value ?? 0);
      if (areSamples) mark.endNs = valued[place + 1]?.startNs ?? mark.endNs;
    });
    return { rows: [markRow(valued)], values };
  }
  const rows: Mark[][] = [[]];
  for (const mark of marks) {
    const free = rows.find((row) => (row.at(-1)?.endNs ?? mark.startNs) <= mark.startNs);
    if (free || rows.length === MOST_ROWS) (free ?? rows[MOST_ROWS - 1]).push(mark);
    else rows.push([mark]);
  }
  return { rows: rows.map(markRow) };
}
