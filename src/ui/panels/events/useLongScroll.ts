import { type RefObject, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';

export const ROW_HEIGHT = 24;

/** Well under what any browser lays out, and small enough for a float32 to hold whole pixels. */
const TALLEST_PX = 4_000_000;

export interface LongScroll {
  /** The row at the upper edge, with the fraction of it that is hidden. */
  top: number;
  /** How far the box must be able to scroll. */
  travelPx: number;
  scrollTo(row: number): void;
  onScroll(): void;
}

/**
 * The position in a list of any length, `shown` rows of which fit in `box`. Where the list is taller than an element
 * can be, the scroll bar stands for it in proportion, and the wheel still moves by rows.
 */
export function useLongScroll(box: RefObject<HTMLElement | null>, count: number, shown: number): LongScroll {
  const [wanted, setWanted] = useState(0);
  const lastTop = Math.max(0, count - shown);
  const top = Math.min(wanted, lastTop);
  const travelPx = Math.min(TALLEST_PX, Math.ceil(lastTop * ROW_HEIGHT));
  /** Where the bar was last put or seen, which tells the user's scrolling from the echo of ours. */
  const barPx = useRef(0);
  const scrollTo = useCallback((row: number) => setWanted(Math.max(0, row)), []);

  useLayoutEffect(() => {
    const element = box.current;
    const px = lastTop > 0 ? (top / lastTop) * travelPx : 0;
    // Setting it again would stop a smooth scroll that is under way.
    if (!element || Math.abs(px - barPx.current) < 1) return;
    element.scrollTop = px;
    barPx.current = element.scrollTop;
  }, [box, top, lastTop, travelPx]);

  useEffect(() => {
    const element = box.current;
    if (!element || travelPx < TALLEST_PX) return;
    const onWheel = (event: WheelEvent) => {
      if (event.ctrlKey) return;
      event.preventDefault();
      const rows = event.deltaY * [1 / ROW_HEIGHT, 1, shown][event.deltaMode];
      setWanted((old) => Math.max(0, Math.min(lastTop, Math.min(old, lastTop) + rows)));
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  }, [box, travelPx, lastTop, shown]);

  const onScroll = () => {
    const px = box.current?.scrollTop ?? 0;
    if (px === barPx.current) return;
    barPx.current = px;
    setWanted(px > travelPx - 1 ? lastTop : (Math.max(0, px) / travelPx) * lastTop);
  };
  return { top, travelPx, scrollTo, onScroll };
}
