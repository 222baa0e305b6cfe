import { least, range } from 'd3';
import type { ReactNode } from 'react';
import { formatFactor, formatSpeedUp, type Scaling, type ScalingRow, scalingTable } from '../../../engine/api';
import { counted, formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { type AxisSpec, type Frame, Plot } from '../../charts/Plot';
import { Awaited, Placeholder } from '../../controls/Contained';
import { Segmented } from '../../controls/Select';
import { TipText } from '../../controls/Tooltip';
import { setView } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { FigureTable } from './FigureTable';
import { type Run, useScaling } from './useComparison';

interface Curve {
  label: string;
  key: keyof ScalingRow;
  colour: string;
  dashes?: string;
}

interface CurvesProps {
  title: string;
  rows: ScalingRow[];
  runs: Run[];
  curves: Curve[];
  y: AxisSpec;
  format(value: number): string;
}

function Curves({ title, rows, runs, curves, y, format }: CurvesProps): ReactNode {
  const counts = [...new Set(rows.map(({ workers }) => workers))];
  const noun = rows.every(({ ranks, workers }) => ranks === workers) ? 'rank' : 'thread';
  const nearest = (workers: number) => least(rows, (row) => Math.abs(Math.log(row.workers / workers))) ?? rows[0];
  const line = ({ label, key, colour, dashes }: Curve, frame: Frame) => {
    const points = rows.flatMap((row) =>
      row[key] ? [{ run: row.run, x: frame.x(row.workers), y: frame.y(row[key]) }] : [],
    );
    return (
      <g key={label} fill={colour}>
        <polyline
          points={points.map(({ x, y }) => `${x},${y}`).join(' ')}
          fill="none"
          stroke={colour}
          strokeWidth={1.75}
          strokeDasharray={dashes}
        />
        {!dashes && points.map(({ run, x, y }) => <circle key={run} cx={x} cy={y} r={3} />)}
      </g>
    );
  };
  return (
    <Plot
      {...{ title, y }}
      label={`${title} by ${noun}s`}
      note={<Keys entries={curves} />}
      right={14}
      x={{
        domain: [counts[0] / 1.15, counts[counts.length - 1] * 1.15],
        log: true,
        title: noun === 'rank' ? 'Ranks' : 'Threads',
        format: (workers) => (workers === counts[0] ? counted(workers, noun) : formatCount(workers)),
        ticks: () => counts,
      }}
      tip={(workers) => {
        const row = nearest(workers);
        const lines = curves.map(({ label, key }) => row[key] !== undefined && `${label} ${format(row[key])}`);
        return (
          <TipText
            title={`${runs[row.run].name}: ${counted(row.workers, noun)}`}
            lines={[formatDuration(row.periodNs), ...lines]}
          />
        );
      }}
      onPick={(workers) => {
        const [before, after] = [rows[0], nearest(workers)].map(({ run }) => runs[run].path);
        if (before !== after) setView({ before, after, afterPart: undefined, compare: 'changes' });
      }}
    >
      {(frame) => curves.map((curve) => line(curve, frame))}
    </Plot>
  );
}

const TICK_ROOM = 22;

/** Powers of two among some values, as many as `length` pixels have room for. */
function doublings(values: number[], length: number): number[] {
  const [low, high] = [Math.ceil(Math.log2(Math.min(...values))), Math.log2(Math.max(...values))];
  const step = Math.max(1, Math.ceil(((high - low) * TICK_ROOM) / length));
  return range(low, high + 0.01, step).map((power) => 2 ** power);
}

function Scaled({ scaling, runs, failures }: { scaling: Scaling; runs: Run[]; failures: string[] }): ReactNode {
  const palette = usePalette();
  const { rows, kind, notes } = scaling;
  const valuesOf = (curves: Curve[]) => curves.flatMap(({ key }) => rows.flatMap((row) => row[key] || []));
  const speedUps: Curve[] = [
    { label: 'Ideal', key: 'idealSpeedUp', colour: palette.muted, dashes: '4 3' },
    { label: 'Measured', key: 'speedUp', colour: palette.accent },
  ];
  const hasCounters = rows.some(({ ipcScaling }) => ipcScaling !== undefined);
  const ofWork: Curve[] = hasCounters
    ? [
        { label: 'Instructions', key: 'instructions', colour: categoryColour(palette, 'io') },
        { label: 'IPC', key: 'ipcScaling', colour: categoryColour(palette, 'interrupt') },
      ]
    : [{ label: 'Computation', key: 'computation', colour: categoryColour(palette, 'io') }];
  const factors = [
    ...ofWork,
    { label: 'Load balance', key: 'loadBalance', colour: categoryColour(palette, 'wait') } as const,
    { label: 'Communication', key: 'communication', colour: categoryColour(palette, 'p2p') } as const,
    { label: 'Scaling', key: 'efficiency', colour: palette.accent } as const,
  ].filter((curve) => valuesOf([curve]).length > 0);
  const [speeds, shares] = [valuesOf(speedUps), valuesOf(factors)];
  const columns = rows.map(({ run, ranks }) => ({
    title: counted(ranks, 'rank'),
    name: `${runs[run].name} (${counted(ranks, 'rank')})`,
  }));
  return (
    <div className="compare-split">
      <FigureTable label="Scaling" columns={columns} rows={scalingTable(scaling)} />
      <div className="compare-list wide">
        <div className="compare-line">
          <Segmented
            label="Kind of scaling"
            value={kind}
            options={[
              { value: 'strong', label: 'Strong' },
              { value: 'weak', label: 'Weak' },
            ]}
            onChange={(chosen) => setView({ scaling: chosen })}
          />
          <span className="muted">{[...notes, ...failures].join(' ')}</span>
        </div>
        <div className="compare-plots">
          <Curves
            title={kind === 'weak' ? 'Scaled speed-up' : 'Speed-up'}
            {...{ rows, runs }}
            curves={speedUps}
            format={formatSpeedUp}
            y={{
              domain: [Math.min(...speeds) / 1.2, Math.max(...speeds) * 1.2],
              log: true,
              ticks: (length) => doublings(speeds, length),
              format: (value) => `${Number(value.toPrecision(3))}×`,
            }}
          />
          <Curves
            title="Efficiency"
            {...{ rows, runs }}
            curves={factors}
            format={formatFactor}
            y={{
              domain: [Math.max(0, Math.min(0.8, Math.min(...shares) - 0.05)), Math.max(...shares) + 0.02],
              format: formatShare,
            }}
          />
        </div>
      </div>
    </div>
  );
}

export function ScalingView(): ReactNode {
  return (
    <Awaited answer={useScaling()}>
      {({ scaling, runs, failures }) =>
        scaling ? (
          <Scaled {...{ scaling, runs, failures }} />
        ) : (
          <Placeholder>Scaling takes timed runs on at least two numbers of ranks. {failures.join(' ')}</Placeholder>
        )
      }
    </Awaited>
  );
}
