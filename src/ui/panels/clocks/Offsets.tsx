/** Every clock's offset: in a table, and for many clocks also in a plot. A click goes to the clock's tightest pair. */

import { extent, range } from 'd3';
import type { ReactNode } from 'react';
import { type ClockRepair, type ClockRow, describeTie, formatDrift, formatOffset } from '../../../engine/api';
import { formatDuration } from '../../../model/time';
import { Key } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { Numbered } from '../../controls/Numbered';
import { Table } from '../../controls/Table';
import { TipText } from '../../controls/Tooltip';
import { sheetOf } from '../../figures/sheet';
import { usePalette } from '../../theme/colours';
import { useVirtualRows } from '../useVirtualRows';
import { goToPair } from './goToPair';

/** The table alone shows this many without scrolling. */
const FEW_CLOCKS = 9;
const LABEL_WIDTH = 110;

const goToClock = ({ tightest }: ClockRow): void => tightest && goToPair(tightest);

/** Digits far below the width of the bounds say nothing. */
function shown({ loNs, hiNs, offsetNs }: ClockRow, ns: number): string {
  const widthNs = hiNs - loNs;
  return formatOffset(
    ns,
    Math.max(1, Math.min(Math.abs(ns) / 100, Number.isFinite(widthNs) ? widthNs / 100 : Math.abs(offsetNs) / 1e4)),
  );
}

function OffsetPlot({ repair }: { repair: ClockRepair }): ReactNode {
  const palette = usePalette();
  const { clocks, model } = repair;
  const values = clocks.flatMap(({ offsetNs, loNs, hiNs }) => [offsetNs, loNs, hiNs]).filter(Number.isFinite);
  const [low = 0, high = 0] = extent(values);
  const spareNs = 0.06 * (high - low) || 1;
  const draw = (context: CanvasRenderingContext2D, { x, y, width, height }: Frame) => {
    const size = Math.max(2, Math.min(7, width / clocks.length - 2));
    const within = (ns: number) => (Number.isFinite(ns) ? y(ns) : ns > 0 ? 0 : height);
    context.fillStyle = palette.accentSoft;
    for (const [i, { loNs, hiNs }] of clocks.entries())
      if (model !== 'logical') context.fillRect(x(i + 0.5) - size / 2, within(hiNs), size, within(loNs) - within(hiNs));
    context.fillStyle = palette.accent;
    for (const [i, { offsetNs }] of clocks.entries()) context.fillRect(x(i + 0.5) - size / 2, y(offsetNs) - 1, size, 2);
  };
  const nearest = (at: number, ns: number, { x, y }: Frame) => {
    const distance = (i: number) =>
      Math.hypot(x(i + 0.5) - x(at), clocks.length > 100 ? y(clocks[i].offsetNs) - y(ns) : 0);
    return clocks[clocks.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0)];
  };
  return (
    <Plot
      title="Offset by clock"
      label="Offset by clock"
      note={
        <>
          <Key colour={palette.accent}>offset</Key>{' '}
          {model !== 'logical' && <Key colour={palette.accentSoft}>bounds</Key>}
        </>
      }
      left={62}
      x={{
        domain: [0, clocks.length],
        ticks: (length) =>
          range(0.5, clocks.length, 2 ** Math.max(0, Math.ceil(Math.log2((LABEL_WIDTH * clocks.length) / length)))),
        format: (tick) => clocks[Math.floor(tick)].name.slice(0, 16),
      }}
      y={{ domain: [low - spareNs, high + spareNs], format: (ns) => formatOffset(ns, Math.max(1, spareNs / 10)) }}
      draw={draw}
      tip={(...point) => {
        const clock = nearest(...point);
        const drift = clock.driftPpm !== 0 && `Drift ${formatDrift(clock.driftPpm)}`;
        return (
          <TipText
            title={clock.name}
            lines={[`${shown(clock, clock.offsetNs)} ${describeTie(clock, repair)}`, drift]}
          />
        );
      }}
      onPick={(...point) => goToClock(nearest(...point))}
    />
  );
}

type Column = [heading: string, meaning: string, text: (clock: ClockRow) => string];

function columnsOf(repair: ClockRepair): Column[] {
  const { model } = repair;
  const offset: Column = [
    'Offset',
    'What aligning adds to the clock, at the start of the trace',
    (clock) => shown(clock, clock.offsetNs),
  ];
  const drift: Column = [
    'Drift',
    'What aligning adds to its durations, in parts per million',
    ({ driftPpm }) => formatDrift(driftPpm),
  ];
  const shift: Column = [
    'Largest shift',
    'The furthest that a time moves beyond offset and drift',
    (clock) => formatDuration(clock.largestShiftNs),
  ];
  if (model === 'logical') return [offset, drift, shift];
  return [
    offset,
    ['At least', 'Any less would reverse a pair', (clock) => shown(clock, clock.loNs)],
    ['At most', 'Any more would reverse a pair', (clock) => shown(clock, clock.hiNs)],
    ...(model === 'drift' ? [drift] : []),
  ];
}

export function Offsets({ repair }: { repair: ClockRepair }): ReactNode {
  const { clocks } = repair;
  const table = useVirtualRows(clocks.length);
  const columns = columnsOf(repair);
  const sheet = () =>
    sheetOf(clocks, [
      ['Clock', ({ name }) => name],
      ['Offset (ns)', ({ offsetNs }) => offsetNs],
      ['At least (ns)', ({ loNs }) => loNs],
      ['At most (ns)', ({ hiNs }) => hiNs],
      ['Drift (ppm)', ({ driftPpm }) => driftPpm],
      ['Largest shift (ns)', ({ largestShiftNs }) => largestShiftNs],
      ['Certainty', (clock) => describeTie(clock, repair)],
    ]);
  return (
    <div className="offsets">
      {clocks.length > FEW_CLOCKS && <OffsetPlot repair={repair} />}
      <div ref={table.box} className="table-scroller">
        <Table className="table" label="Clocks" sheet={sheet}>
          <thead>
            <tr>
              <th>Clock</th>
              {columns.map(([heading, meaning]) => (
                <th key={heading} title={meaning}>
                  {heading}
                </th>
              ))}
              <th title="How closely the pairs fix the offset">Certainty</th>
            </tr>
          </thead>
          {table.rows((index) => {
            const clock = clocks[index];
            return (
              <tr key={clock.lane}>
                <th scope="row">
                  <button
                    type="button"
                    className="link"
                    aria-label={clock.name}
                    disabled={!clock.tightest}
                    title={`${clock.name}: show its pair with the shortest delay`}
                    onClick={() => goToClock(clock)}
                  >
                    <Numbered text={clock.name} />
                  </button>
                </th>
                {columns.map(([heading, , text]) => (
                  <td key={heading}>{text(clock)}</td>
                ))}
                <td className="muted">{describeTie(clock, repair)}</td>
              </tr>
            );
          })}
        </Table>
      </div>
    </div>
  );
}
