import { interpolateRgb } from 'd3';
import type { Palette } from '../../theme/colours';

/** Warm for more in B and cool for less, which any colour blindness tells apart. `change` is from −1 to 1. */
export const changeColour = (palette: Palette, change: number): string =>
  interpolateRgb(palette.rule, change > 0 ? '#e2562b' : '#3b7ddd')(Math.min(1, Math.abs(change)));

/** A is the background against which B is seen. */
export const sideColours = (palette: Palette): string[] => [palette.muted, palette.accent];
