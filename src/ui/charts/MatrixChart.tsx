import { range } from 'd3';
import { Minimize2 } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useState } from 'react';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { usePaper } from '../figures/paper';
import { type Palette, usePalette } from '../theme/colours';
import { Canvas, pointIn } from './Canvas';
import { Figure } from './Figure';
import { rampPixels } from './legends';
import { MatrixLegend, matrixScale } from './MatrixLegend';
import { MatrixCells, type SparseMatrix, type Square, valueRange, zoomed } from './matrixCells';
import { matrixPainter, shiftFor, strokeGrid } from './paintMatrix';
import { useMatrixZoom } from './useMatrixZoom';
import { useSize } from './useSize';
import './matrix.css';

type Pair = [source: number, target: number];

interface Props {
  /** It, `placeOf` and `blocks` should keep their identity between renders. */
  matrix: SparseMatrix;
  /** A permutation: each index's row and column. */
  placeOf?: ArrayLike<number>;
  /** Rows at which lines are drawn: a list for each level, the outermost first. */
  blocks?: ArrayLike<number>[];
  title?: string;
  note?: ReactNode;
  label: string;
  /** What rows and columns are. */
  axes?: [rows: string, columns: string];
  log?: boolean;
  /** The ends of the colour scale, for charts that share one. By default `valueRange` of the values. */
  domain?: [least: number, most: number];
  format(value: number): string;
  /** An index in a tooltip: by default `Rank 3`. */
  nameOf?(index: number): string;
  /** The lines of the tooltip of an entry of the matrix; by default its value. */
  describe?(entry: number): (string | false | undefined)[];
  /** With `onZoom` the caller keeps the square on screen, which is `undefined` for all. */
  zoom?: Square;
  onZoom?(square: Square | undefined): void;
  chosen?: Pair;
  /** Is given nothing for an empty cell, or the chosen one again. */
  onChoose?(pair: Pair | undefined): void;
}

const MARGIN = { left: 52, top: 32, right: 68, bottom: 6 };
const PAPER_SIDE = 512;
const ON_PAPER = { width: MARGIN.left + PAPER_SIDE + MARGIN.right, height: MARGIN.top + PAPER_SIDE + MARGIN.bottom };
const STEPS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const FACTORS: Record<string, number> = { '+': 2, '=': 2, w: 2, '-': 0.5, s: 0.5, '0': 0 };
/** Cells of this many pixels are drawn apart. */
const LEAST_RULED_CELL = 9;

/**
 * Empty cells are dark in both themes, or the ramp's bright end would not stand out; only on paper are they light.
 * The ramp's darkest end is left out.
 */
const EMPTY = '#0b0e16';
const coloursOf = (palette: Palette) => (fraction: number) => palette.ramp(0.1 + 0.9 * fraction);

/** Rows to label: multiples of a power of two, as ranks tend to be laid out. */
function ticksOf(first: number, side: number, pixels: number, spacing: number): number[] {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2((side * spacing) / pixels)));
  return range(Math.ceil((first - 0.5) / step) * step, first + side - 0.49, step).map(Math.abs);
}

