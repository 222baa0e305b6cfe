/** Where the rows are. Lengths are CSS pixels. */

import type { TraceInfo } from '../../engine/api';
import { isContainer } from '../../model/lanes';
import { firstAbove } from '../../model/search';
import { NONE } from '../../model/trace';
import { pixelRatio } from '../charts/magnification';
import { perTrace } from '../state/store';
import type { Row } from './rows';

export const TALLEST_ROW = 44;
const TALLEST_FITTED_ROW = 36;
/** An audience is better served by a full screen than by room to spare. */
export const TALLEST_PRESENTED_ROW = 56;
export const READABLE_ROW = 16;
const PINNED_ROW = 20;
/** Pinned rows that would take more of the room than this stay first, but scroll with the rest. */
const MOST_PINNED_SHARE = 0.6;
const PART_HEIGHTS = { heading: 20, layer: 17, counter: 30, events: 14 };
const SUB_LANE_HEIGHTS = { plain: 8, labelled: 13 };

export interface Layout {
  rows: Row[];
  /** By row, with one more entry for the end. */
  tops: Float64Array;
  pinnedCount: number;
  /** Pinned rows do not scroll. */
  pinnedHeight: number;
  height: number;
  laneRowHeight: number;
  /** By lane: the row that shows it, or else the row of the rank or node that it is folded into. */
  rowOfLane: Int32Array;
}

function fixedHeight({ kind, isOpen, isPinned, subLane }: Row): number | undefined {
  if (subLane) return SUB_LANE_HEIGHTS[subLane];
  return kind !== 'lane' ? PART_HEIGHTS[kind] : isPinned ? PINNED_ROW : isOpen ? 0 : undefined;
}

/** No row is lower than it must be for all to fit, so this height fits them. */
export const FITTING_ROW = 0.001;

/** As the links of a simulated platform. More of them than this would crush the other lanes. */
const MOST_FITTED_METERS = 16;

/** Lanes whose names differ only in their numbers, as ranks' do, have the same job. */
const hasUnlikeLanes = perTrace(
  ({ lanes }) => new Set(lanes.flatMap((lane) => (isContainer(lane) ? [] : lane.name.replace(/\d+/g, '')))).size > 2,
);

/** Ranks are alike, and best seen all at once. Named threads and a platform's parts keep their labels, and scroll. */
export function usualRowHeight(info: TraceInfo): number | undefined {
  const { hosts, lanes, rankCount, cell } = info;
  const meters = () => lanes.filter(({ kind, rank }) => kind === 'metric' && rank === NONE).length;
  const keepsLabels =
    hosts ||
    (rankCount <= 1 && !cell && hasUnlikeLanes(info)) ||
    meters() > Math.max(MOST_FITTED_METERS, lanes.length / 2);
  return keepsLabels ? READABLE_ROW + 2 : undefined;
}

/** With no `wanted` height, lanes share the room. Opening one scrolls the others rather than crushing them. */
export function layOut(
  info: TraceInfo,
  rows: Row[],
  room: number,
  chosen: number | undefined,
  tallest = TALLEST_FITTED_ROW,
): Layout {
  const wanted = chosen ?? usualRowHeight(info);
  const fixed = rows.map(fixedHeight);
  const sharing = Math.max(1, fixed.filter((height) => !height).length);
  const left = room - fixed.reduce((sum: number, height) => sum + (height ?? 0), 0);
  const fitted = Math.min(tallest, Math.max(left / sharing, Math.min(READABLE_ROW, room / sharing)));
  const share =
    wanted === undefined ? fitted : Math.max(Math.min(wanted, TALLEST_ROW), Math.min(fitted, room / sharing));
  const laneRowHeight = share >= 10 ? Math.floor(share) : share;

  const tops = new Float64Array(rows.length + 1);
  const rowOfLane = new Int32Array(info.lanes.length).fill(NONE);
  rows.forEach((row, i) => {
    tops[i + 1] = tops[i] + (fixed[i] === 0 ? Math.max(laneRowHeight, READABLE_ROW) : (fixed[i] ?? laneRowHeight));
    if (row.kind === 'lane') for (const lane of row.lanes) rowOfLane[lane] = i;
  });
  info.lanes.forEach(({ parent }, lane) => {
    if (rowOfLane[lane] === NONE && parent !== NONE) rowOfLane[lane] = rowOfLane[parent];
  });
  const pinned = rows.filter(({ isPinned }) => isPinned).length;
  const pinnedCount = tops[pinned] <= MOST_PINNED_SHARE * room ? pinned : 0;
  return {
    rows,
    tops,
    pinnedCount,
    pinnedHeight: tops[pinnedCount],
    height: tops[rows.length],
    laneRowHeight,
    rowOfLane,
  };
}

