/** The bursts of all lanes by value, over the same by lane. A drag on either lights bursts on the timeline. */
import { interpolateLab } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { BURST_BINS, type Bursts } from '../../../engine/api';
import { counted, formatQuantity, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { bitmapOf } from '../../charts/Canvas';
import { Ramp, rampPixels } from '../../charts/legends';
import { drawCells } from '../../charts/marks';
import { type AxisSpec, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { brushBursts, clearBrush, type MeasureChoice, useBrush } from '../../state/bursts';
import { useTrace, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { LANE_AXIS_WIDTH, laneAxis, nameRow } from '../laneNames';
import { type Box, BrushArea } from './BrushArea';
import { binsOfValues, binTotals, valuesOfBins } from './bins';

/** Even a cell with one burst is plain to see. */
const FAINTEST = 0.06;
const ONE_ROW = { first: 0, end: 1 };

function valueAxis({ axis: { low, high, log } }: Bursts, { measure, format }: MeasureChoice): AxisSpec {
  const tick = (ns: number) => formatInstant(ns, (log ? ns : high - low) / 100);
  return { domain: [low, high], log, format: measure === 'duration' ? tick : format };
}

export function BurstPlots({ bursts, choice }: { bursts: Bursts; choice: MeasureChoice }): ReactNode {
  const [{ info }, palette, brush, byTime] = [useTrace(), usePalette(), useBrush(), useView('burstWeight') === 'time'];
  const { rows, counts, timeNs, all } = bursts;
  const weights = byTime ? timeNs : counts;
  const [totalCounts, totalNs] = useMemo(() => [binTotals(counts), binTotals(timeNs)], [counts, timeNs]);
  const totals = byTime ? totalNs : totalCounts;
  const shades = useMemo(() => {
    const scale = interpolateLab(palette.trough, palette.text);
    return (share: number) => scale(FAINTEST + (1 - FAINTEST) * Math.sqrt(share));
  }, [palette]);
  const { picture, most } = useMemo(() => {
    const perLane = Float64Array.from(weights, (weight, i) => weight / rows[Math.floor(i / BURST_BINS)].length);
    const most = perLane.reduce((a, b) => Math.max(a, b), 0);
    const ramp = rampPixels(shades);
    const picture = bitmapOf(BURST_BINS, rows.length, (pixels) => {
      for (let i = 0; i < perLane.length; i++)
        if (perLane[i] > 0) pixels[i] = ramp[Math.round((255 * perLane[i]) / most)];
    });
    return { picture, most };
  }, [weights, rows, shades]);

  const litLanes = new Set(brush?.lanes);
  const isLit = (row: number[]) => !brush?.lanes || row.some((lane) => litLanes.has(lane));
  const bins = brush && binsOfValues(bursts, brush);
  const litRows = { first: Math.max(0, rows.findIndex(isLit)), end: rows.findLastIndex(isLit) + 1 };
  const brushOn = (box: Box, isEmpty: boolean, lanes?: number[]) =>
    isEmpty ? clearBrush() : brushBursts(info, valuesOfBins(bursts, box.bins), lanes);
  const tip = (bin: number, where: string, count: number, ns: number) => {
    const { low, high } = valuesOfBins(bursts, { first: bin, end: bin + 1 });
    const amount = `${counted(count, 'burst')}, ${formatDuration(ns)} (${formatShare(ns / all.ns)} of the computation)`;
    const lines = [where, count > 0 && amount, 'Drag to light bursts on the timeline'];
    return <TipText title={`${choice.format(low)} to ${choice.format(high)}`} lines={lines} />;
  };
  const x = valueAxis(bursts, choice);
  const tallest = Math.max(...totals);
  const whole = byTime ? all.ns : all.count;
  return (
    <div className="burst-plots">
      <Plot
        className="burst-totals"
        title={`Bursts by ${choice.label}`}
        note={[choice.description, byTime ? 'share of the computation' : 'share of the bursts']
          .filter(Boolean)
          .join(' · ')}
        label="Bursts of all lanes"
        left={LANE_AXIS_WIDTH}
        x={{ ...x, format: undefined }}
        alone={{ x }}
        y={{ domain: [0, tallest / whole || 1], format: formatShare, ticks: () => [tallest / whole] }}
        draw={(context, { width, height }) => {
          const step = width / BURST_BINS;
          totals.forEach((total, bin) => {
            const tall = total > 0 ? Math.max(2, ((height - 5) * total) / tallest) : 0;
            context.fillStyle = palette.ramp((bin + 0.5) / BURST_BINS);
            context.fillRect(bin * step, height - 4, step + 0.5, 4);
            context.fillRect(bin * step, height - 5 - tall, Math.max(1, step - 1), tall);
          });
        }}
      >
        {({ width, height }) => (
          <BrushArea
            {...{ width, height }}
            rowCount={1}
            brushed={bins && { bins, rows: ONE_ROW }}
            tip={(bin) => tip(bin, 'All lanes', totalCounts[bin], totalNs[bin])}
            onBrush={(box, isClick) => brushOn(box, isClick && totalCounts[box.bins.first] === 0)}
          />
        )}
      </Plot>
      <Plot
        title="By lane"
        note={
          <Ramp
            low={`${byTime ? 'Time' : 'Bursts'} of a lane: 0`}
            high={byTime ? formatDuration(most) : formatQuantity(most)}
            colours={shades}
          />
        }
        label="Bursts by lane"
        alone={{ title: `Bursts by ${choice.label} and lane` }}
        left={LANE_AXIS_WIDTH}
        x={x}
        y={laneAxis(info, rows)}
        draw={(context, frame) => drawCells(context, picture, frame)}
      >
        {({ width, height }) => (
          <BrushArea
            {...{ width, height }}
            rowCount={rows.length}
            brushed={bins && { bins, rows: litRows }}
            tip={(bin, row) =>
              tip(bin, nameRow(info, rows[row]), counts[row * BURST_BINS + bin], timeNs[row * BURST_BINS + bin])
            }
            onBrush={(box, isClick) => {
              const { first, end } = box.rows;
              const lanes = end - first < rows.length ? rows.slice(first, end).flat() : undefined;
              brushOn(box, isClick && counts[first * BURST_BINS + box.bins.first] === 0, lanes);
            }}
          />
        )}
      </Plot>
    </div>
  );
}
