import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from 'd3';
import type { MouseEvent, ReactNode } from 'react';
import { hideTip, showTip } from '../controls/Tooltip';
import { usePaper } from '../figures/paper';
import { Canvas, pointIn } from './Canvas';
import { Figure } from './Figure';
import { useKeyPointer } from './useKeyPointer';
import { type Size, useSize } from './useSize';

export type Scale = ScaleContinuousNumeric<number, number>;

export interface AxisSpec {
  domain: [number, number];
  log?: boolean;
  /** Without it the axis has no ticks. */
  format?(value: number): string;
  /** For a saved figure, if `format` cuts long labels short. */
  formatWhole?(value: number): string;
  /** In place of D3's choice. It is given the room, in pixels. */
  ticks?(length: number): number[];
  /** For a saved figure. On screen there is no room for it. */
  title?: string;
}

export interface Frame extends Size {
  x: Scale;
  y: Scale;
}

interface Props {
  title?: string;
  note?: ReactNode;
  label: string;
  x: AxisSpec;
  y: AxisSpec;
  /** For a saved figure, where on screen the neighbours lend it an x axis, a legend or half of its title. */
  alone?: { title?: string; x?: AxisSpec; legend?: ReactNode };
  /** Room for the y axis, and at the right, in pixels. */
  left?: number;
  right?: number;
  className?: string;
  /** Dense marks. */
  draw?(context: CanvasRenderingContext2D, frame: Frame): void;
  /** SVG over them. */
  children?(frame: Frame): ReactNode;
  /** Both are given the data's coordinates. */
  tip?(x: number, y: number, frame: Frame): ReactNode;
  onPick?(x: number, y: number, frame: Frame): void;
}

const CLOSEST_TICKS = 14;

function ticksOf({ ticks, log, format }: AxisSpec, scale: Scale, length: number, spacing: number): number[] {
  if (!format) return [];
  if (ticks) return ticks(length);
  const most = Math.max(2, Math.floor(length / spacing));
  if (!log) {
    const round = scale.ticks(most);
    return round.length * CLOSEST_TICKS > length ? round.filter((_, i) => i % 2 === 0) : round;
  }
  const leading = (value: number) => Number(value.toExponential()[0]);
  const all = scale.ticks(20);
  const choices = [[1], [1, 3], [1, 2, 5]].map((digits) => all.filter((value) => digits.includes(leading(value))));
  const fitting = choices.findLast((choice) => choice.length <= most + 1) ?? choices[0];
  const enough = fitting.length >= 2 ? fitting : all;
  return enough.filter((_, i) => i % Math.ceil(enough.length / (most + 1)) === 0);
}

const AXIS_HEIGHT = 18;
const AXIS_TITLE = 17;
const LETTER_WIDTH = 6;
/** However little room a plot has on screen. */
const LEAST_ON_PAPER = { width: 520, height: 220 };

/** The frame of every chart: a heading, two axes, a canvas, and the page's tooltip. It fills the room it is given. */
export function Plot({
  title,
  note,
  label,
  x: sharedX,
  y,
  alone,
  left: leftOnScreen = 44,
  right = 8,
  className = '',
  draw,
  children,
  tip,
  onPick,
}: Props): ReactNode {
  const [measure, room] = useSize();
  const isOnPaper = usePaper();
  const x = (isOnPaper && alone?.x) || sharedX;
  const [xTitle, yTitle] = isOnPaper ? [x.title, y.title] : [];
  const size = isOnPaper
    ? { width: Math.max(room.width, LEAST_ON_PAPER.width), height: Math.max(room.height, LEAST_ON_PAPER.height) }
    : room;
  const height = Math.max(0, size.height - (x.format ? AXIS_HEIGHT : 0) - (xTitle ? AXIS_TITLE : 0));
  const scale = ({ log, domain }: AxisSpec, range: number[]): Scale =>
    log ? scaleLog(domain, range) : scaleLinear(domain, range);
  const yScale = scale(y, [height, 0]);
  const formatY = (isOnPaper && y.formatWhole) || y.format;
  const yTicks = ticksOf(y, yScale, height, 26).map((tick) => ({ tick, text: formatY?.(tick) ?? '' }));
  const left = isOnPaper
    ? 12 + LETTER_WIDTH * Math.max(0, ...yTicks.map(({ text }) => text.length)) + (yTitle ? AXIS_TITLE : 0)
    : leftOnScreen;
  const width = Math.max(0, size.width - left - right);
  const frame = { width, height, x: scale(x, [0, width]), y: yScale };
  const dataOf = ([across, down]: number[]): [number, number, Frame] => [
    frame.x.invert(across),
    frame.y.invert(down),
    frame,
  ];
  const dataAt = (event: MouseEvent) => dataOf(pointIn(event));
  const keys = useKeyPointer(frame, {
    point: (at, onScreen) => showTip(onScreen, tip?.(...dataOf(at))),
    pick: (at) => onPick?.(...dataOf(at)),
    leave: hideTip,
  });
  return (
    <Figure {...{ label, className }}>
      {title && (
        <figcaption style={{ paddingLeft: left, paddingRight: right }}>
          <h3>{(isOnPaper && alone?.title) || title}</h3>
          <span className="plot-note">
            {note}
            {isOnPaper && alone?.legend}
          </span>
        </figcaption>
      )}
      <div ref={measure} className="plot-body">
        {width > 0 && height > 0 && (
          <>
            <Canvas
              {...{ width, height, label }}
              {...((tip || onPick) && keys.handlers)}
              style={{ left, cursor: onPick ? 'pointer' : undefined }}
              draw={(context) => draw?.(context, frame)}
              onPointerMove={(event) => showTip(event, tip?.(...dataAt(event)))}
              onPointerLeave={hideTip}
              onClick={(event) => {
                if ((event.nativeEvent as PointerEvent).pointerType === 'touch')
                  showTip(event, tip?.(...dataAt(event)));
                onPick?.(...dataAt(event));
              }}
            />
            <svg width={size.width} height={size.height} aria-hidden>
              <g transform={`translate(${left},0)`}>
                {x.format && <line className="axis" x2={width} y1={height + 0.5} y2={height + 0.5} />}
                {ticksOf(x, frame.x, width, 80).map((tick) => (
                  <g key={tick} transform={`translate(${Math.round(frame.x(tick)) + 0.5},${height})`}>
                    <line className="axis" y2={4} />
                    <text className="tick" y={14} textAnchor={frame.x(tick) > width + right - 22 ? 'end' : 'middle'}>
                      {x.format?.(tick)}
                    </text>
                  </g>
                ))}
                {yTicks.map(({ tick, text }) => (
                  <text
                    key={tick}
                    className="tick"
                    x={-6}
                    y={Math.min(height - 1, Math.max(9, frame.y(tick) + 3.5))}
                    textAnchor="end"
                  >
                    {text}
                  </text>
                ))}
                {xTitle && (
                  <text className="axis-name" x={width / 2} y={size.height - 3}>
                    {xTitle}
                  </text>
                )}
                {yTitle && (
                  <text className="axis-name" transform={`translate(${11 - left},${height / 2}) rotate(-90)`}>
                    {yTitle}
                  </text>
                )}
                {children?.(frame)}
                {keys.at && (
                  <path className="key-pointer on-screen" d={`M${keys.at[0]},0V${height}M0,${keys.at[1]}H${width}`} />
                )}
              </g>
            </svg>
          </>
        )}
      </div>
    </Figure>
  );
}
