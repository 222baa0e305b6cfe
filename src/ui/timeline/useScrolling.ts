import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { NONE } from '../../model/trace';
import type { Selection } from '../../share/view';
import { hideTip } from '../controls/Tooltip';
import { laneOfKey } from '../state/lookups';
import { currentView, setView, useTrace, useView } from '../state/store';
import { FITTING_ROW, type Layout, rowAt, TALLEST_ROW, usualRowHeight } from './layout';

const laneKeyOf = (selection: Selection | undefined): string | undefined =>
  selection?.kind === 'range'
    ? selection.lanes[0]
    : selection?.kind === 'message'
      ? selection.sendLane
      : selection?.lane;

/**
 * The lanes' vertical position. It follows the view's `top` and the selection, and Alt with the wheel changes the
 * rows' height about the pointer.
 */
export function useScrolling(
  box: RefObject<HTMLDivElement | null>,
  layout: Layout,
  room: number,
): { scrollTop: number; onScroll(): void } {
  const { info } = useTrace();
  const [scrollTop, setScrollTop] = useState(0);
  const top = useView('top');
  const selection = useView('selection');
  const selectedKey = laneKeyOf(selection);
  const range = selection?.kind === 'range' ? selection : undefined;
  // A lane of the SPEs' other side gets its row only after it is selected.
  const hasRow = selectedKey !== undefined && layout.rowOfLane[laneOfKey(info, selectedKey)] >= 0;
  /** The `top` that the scroll position stands for. */
  const shownTop = useRef<string>(undefined);
  /** A point of the rows, as a fraction of their height, that is to stay at `y` through a change of that height. */
  const anchor = useRef<{ fraction: number; y: number }>(undefined);
  const latest = useRef({ layout, room });
  latest.current = { layout, room };

  useLayoutEffect(() => {
    const element = box.current;
    if (!element || room === 0) return;
    if (anchor.current) element.scrollTop = anchor.current.fraction * layout.height - anchor.current.y;
    else if (top !== shownTop.current) {
      const row = top === undefined ? NONE : (layout.rowOfLane[laneOfKey(info, top)] ?? NONE);
      element.scrollTop = row === NONE ? 0 : Math.ceil(layout.tops[row] - layout.pinnedHeight);
      shownTop.current = top;
    }
    anchor.current = undefined;
    setScrollTop(element.scrollTop);
  }, [box, info, layout, room, top]);

  useEffect(() => {
    const { layout, room } = latest.current;
    const row = selectedKey !== undefined && hasRow ? layout.rowOfLane[laneOfKey(info, selectedKey)] : NONE;
    const element = box.current;
    if (!element || row < layout.pinnedCount || room === 0) return;
    // A range that was just dragged out must not move from under the pointer.
    if (range && element.matches(':hover')) return;
    const y = layout.tops[row] - element.scrollTop;
    const isPartInSight =
      layout.rows[rowAt({ layout, scrollTop: element.scrollTop, width: 0, height: room }, layout.pinnedHeight)].lane ===
      layout.rows[row].lane;
    let end = row + 1;
    while (layout.rows[end]?.subLane) end++;
    if (!isPartInSight && (y < layout.pinnedHeight || layout.tops[end] - element.scrollTop > room))
      element.scrollTop = layout.tops[row] - room / 2;
  }, [box, info, selectedKey, hasRow, range]);

  useEffect(() => {
    const element = box.current;
    const onWheel = (event: WheelEvent) => {
      if (!event.altKey || !element) return;
      event.preventDefault();
      const { layout, room } = latest.current;
      const y = event.clientY - element.getBoundingClientRect().top;
      const wanted = Math.min(
        TALLEST_ROW,
        Math.max(currentView().rowHeight ?? 0, layout.laneRowHeight) * 2 ** (-Math.sign(event.deltaY) / 3),
      );
      const fitting = usualRowHeight(info) && FITTING_ROW;
      anchor.current = { fraction: (element.scrollTop + y) / layout.height, y };
      setView({ rowHeight: event.deltaY > 0 && layout.height <= room ? fitting : Number(wanted.toPrecision(3)) });
    };
    element?.addEventListener('wheel', onWheel, { passive: false });
    return () => element?.removeEventListener('wheel', onWheel);
  }, [box, info]);

  const onScroll = () => {
    const now = box.current?.scrollTop ?? 0;
    setScrollTop(now);
    hideTip();
    const lane = layout.rows[rowAt({ layout, scrollTop: now, width: 0, height: room }, layout.pinnedHeight)]?.lanes[0];
    shownTop.current = now > 0 ? info.lanes[lane]?.key : undefined;
    if (shownTop.current !== currentView().top) setView({ top: shownTop.current });
  };
  return { scrollTop, onScroll };
}
