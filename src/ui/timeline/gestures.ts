/** The wheel, the pinch and the pan: D3's zoom recognises them, and the window is moved by their steps. */

import { type D3ZoomEvent, select, zoom, zoomIdentity } from 'd3';
import { unmagnified } from '../charts/magnification';
import { hideTip } from '../controls/Tooltip';
import { panBy, zoomBy } from '../state/navigation';

/** Where the pointer last was across the timeline, as a fraction: the keys zoom about it. */
export const pointer: { at?: number } = {};

const LINE_PIXELS = 16;

/**
 * D3's own transform would lose the nanoseconds of a long trace, so only its changes are used. `scrollBy` takes the
 * vertical part of a drag. Returns a function that undoes it all.
 */
export function attachGestures(element: HTMLElement, scrollBy?: (pixels: number) => void): () => void {
  let last = zoomIdentity;
  const behaviour = zoom<HTMLElement, unknown>()
    .filter((event: MouseEvent) => {
      if (event.type === 'wheel') return event.ctrlKey || event.metaKey;
      return (
        event.type === 'touchstart' ||
        (event.type === 'mousedown' && (event.button === 1 || (event.button === 0 && event.shiftKey)))
      );
    })
    // A pinch comes as many small wheel steps, and a wheel as few large ones.
    .wheelDelta(
      ({ deltaY, deltaMode }: WheelEvent) => -Math.max(-50, Math.min(50, deltaY * (deltaMode ? LINE_PIXELS : 1))) / 80,
    )
    .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      const factor = transform.k / last.k;
      const shift = unmagnified(transform.x - factor * last.x);
      const rise = unmagnified(transform.y - last.y);
      last = transform;
      if (!sourceEvent) return;
      hideTip();
      if (factor !== 1) zoomBy(factor, shift / (1 - factor) / element.clientWidth);
      else {
        panBy(-shift / element.clientWidth);
        scrollBy?.(-rise);
      }
    })
    .on('end', ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (!sourceEvent) return;
      last = zoomIdentity;
      select(element).property('__zoom', zoomIdentity);
    });
  select(element).call(behaviour).on('dblclick.zoom', null);

  const listening = new AbortController();
  const { signal } = listening;
  const onWheel = (event: WheelEvent) => {
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? event.deltaX
        : 0;
    if (sideways === 0 || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    hideTip();
    panBy((sideways * (event.deltaMode ? LINE_PIXELS : 1)) / element.clientWidth);
  };
  element.addEventListener('wheel', onWheel, { passive: false, signal });
  element.addEventListener(
    'pointermove',
    ({ offsetX }) => void Object.assign(pointer, { at: offsetX / element.clientWidth }),
    { signal },
  );
  element.addEventListener('pointerleave', () => void Object.assign(pointer, { at: undefined }), { signal });
  return () => {
    listening.abort();
    select(element).on('.zoom', null);
  };
}
