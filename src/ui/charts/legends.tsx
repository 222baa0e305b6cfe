import { range } from 'd3';
import type { ReactNode } from 'react';
import { pixelOf } from '../theme/colours';

type Colours = (fraction: number) => string;

/** A colour ramp as 256 pixels, for filling pictures. */
export const rampPixels = (colours: Colours): Uint32Array =>
  Uint32Array.from(range(256), (step) => pixelOf(colours(step / 255)));

/** The legend of a heat map. */
export function Ramp({ low, high, colours }: { low: string; high: string; colours: Colours }): ReactNode {
  const stops = range(9).map((step) => colours(step / 8));
  return (
    <span className="ramp">
      {low}
      <i style={{ background: `linear-gradient(to right, ${stops.join(', ')})` }} />
      {high}
    </span>
  );
}

export function Keys({ entries }: { entries: { label: string; colour: string }[] }): ReactNode {
  return entries.map(({ label, colour }) => (
    <Key key={label} colour={colour}>
      {label}
    </Key>
  ));
}

/** One entry of a chart's legend. */
export function Key({ colour, children }: { colour: string; children: ReactNode }): ReactNode {
  return (
    <span className="plot-key">
      <b className="swatch" style={{ background: colour }} /> {children}
    </span>
  );
}
