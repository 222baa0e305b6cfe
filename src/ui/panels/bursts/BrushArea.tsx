import { type PointerEvent, type ReactNode, useState } from 'react';
import { BURST_BINS } from '../../../engine/api';
import { pointIn } from '../../charts/Canvas';
import type { Size } from '../../charts/useSize';
import { hideTip, showTip } from '../../controls/Tooltip';
import type { Bins } from './bins';

export interface Box {
  bins: Bins;
  rows: Bins;
}

type Cell = [bin: number, row: number];

interface Props extends Size {
  rowCount: number;
  brushed?: Box;
  tip(bin: number, row: number): ReactNode;
  /** A click brushes one cell. */
  onBrush(box: Box, isClick: boolean): void;
}

const between = (a: number, b: number): Bins => ({ first: Math.min(a, b), end: Math.max(a, b) + 1 });
const boxOf = (from: Cell, to: Cell): Box => ({ bins: between(from[0], to[0]), rows: between(from[1], to[1]) });

/** Lies over a plot of bins, in its SVG. A drag snaps to whole cells. */
export function BrushArea({ width, height, rowCount, brushed, tip, onBrush }: Props): ReactNode {
  const [drag, setDrag] = useState<{ from: Cell; to: Cell }>();
  const cellAt = (event: PointerEvent): Cell => {
    const [x, y] = pointIn(event);
    const within = (share: number, count: number) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return [within(x / width, BURST_BINS), within(y / height, rowCount)];
  };
  const box = drag ? boxOf(drag.from, drag.to) : brushed;
  return (
    <>
      {box && (
        <rect
          className="burst-brush"
          x={(box.bins.first * width) / BURST_BINS}
          y={(box.rows.first * height) / rowCount}
          width={((box.bins.end - box.bins.first) * width) / BURST_BINS}
          height={((box.rows.end - box.rows.first) * height) / rowCount}
        />
      )}
      <rect
        className="burst-brush-area"
        {...{ width, height }}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag({ from: cellAt(event), to: cellAt(event) });
          hideTip();
        }}
        onPointerMove={(event) =>
          drag ? setDrag({ ...drag, to: cellAt(event) }) : showTip(event, tip(...cellAt(event)))
        }
        onPointerUp={(event) => {
          if (drag) onBrush(boxOf(drag.from, cellAt(event)), drag.from.join() === cellAt(event).join());
          setDrag(undefined);
        }}
        onPointerCancel={() => setDrag(undefined)}
        onPointerLeave={hideTip}
      />
    </>
  );
}
