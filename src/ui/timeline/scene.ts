import type { MessageRef, SpanRef, TraceInfo, WakePath } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { View } from '../../share/view';
import type { Lens } from '../state/lens';
import type { ColourBy, Palette } from '../theme/colours';
import type { Fetched } from './fetched';
import type { Band, Scrolled } from './layout';

/** What the pointer is over, or is dragging out. */
export interface Pointed {
  span?: TimeRange & { row: number };
  message?: MessageRef;
  drag?: TimeRange & { firstRow: number; lastRow: number };
}

/** All that one frame is drawn from. */
export interface Scene extends Scrolled {
  info: TraceInfo;
  view: View;
  window: TimeRange;
  palette: Palette;
  colourBy: ColourBy;
  /** The name that is bright among the rest, or `NONE`. */
  highlight: number;
  lens: Lens;
  bands: Band[];
  fetched?: Fetched;
  pointed: Pointed;
  selectedSpan?: SpanRef;
  /** Iteration boundaries, by loop. */
  boundariesNs: Float64Array[];
  /** `near` is the part around the window, in more detail. */
  wakePath: { whole?: WakePath; near?: WakePath };
  /** From a time to its place across the canvas. */
  x(ns: number): number;
}

/** Where a fetched cell starts across the canvas. */
export function cellPlaces({ x }: Scene, { level, firstCell }: Fetched): (cell: number) => number {
  const cellNs = 2 ** level;
  return (cell) => x((firstCell + cell) * cellNs);
}
