/** The lanes of one side, with its iterations moved into their slots. */
import { range } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { type CellRange, cellCategory, cellName, levelFor, SOLID, STARTS, type TraceInfo } from '../../../engine/api';
import { CATEGORIES, categoryLabels } from '../../../model/category';
import { isContainer } from '../../../model/lanes';
import { formatDuration, formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { bitmapOf } from '../../charts/Canvas';
import { Keys } from '../../charts/legends';
import { type AxisSpec, type Frame, Plot } from '../../charts/Plot';
import { fitName } from '../../charts/text';
import { TipText } from '../../controls/Tooltip';
import { engine } from '../../state/store';
import { inkOn, type Palette, pixelOf, usePalette } from '../../theme/colours';
import { inset } from '../../timeline/layout';
import { LANE_AXIS_WIDTH, laneAxis, nameRow } from '../laneNames';
import { showPlace } from './goTo';
import { LETTERS } from './SideSelect';
import type { Slot } from './slots';
import type { Chosen } from './useComparison';
import { useWork } from './useWork';

/** Cells across all slots: about a pixel each on a wide screen. */
const CELLS = 1500;
const MOST_ROWS = 64;
const LOWEST_LABELLED_ROW = 12;

interface Painted extends CellRange {
  cells: Uint32Array;
  /** Where it is on the shared axis. */
  atNs: number;
  piece: NonNullable<Slot['pieces'][number]>;
}

function rowsOf({ lanes, contents }: TraceInfo): number[][] {
  const shown = range(lanes.length).filter(
    (lane) =>
      !isContainer(lanes[lane]) && !lanes[lane].repeats && !contents[lane].sleeps && contents[lane].rows.length > 0,
  );
  const size = Math.ceil(shown.length / MOST_ROWS);
  return range(0, shown.length, size).map((first) => shown.slice(first, first + size));
}

function paint(
  context: CanvasRenderingContext2D,
  frame: Frame,
  own: Painted,
  rows: number,
  info: TraceInfo,
  palette: Palette,
): void {
  const { cells, cellCount, firstCell, level, atNs, piece } = own;
  const placeOf = (cell: number) => frame.x(atNs + (firstCell + cell) * 2 ** level - piece.startNs);
  const [left, right] = [frame.x(atNs), frame.x(atNs + piece.endNs - piece.startNs)];
  const colours = palette.categories.map(pixelOf);
  const picture = bitmapOf(cellCount, rows, (pixels) =>
    pixels.set(cells.map((cell) => cell && colours[cellCategory(cell)])),
  );
  context.save();
  context.beginPath();
  context.rect(left, 0, right - left, frame.height);
  context.clip();
  Object.assign(context, { imageSmoothingEnabled: false, textAlign: 'center' });
  for (let row = 0; row < rows; row++) {
    const [top, tall] = inset((row * frame.height) / rows, frame.height / rows);
    context.drawImage(picture, 0, row, cellCount, 1, placeOf(0), top, placeOf(cellCount) - placeOf(0), tall);
    const line = cells.subarray(row * cellCount, (row + 1) * cellCount);
    for (let first = 0, end = 1; tall >= LOWEST_LABELLED_ROW && first < cellCount; first = end++) {
      if (!(line[first] & SOLID)) continue;
      while (line[end] === (line[first] & ~STARTS)) end++;
      const [from, to] = [Math.max(left, placeOf(first)), Math.min(right, placeOf(end))];
      const text = fitName(context, info.names[cellName(line[first])].text, to - from - 8);
      context.fillStyle = inkOn(palette.categories[cellCategory(line[first])]);
      if (text) context.fillText(text, (from + to) / 2, top + tall / 2 + 0.5);
    }
  }
  context.restore();
}

interface Props {
  sides: Chosen[];
  side: number;
  slots: Slot[];
  lengthNs: number;
}

export function SideTimeline({ sides, side, slots, lengthNs }: Props): ReactNode {
  const [{ trace, info, name }, palette] = [sides[side], usePalette()];
  const rows = useMemo(() => rowsOf(info), [info]);
  const fetch = async ({ atNs, pieces }: Slot): Promise<Painted[]> => {
    const piece = pieces[side];
    if (!piece) return [];
    const level = levelFor(lengthNs / CELLS, piece.endNs);
    const firstCell = Math.floor(piece.startNs / 2 ** level);
    const cells = { level, firstCell, cellCount: Math.max(1, Math.ceil(piece.endNs / 2 ** level) - firstCell) };
    const request = { ...cells, strips: rows.map((lanes) => ({ lanes })), counters: [], events: [] };
    return [{ ...cells, atNs, piece, cells: (await engine.query(trace.handle, 'viewport', request)).cells }];
  };
  const { value: painted = [], pending } = useWork(
    async () => (await Promise.all(slots.map(fetch))).flat(),
    [trace, slots],
  );
  const under = (ns: number) =>
    painted.find(({ atNs, piece }) => ns >= atNs && ns < atNs + piece.endNs - piece.startNs);
  const keys = useMemo(() => {
    const seen = new Set<number>();
    for (const { cells } of painted) for (const cell of cells) if (cell !== 0) seen.add(cellCategory(cell));
    const labels = categoryLabels(info);
    return CATEGORIES.flatMap((category, i) =>
      seen.has(i) ? [{ label: labels[category], colour: palette.categories[i] }] : [],
    );
  }, [painted, info, palette]);
  const x: AxisSpec = {
    domain: [0, lengthNs],
    title: 'Aligned time',
    format: (ns) => formatInstant(ns, lengthNs / 100),
  };
  const lengths = slots.flatMap(({ pieces }) => pieces[side] ?? []);
  const described = lengths
    .slice(0, 2)
    .map(({ label, startNs, endNs }) => `${label}: ${formatDuration(endNs - startNs)}`);
  return (
    <div className="compare-timeline" aria-busy={pending}>
      <Plot
        title={`${LETTERS[side]}: ${name}`}
        note={
          <>
            <span className="clip">{described.join(', ') + (lengths.length > 2 ? ', …' : '')}</span>
            <span className="ramp">
              <Keys entries={keys} />
            </span>
          </>
        }
        label={`Timeline of ${LETTERS[side]}`}
        left={LANE_AXIS_WIDTH}
        x={side === 0 ? { domain: x.domain } : x}
        alone={{ x }}
        y={laneAxis(info, rows)}
        draw={(context, frame) => {
          for (const own of painted) paint(context, frame, own, rows.length, info, palette);
          context.fillStyle = palette.text;
          for (const { atNs } of slots.slice(1)) context.fillRect(Math.round(frame.x(atNs)) - 1, 0, 1, frame.height);
        }}
        tip={(ns, down) => {
          const [own, row] = [under(ns), Math.min(rows.length - 1, Math.floor(down))];
          if (!own || row < 0) return undefined;
          const column = Math.floor((own.piece.startNs + ns - own.atNs) / 2 ** own.level) - own.firstCell;
          const found = cellName(own.cells[row * own.cellCount + column] ?? 0);
          const where = `${formatDuration(ns - own.atNs)} into ${own.piece.label}`;
          return (
            <TipText
              title={found === NONE ? 'Nothing' : info.names[found].text}
              lines={[nameRow(info, rows[row]), where, 'Click to show it on the timeline']}
            />
          );
        }}
        onPick={(ns) => {
          const own = under(ns);
          if (own) showPlace(sides, side, own.piece);
        }}
      />
    </div>
  );
}