/** A square heat map of who sends to whom. It takes the largest square that fits its room. */
export function MatrixChart(props: Props): ReactNode {
  const { matrix, placeOf, blocks = [], title, note, label, log = false, format, chosen, onChoose } = props;
  const { axes = ['Sender', 'Receiver'], nameOf = (index) => `Rank ${index}` } = props;
  const { describe = (entry) => [format(matrix.value[entry])] } = props;
  const palette = usePalette();
  const [measure, onScreen] = useSize();
  const isOnPaper = usePaper();
  const room = isOnPaper ? ON_PAPER : onScreen;
  const { size } = matrix;
  const cells = useMemo(() => new MatrixCells(matrix, placeOf), [matrix, placeOf]);
  const ownDomain = useMemo(() => valueRange(matrix.value), [matrix]);
  const [least, most] = props.domain ?? ownDomain;
  const scale = useMemo(() => matrixScale([least, most], log), [least, most, log]);
  const paint = useMemo(() => {
    const ramp = rampPixels(coloursOf(palette));
    return matrixPainter(cells, (value) => ramp[Math.round(255 * scale.fractionOf(value))]);
  }, [cells, scale, palette]);
  const { square, show, attach } = useMatrixZoom(size, props.zoom, props.onZoom);
  const [cursor, setCursor] = useState<Pair>();
  const [row, column, side] = square;
  const pixels = Math.min(room.width - MARGIN.left - MARGIN.right, room.height - MARGIN.top - MARGIN.bottom);
  const cell = pixels / side;
  const placed = chosen?.every((index) => index < size)
    ? (chosen.map((index) => placeOf?.[index] ?? index) as Pair)
    : undefined;

  const find = ([down, across]: Pair, shift: number) => {
    const found = cells.greatestNear(down, across, shift);
    const pair: Pair = [cells.indexAt[found.row], cells.indexAt[found.column]];
    const lines = found.entry === undefined ? ['Nothing'] : describe(found.entry);
    return { pair, isEmpty: found.entry === undefined, title: pair.map(nameOf).join(' → '), lines, shift };
  };
  const pointed = (event: MouseEvent) => {
    const [x, y] = pointIn(event);
    const at = [row + y / cell, column + x / cell].map((place) => Math.max(0, Math.min(size - 1, Math.floor(place))));
    return find(at as Pair, shiftFor(side, pixels));
  };
  const tipOf = ({ title, lines, isEmpty, shift }: ReturnType<typeof find>) => {
    const block = shift > 0 && !isEmpty && `The greatest of ${2 ** shift} × ${2 ** shift} cells here`;
    return <TipText title={title} lines={[...lines, block]} />;
  };
  const choose = ({ pair, isEmpty }: ReturnType<typeof find>) =>
    onChoose?.(isEmpty || String(pair) === String(chosen) ? undefined : pair);

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const within = (place: number, first: number) => Math.max(first, Math.min(first + side - 1, place));
    const [from, to] = cursor ?? placed ?? [row, column];
    const at: Pair = [within(from, row), within(to, column)];
    if (Object.hasOwn(STEPS, key)) {
      const stride = shiftKey ? Math.ceil(side / 8) : 1;
      const next = at.map((place, i) => Math.max(0, Math.min(size - 1, place + STEPS[key][i] * stride))) as Pair;
      const moved: Square = [row + next[0] - within(next[0], row), column + next[1] - within(next[1], column), side];
      show(moved);
      setCursor(next);
      const { left, top } = event.currentTarget.getBoundingClientRect();
      const [clientY, clientX] = [top + (next[0] - moved[0] + 0.5) * cell, left + (next[1] - moved[1] + 0.5) * cell];
      showTip({ clientX, clientY }, tipOf(find(next, 0)));
    } else if (Object.hasOwn(FACTORS, key)) {
      hideTip();
      show(zoomed(square, size, FACTORS[key], (at[0] - row + 0.5) / side, (at[1] - column + 0.5) / side));
    } else if (key === 'Enter' || key === ' ') choose(find(at, 0));
    else if (key === 'Escape' && chosen) onChoose?.(undefined);
    else return;
    event.preventDefault();
  };

  const draw = (context: CanvasRenderingContext2D) => {
    context.fillStyle = isOnPaper ? palette.trough : EMPTY;
    context.fillRect(0, 0, pixels, pixels);
    paint(context, square, pixels);
    if (cell >= LEAST_RULED_CELL) {
      const lines = [row, column].flatMap((first) => range(Math.floor(first), first + side));
      strokeGrid(context, [...new Set(lines)], square, pixels, 0);
    }
    blocks.forEach((places, level) => {
      context.fillStyle = `rgb(${isOnPaper ? '0 0 0' : '255 255 255'} / ${0.42 / (1 + 1.5 * level)})`;
      strokeGrid(context, places, square, pixels, 7);
    });
    const outline = ([down, across]: Pair, dashes: number[]) => {
      const length = Math.max(7, cell);
      const [y, x] = [down - row, across - column].map((place) => (place + 0.5) * cell - length / 2);
      for (const [strokeStyle, lineWidth] of [[EMPTY, 4] as const, ['#ffffff', 2] as const]) {
        Object.assign(context, { strokeStyle, lineWidth });
        context.setLineDash(lineWidth === 2 ? dashes : []);
        context.strokeRect(x, y, length, length);
      }
    };
    if (placed) outline(placed, []);
    if (cursor) outline(cursor, [3, 2]);
  };
  const spoken = cursor?.every((place) => place < size) ? find(cursor, 0) : undefined;

  return (
    <Figure label={title ? `Matrix, ${title.toLowerCase()}` : label} className="matrix-chart">
      {title && (
        <figcaption style={{ paddingLeft: MARGIN.left }}>
          <h3>{title}</h3>
          <span className="plot-note">{note}</span>
        </figcaption>
      )}
      <div ref={measure} className="plot-body">
        {pixels > 0 && size > 0 && (
          <>
            <div
              ref={attach}
              className="matrix-cells"
              role="application"
              aria-label={`${label}. Arrows move, Enter chooses, plus and minus zoom.`}
              // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys itself
              tabIndex={0}
              style={{ left: MARGIN.left, top: MARGIN.top }}
              onKeyDown={onKeyDown}
              onBlur={() => {
                setCursor(undefined);
                hideTip();
              }}
              onPointerMove={(event) => event.buttons === 0 && showTip(event, tipOf(pointed(event)))}
              onPointerLeave={hideTip}
              onClick={(event) => {
                event.currentTarget.focus({ preventScroll: true });
                setCursor(undefined);
                choose(pointed(event));
              }}
            >
              <Canvas width={pixels} height={pixels} label={label} draw={draw} />
              <output>{spoken && [spoken.title, ...spoken.lines].filter(Boolean).join('. ')}</output>
            </div>
            <svg width={room.width} height={room.height} aria-hidden>
              <g transform={`translate(${MARGIN.left},${MARGIN.top})`} textAnchor="middle">
                <text className="tick" x={pixels / 2} y={-19}>
                  {axes[1]}
                </text>
                <text className="tick" transform={`translate(${-MARGIN.left + 12},${pixels / 2}) rotate(-90)`}>
                  {axes[0]}
                </text>
                {ticksOf(column, side, pixels, 10 + 7 * String(size).length).map((tick) => (
                  <text key={tick} className="tick" x={(tick + 0.5 - column) * cell} y={-5}>
                    {cells.indexAt[tick]}
                  </text>
                ))}
                {ticksOf(row, side, pixels, 20).map((tick) => (
                  <text key={tick} className="tick" x={-5} y={(tick + 0.5 - row) * cell + 3.5} textAnchor="end">
                    {cells.indexAt[tick]}
                  </text>
                ))}
              </g>
            </svg>
            <MatrixLegend
              {...{ scale, format }}
              colours={coloursOf(palette)}
              left={MARGIN.left + pixels + 8}
              top={MARGIN.top}
              height={Math.min(pixels, 320)}
            />
            {side < size && (
              <button
                type="button"
                className="icon-button matrix-reset"
                style={{ left: MARGIN.left + pixels + 4 }}
                aria-label="Show the whole matrix"
                title="Show the whole matrix (0)"
                onClick={() => show([0, 0, size])}
              >
                <Minimize2 size={14} />
              </button>
            )}
          </>
        )}
      </div>
    </Figure>
  );
}
