import { range, scaleLinear } from 'd3';
import type { ReactNode } from 'react';

export interface MatrixScale {
  /** From 0 to 1. */
  fractionOf(value: number): number;
  ticks(most: number): number[];
}

export function matrixScale([least, most]: [number, number], log: boolean): MatrixScale {
  const top = most || 1;
  if (!log)
    return { fractionOf: (value) => Math.min(1, value / top), ticks: (n) => scaleLinear([0, top], [0, 1]).ticks(n) };
  const bottom = Math.min(least || 1, top / 10);
  const [low, length] = [Math.log(bottom), Math.log(top / bottom)];
  return {
    fractionOf: (value) => Math.max(0, Math.min(1, (Math.log(value) - low) / length)),
    ticks(n) {
      const digits = top / bottom < 200 ? [1, 2, 5] : [1];
      const all = range(Math.floor(Math.log10(bottom)), Math.log10(top) + 1)
        .flatMap((power) => digits.map((digit) => digit * 10 ** power))
        .filter((value) => value >= bottom && value <= top);
      return all.filter((_, i) => i % Math.ceil(all.length / (n + 1)) === 0);
    },
  };
}

interface Props {
  scale: MatrixScale;
  colours(fraction: number): string;
  format(value: number): string;
  left: number;
  top: number;
  height: number;
}

/** A matrix's colour scale, upright beside it. */
export function MatrixLegend({ scale, colours, format, left, top, height }: Props): ReactNode {
  const stops = range(9).map((step) => colours(step / 8));
  const ticks = scale.ticks(Math.max(2, Math.floor(height / 50)));
  return (
    <div
      className="matrix-legend"
      style={{ left, top, height, background: `linear-gradient(to top, ${stops.join(', ')})` }}
    >
      {ticks
        .filter((tick) => Number.isInteger(tick))
        .map((tick) => (
          <span key={tick} style={{ bottom: `${100 * scale.fractionOf(tick)}%` }}>
            {format(tick)}
          </span>
        ))}
    </div>
  );
}
