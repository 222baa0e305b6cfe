/** The spectrum and the autocorrelation of one region. A click on either takes the nearest peak for the period. */
import { least, range } from 'd3';
import type { ReactNode } from 'react';
import type { PhaseRegion } from '../../../engine/api';
import { formatDuration, formatInstant } from '../../../model/time';
import { drawCurve } from '../../charts/marks';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useView } from '../../state/store';
import { redetect } from '../../state/structure';
import { usePalette } from '../../theme/colours';

type Point = [periodNs: number, value: number];

const PEAK_REACH = 10;

/** The highest point near the pointer. */
function peakNear(points: Point[], ns: number, { x }: Frame): Point | undefined {
  const near = points.filter(([own], i) => own > 0 && Math.abs(x(own) - x(ns)) <= PEAK_REACH && i > 0);
  return least(near, ([, value]) => -value) ?? least(points.slice(1), ([own]) => Math.abs(own - ns));
}

function PeriodMark({
  frame: { x, width, height },
  periodNs,
  text,
  row,
}: {
  frame: Frame;
  periodNs?: number;
  text: string;
  row: number;
}): ReactNode {
  const at = x(periodNs ?? Number.NaN);
  if (!(at >= 0 && at <= width)) return null;
  const flips = at > width - 90;
  return (
    <>
      <line className="marked" x1={at} x2={at} y2={height} />
      <text className="callout" x={at + (flips ? -5 : 5)} y={9 + 13 * row} textAnchor={flips ? 'end' : 'start'}>
        {formatDuration(periodNs ?? 0)}
        {text}
      </text>
    </>
  );
}

interface Props {
  title: string;
  note: string;
  /** What the value is called. */
  quantity: string;
  points: Point[];
  log?: boolean;
  region: PhaseRegion;
}

function PeriodPlot({ title, note, quantity, points, log, region }: Props): ReactNode {
  const palette = usePalette();
  const marker = useView('marker');
  if (points.length < 2) return null;
  const lowest = points.reduce((low, [, value]) => Math.min(low, value), 0);
  return (
    <Plot
      {...{ title, note }}
      label={title}
      left={34}
      x={{
        domain: [points[0][0], points[points.length - 1][0]],
        log,
        title: log ? 'Period' : 'Lag',
        format: (ns) => formatInstant(ns, ns / 100),
      }}
      y={{ domain: [lowest, 1.12], title: quantity, format: String }}
      draw={(context, frame) => drawCurve(context, frame, points, palette.accent, 0)}
      tip={(ns, _, frame) => {
        const [periodNs, value] = peakNear(points, ns, frame) ?? [];
        return (
          value !== undefined && (
            <TipText
              title={formatDuration(periodNs ?? 0)}
              lines={[`${quantity} ${value.toFixed(2)}`, 'Click to take it for the period']}
            />
          )
        );
      }}
      onPick={(ns, _, frame) => {
        const peak = peakNear(points, ns, frame);
        if (peak) redetect({ marker: { kind: 'period', periodNs: Number(peak[0].toPrecision(5)) } });
      }}
    >
      {(frame) => (
        <>
          <PeriodMark frame={frame} periodNs={region.period?.periodNs} text="" row={0} />
          <PeriodMark
            frame={frame}
            periodNs={marker?.kind === 'period' ? marker.periodNs : undefined}
            text=", yours"
            row={1}
          />
        </>
      )}
    </Plot>
  );
}

export function RegionPlots({ region }: { region: PhaseRegion }): ReactNode {
  const { spectrum, autocorrelation } = region;
  const amplitudes = Array.from(spectrum.periodsNs, (periodNs, i): Point => [periodNs, spectrum.amplitudes[i]]);
  const lags = range(autocorrelation.values.length).map(
    (lag): Point => [lag * autocorrelation.lagStepNs, autocorrelation.values[lag]],
  );
  return (
    <>
      <PeriodPlot
        title="Spectrum"
        note="amplitude by period"
        quantity="Amplitude"
        points={amplitudes}
        log
        region={region}
      />
      <PeriodPlot title="Autocorrelation" note="likeness by lag" quantity="Likeness" points={lags} region={region} />
    </>
  );
}
