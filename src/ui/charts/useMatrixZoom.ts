import { type D3ZoomEvent, select, zoom, zoomIdentity } from 'd3';
import { type RefCallback, useCallback, useRef, useState } from 'react';
import { hideTip } from '../controls/Tooltip';
import { confine, type Square, zoomed } from './matrixCells';

interface MatrixZoom {
  square: Square;
  /** Settles on whole cells. */
  show(square: Square): void;
  /** For the element that takes the wheel, the pinch and the drag. */
  attach: RefCallback<HTMLElement>;
}

/** The square on screen. It is the chart's own while a gesture lasts, and the caller's (if it wants it) otherwise. */
export function useMatrixZoom(
  size: number,
  given: Square | undefined,
  onZoom: ((square: Square | undefined) => void) | undefined,
): MatrixZoom {
  const [own, setOwn] = useState<Square>();
  const [moving, setMoving] = useState<Square>();
  const square = confine(moving ?? (onZoom ? given : own) ?? [0, 0, size], size);
  const show = (wanted: Square) => {
    const whole = confine(wanted.map(Math.round) as Square, size);
    (onZoom ?? setOwn)(whole[2] < size ? whole : undefined);
  };
  const latest = useRef({ square, size, show });
  latest.current = { square, size, show };
  const attach = useCallback((element: HTMLElement) => {
    let last = zoomIdentity;
    let live: Square | undefined;
    // As on the timeline, only the steps of D3's transform are used, since keys and links move the square too.
    const behaviour = zoom<HTMLElement, unknown>()
      .clickDistance(3)
      .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
        const { size, square } = latest.current;
        const [row, column, side] = live ?? square;
        const factor = transform.k / last.k;
        const [down, across] = [transform.y - factor * last.y, transform.x - factor * last.x].map(
          (shift) => shift / element.clientWidth,
        );
        last = transform;
        live =
          factor === 1
            ? confine([row - down * side, column - across * side, side], size)
            : zoomed([row, column, side], size, factor, down / (1 - factor), across / (1 - factor));
        hideTip();
        setMoving(live);
      })
      .on('end', () => {
        if (live) latest.current.show(live);
        [live, last] = [undefined, zoomIdentity];
        setMoving(undefined);
        select(element).property('__zoom', zoomIdentity);
      });
    select(element).call(behaviour).on('dblclick.zoom', null);
    return () => void select(element).on('.zoom', null);
  }, []);
  return { square, show, attach };
}