/** A layout as scrolled in a box. */
export interface Scrolled {
  layout: Layout;
  scrollTop: number;
  width: number;
  height: number;
}

export const rowTop = ({ layout, scrollTop }: Scrolled, row: number): number =>
  layout.tops[row] - (row < layout.pinnedCount ? 0 : scrollTop);
export const rowHeight = ({ tops }: Layout, row: number): number => tops[row + 1] - tops[row];

/** The nearest row. */
export function rowAt({ layout, scrollTop }: Scrolled, y: number): number {
  const row = firstAbove(layout.tops, y < layout.pinnedHeight ? y : y + scrollTop) - 1;
  return Math.max(0, Math.min(layout.rows.length - 1, row));
}

/** One row or, where rows are thinner than a pixel, the neighbours that share one. */
export interface Band {
  id: string;
  row: Row;
  lanes: number[];
  top: number;
  height: number;
}

/** The bands on screen and within `spare` pixels of it, pinned ones last so that they are drawn over the others. */
export function bandsOf(scrolled: Scrolled, spare: number): Band[] {
  const { layout, scrollTop, height } = scrolled;
  const { rows, tops, pinnedCount } = layout;
  const together = Math.max(1, Math.ceil(1 / layout.laneRowHeight));
  const isThin = (row: number) => rowHeight(layout, row) < 1 && rows[row].counter === NONE;
  const from = Math.max(pinnedCount, firstAbove(tops, scrollTop + layout.pinnedHeight - spare) - 1);
  const to = Math.min(rows.length, firstAbove(tops, scrollTop + height + spare));
  const bands: Band[] = [];
  const addAll = (first: number, last: number) => {
    for (let start = first, end = first + 1; start < last; start = end++) {
      // Bands start at multiples of their size, so that they stay the same while scrolling.
      while (isThin(start) && end < rows.length && end % together !== 0 && isThin(end)) end++;
      const lanes = end - start === 1 ? rows[start].lanes : rows.slice(start, end).flatMap((row) => row.lanes);
      const id = end - start === 1 ? rows[start].id : `${rows[start].id}+${rows[end - 1].id}`;
      bands.push({ id, row: rows[start], lanes, top: rowTop(scrolled, start), height: tops[end] - tops[start] });
    }
  };
  addAll(Math.max(pinnedCount, from - (from % together)), to);
  addAll(0, Math.min(pinnedCount, firstAbove(tops, height)));
  return bands;
}

/** Lower rows have no gap between them. */
export const LOWEST_APART = 4;

/** The part of a row that is painted, leaving a gap to the next where there is room for one. */
export function inset(top: number, height: number): [top: number, height: number] {
  const gap = height >= 18 ? 3 : height >= 10 ? 2 : height >= LOWEST_APART ? 1 : 0;
  const snap = (y: number) => Math.round(y * pixelRatio()) / pixelRatio();
  const from = snap(top + Math.ceil(gap / 2));
  return [from, snap(top + height - Math.floor(gap / 2)) - from];
}
