import { least } from 'd3';
import type { ReactNode } from 'react';
import type { Work } from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';
import { measureScaling, stopMeasuring, useScalingRuns, workerCounts } from './scalingRuns';
import { NS_PER_MS } from './WorkChart';

const speedUp = (runs: Work[], run: Work): number => runs[0].totalMs / run.totalMs;
const efficiency = (runs: Work[], run: Work): number => speedUp(runs, run) / run.workers;
const formatSpeedUp = (times: number): string => `${Number(times.toFixed(2))} ×`;

interface CurveProps {
  title: string;
  most: number;
  value(runs: Work[], run: Work): number;
  ideal(workers: number): number;
  format(value: number): string;
}

function Curve({ title, most, value, ideal, format }: CurveProps): ReactNode {
  const { runs, shown } = useScalingRuns();
  const nearest = (workers: number) => least(runs, (run) => Math.abs(run.workers - workers));
  const last = runs.at(-1);
  return (
    <Plot
      title={title}
      note={<span className="clip">┄ ideal</span>}
      label={last ? `${title} on ${counted(last.workers, 'worker')}: ${format(value(runs, last))}` : title}
      x={{
        domain: [0.6, most + 0.4],
        title: 'Workers',
        format: (workers) => (most > 3 ? String(workers) : counted(workers, 'worker')),
        ticks: () => workerCounts(most),
      }}
      y={{ domain: [0, 1.08 * Math.max(ideal(most), ...runs.map((run) => value(runs, run)))], format }}
      tip={(workers) => {
        const run = nearest(workers);
        if (!run) return undefined;
        const lines = [
          formatDuration(run.totalMs * NS_PER_MS),
          `Speed-up ${formatSpeedUp(speedUp(runs, run))}, efficiency ${formatShare(efficiency(runs, run))}`,
          'Click for its chart',
        ];
        return <TipText title={counted(run.workers, 'worker')} lines={lines} />;
      }}
      onPick={(workers) =>
        useScalingRuns.setState({ shown: nearest(workers) === shown ? undefined : nearest(workers) })
      }
    >
      {({ x, y }) => (
        <>
          <line className="ideal" x1={x(1)} y1={y(ideal(1))} x2={x(most)} y2={y(ideal(most))} />
          <polyline className="measured" points={runs.map((run) => [x(run.workers), y(value(runs, run))]).join(' ')} />
          {runs.map((run) => (
            <circle key={run.workers} cx={x(run.workers)} cy={y(value(runs, run))} r={run === shown ? 5 : 3} />
          ))}
        </>
      )}
    </Plot>
  );
}

/** Speed-up and efficiency, measured on request. */
export function Scaling(): ReactNode {
  const trace = useTrace();
  const { runs, running, error } = useScalingRuns();
  const most = Math.max(2, trace.work.workers);
  const last = runs.at(-1);
  const outcome =
    last &&
    `${formatSpeedUp(speedUp(runs, last))} on ${counted(last.workers, 'worker')}, ${formatShare(efficiency(runs, last))} efficient`;
  const offer =
    'Strobe can read this trace again on fewer workers, to show what they gain. That takes memory for a second copy.';
  return (
    <section className="scaling" aria-label="Scaling">
      {runs.length > 0 && (
        <div className="scaling-plots">
          <Curve title="Speed-up" most={most} value={speedUp} ideal={(workers) => workers} format={formatSpeedUp} />
          <Curve title="Efficiency" most={most} value={efficiency} ideal={() => 1} format={formatShare} />
        </div>
      )}
      <div className="scaling-status">
        <p role="status" className="muted">
          {running ? `Reading on ${counted(running, 'worker')}…` : (error ?? outcome ?? offer)}
        </p>
        <button
          type="button"
          className="button"
          onClick={() => (running ? stopMeasuring() : void measureScaling(trace))}
        >
          {running ? 'Stop' : `Run on 1 to ${most} workers`}
        </button>
      </div>
    </section>
  );
}
