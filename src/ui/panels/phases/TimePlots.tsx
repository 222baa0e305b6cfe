/** The signal and the scalogram, on the timeline's axis. */

import { curveStepAfter, range } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { type Phases, type Series, SIGNAL_LABELS, type SignalKind } from '../../../engine/api';
import { formatQuantity, formatShare } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { bitmapOf } from '../../charts/Canvas';
import { timeAxis } from '../../charts/durations';
import { Key, Ramp, rampPixels } from '../../charts/legends';
import { drawCurve, drawStretched } from '../../charts/marks';
import { Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { glideTo, useWindow } from '../../state/navigation';
import { usePalette } from '../../theme/colours';
import { useMargins } from '../../timeline/geometry';

const PERIODS_SHOWN = 6;

const indexAt = ({ startNs, endNs }: { startNs: number; endNs: number }, count: number, ns: number): number =>
  Math.floor(((ns - startNs) / (endNs - startNs)) * count);

function stepsInSight(series: Series, fromNs: number, toNs: number): [number, number][] {
  const { startNs, endNs, values } = series;
  const [first, last] = [
    Math.max(0, indexAt(series, values.length, fromNs)),
    Math.min(values.length, indexAt(series, values.length, toNs) + 1),
  ];
  const timeOf = (i: number) => Math.max(fromNs, Math.min(toNs, startNs + (i * (endNs - startNs)) / values.length));
  return last > first ? range(first, last + 1).map((i) => [timeOf(i), values[Math.min(i, last - 1)]]) : [];
}

export function SignalPlot({ phases, kind }: { phases: Phases; kind: SignalKind }): ReactNode {
  const margins = useMargins();
  const { startNs, endNs } = useWindow();
  const palette = usePalette();
  const { signal, regions, perturbed, wavelet } = phases;
  const points = stepsInSight(signal, startNs, endNs);
  const { label, unit } = SIGNAL_LABELS[kind];
  return (
    <Plot
      {...margins}
      className="signal"
      title="Signal"
      note={
        <>
          {label.toLowerCase()}, in {unit} <Key colour={palette.accentSoft}>wavelet region</Key>{' '}
          {perturbed.length > 0 && <Key colour={palette.warning}>flush, left out</Key>}
        </>
      }
      label={`${label} over time`}
      x={{ domain: [startNs, endNs] }}
      alone={{ x: timeAxis({ startNs, endNs }) }}
      y={{
        domain: [0, points.reduce((most, [, value]) => Math.max(most, value), 0) * 1.05 || 1],
        format: formatQuantity,
      }}
      draw={(context, frame) => {
        const shade = (colour: string, from: number, to: number) => {
          const [left, right] = [Math.max(-2, frame.x(from)), Math.min(frame.width + 2, frame.x(to))];
          context.fillStyle = colour;
          if (right >= left) context.fillRect(left, 0, Math.max(1, right - left), frame.height);
        };
        shade(palette.trough, startNs, endNs);
        for (const region of regions) shade(palette.accentSoft, region.startNs, region.endNs);
        for (const flush of perturbed) shade(`${palette.warning}70`, flush.startNs, flush.endNs);
        drawCurve(context, frame, points, palette.accent, 0, curveStepAfter);
      }}
      tip={(ns) => {
        const value = signal.values[indexAt(signal, signal.values.length, ns)];
        const detail = wavelet.values[indexAt(wavelet, wavelet.values.length, ns)];
        const lines = [
          formatInstant(ns, (endNs - startNs) / 1000),
          detail !== undefined &&
            `Haar detail ${formatQuantity(detail)}; counts from ${formatQuantity(wavelet.threshold)}`,
        ];
        return value !== undefined && <TipText title={`${formatQuantity(value)} ${unit}`} lines={lines} />;
      }}
      onPick={(ns) => glideTo({ startNs: ns - (endNs - startNs) / 8, endNs: ns + (endNs - startNs) / 8 })}
    />
  );
}

export function ScalogramPlot({ phases: { scalogram, regions } }: { phases: Phases }): ReactNode {
  const margins = useMargins();
  const { startNs, endNs } = useWindow();
  const palette = usePalette();
  const { periodsNs, columns, power } = scalogram;
  const rows = periodsNs.length;
  const picture = useMemo(() => {
    const ramp = rampPixels(palette.ramp);
    return bitmapOf(columns, rows, (pixels) => {
      for (let i = 0; i < power.length; i++)
        pixels[(rows - 1 - Math.floor(i / columns)) * columns + (i % columns)] = ramp[Math.round(255 * power[i])];
    });
  }, [power, columns, rows, palette]);
  if (rows < 2) return null;
  const halfStep = Math.sqrt(periodsNs[1] / periodsNs[0]);
  return (
    <Plot
      {...margins}
      className="scalogram"
      title="Scalogram"
      note={
        <>
          which period is present when <Ramp low="weak" high="strong" colours={palette.ramp} />
        </>
      }
      label="Scalogram"
      x={{ domain: [startNs, endNs] }}
      alone={{ x: timeAxis({ startNs, endNs }) }}
      y={{
        domain: [periodsNs[0] / halfStep, periodsNs[rows - 1] * halfStep],
        log: true,
        title: 'Period',
        format: (ns) => formatInstant(ns, ns / 100),
      }}
      draw={(context, frame) =>
        drawStretched(context, picture, [frame.x(scalogram.startNs), frame.x(scalogram.endNs)], frame)
      }
      tip={(ns, periodNs) => {
        const column = indexAt(scalogram, columns, ns);
        const row = Math.max(
          0,
          Math.min(rows - 1, Math.round(Math.log(periodNs / periodsNs[0]) / Math.log(halfStep ** 2))),
        );
        const lines = [
          `${formatShare(power[row * columns + column])} of the strongest, at ${formatInstant(ns, (endNs - startNs) / 1000)}`,
        ];
        return (
          column >= 0 && column < columns && <TipText title={`Period ${formatDuration(periodNs)}`} lines={lines} />
        );
      }}
      onPick={(ns, periodNs) =>
        glideTo({ startNs: ns - (PERIODS_SHOWN * periodNs) / 2, endNs: ns + (PERIODS_SHOWN * periodNs) / 2 })
      }
    >
      {({ x, y, width, height }) =>
        regions.map(({ startNs: from, endNs: to, period }) => {
          const [left, right, level] = [
            Math.max(0, x(from)),
            Math.min(width, x(to)),
            y(period?.periodNs ?? Number.NaN),
          ];
          return (
            right > left &&
            level > 0 &&
            level < height && (
              <line
                key={from}
                x1={left}
                x2={right}
                y1={level}
                y2={level}
                stroke="#fff"
                strokeOpacity={0.75}
                strokeDasharray="2 3"
              />
            )
          );
        })
      }
    </Plot>
  );
}
