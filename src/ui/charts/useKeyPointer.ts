import { type FocusEvent, type KeyboardEvent, useState } from 'react';
import type { Size } from './useSize';

type Point = [x: number, y: number];

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STEP_PIXELS = 8;

interface Actions {
  /** `onScreen` is the same place as a pointer event would give it. */
  point(at: Point, onScreen: { clientX: number; clientY: number }): void;
  pick(at: Point): void;
  leave(): void;
}

/** A pointer that the arrow keys move over a picture, from its middle. Enter is its click. */
export function useKeyPointer({ width, height }: Size, { point, pick, leave }: Actions) {
  const [moved, setMoved] = useState<Point>();
  const [isByKeyboard, setByKeyboard] = useState(false);
  const onFocus = ({ currentTarget }: FocusEvent) => setByKeyboard(currentTarget.matches(':focus-visible'));
  const within = ([x, y]: Point): Point => [Math.max(0, Math.min(width - 1, x)), Math.max(0, Math.min(height - 1, y))];
  const at = moved && within(moved);
  const onBlur = () => {
    if (at) leave();
    setMoved(undefined);
  };
  const placeAfter = ({ key, shiftKey }: KeyboardEvent): Point | undefined => {
    const [x, y] = at ?? [width / 2, height / 2];
    if (key === 'Home' || key === 'End') return [key === 'Home' ? 0 : width, y];
    const step = shiftKey ? 1 : STEP_PIXELS;
    return DIRECTIONS[key] && [x + step * DIRECTIONS[key][0], y + step * DIRECTIONS[key][1]];
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // After a click on the picture, the arrows still belong to the timeline.
    if (event.altKey || event.ctrlKey || event.metaKey || !isByKeyboard) return;
    const place = placeAfter(event);
    if (place) {
      const [x, y] = within(place);
      const box = event.currentTarget.getBoundingClientRect();
      setMoved([x, y]);
      point([x, y], { clientX: box.left + (x * box.width) / width, clientY: box.top + (y * box.height) / height });
    } else if (at && event.key === 'Enter') pick(at);
    else if (at && event.key === 'Escape') onBlur();
    else return;
    event.preventDefault();
  };
  return { at, handlers: { tabIndex: 0, onKeyDown, onFocus, onBlur } };
}
