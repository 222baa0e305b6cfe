/** The state analysis of a kernel trace: against a program that only decodes it, and on more and more workers. */
import type { Measurement, Result } from '../measurement';
import { prepareProbe } from '../probe';
import { PROJECTED_WORKERS, project, type ScalingReport } from '../projection';
import { tracePath } from '../traces';
import { type Command, formatSeconds, medianSeconds, type Peer, raceAgainst, strobeCommand } from '../wallTime';

const RUNS = 5;
const PAPERS_SPEED_UP = 18;
const LEAST_EFFICIENCY = 0.8;

const report = (path: string, ...options: string[]): Command =>
  strobeCommand('report', path, '--only', 'cpu,io,syscalls', '--json', ...options);

/** Each run gets as many cores as workers. One worker would otherwise compile and collect garbage on a second core. */
function efficiency(what: string, path: string): Result {
  const [one, two] = medianSeconds([
    ['taskset', '--cpu-list', '0', ...report(path, '--workers', '1')],
    ['taskset', '--cpu-list', '0,1', ...report(path, '--workers', '2')],
  ]);
  const share = one / (2 * two);
  return {
    what: `${what}: efficiency on two workers`,
    strobe: `${formatSeconds(two)} (${Math.round(100 * share)} %)`,
    peer: `one worker on one core: ${formatSeconds(one)}`,
    goal: `≥ ${100 * LEAST_EFFICIENCY} %`,
    met: share >= LEAST_EFFICIENCY,
  };
}

export const kernel: Measurement[] = [
  {
    name: 'kernel/ctf-8m',
    run() {
      const path = tracePath('ctf-8m');
      const peer: Peer = {
        label: 'babeltrace2 -o dummy',
        command: ['babeltrace2', '-o', 'dummy', path],
        debianPackage: 'babeltrace2',
      };
      return [
        raceAgainst('CPU, I/O and system calls of 8 M kernel events', report(path), peer, 0.33),
        efficiency('The same', path),
      ];
    },
  },
  { name: 'kernel/ctf-50m/efficiency', run: () => [efficiency('50 M kernel events', tracePath('ctf-50m'))] },
  {
    name: 'kernel/ctf-50m/projection',
    async run() {
      const probe = await prepareProbe<ScalingReport>('scalingProbe');
      const paths = [tracePath('ctf-8m'), tracePath('ctf-50m')];
      const runs = Array.from({ length: RUNS }, () => project(probe(...paths), PROJECTED_WORKERS));
      const speedUp = ({ oneWorkerMs, projectedMs }: (typeof runs)[number]) => oneWorkerMs / projectedMs;
      const middle = runs.sort((a, b) => speedUp(a) - speedUp(b))[RUNS >> 1];
      const [projected, serial] = [middle.projectedMs, middle.serialMs].map((ms) => formatSeconds(ms / 1000));
      return [
        {
          what: `50 M kernel events on ${PROJECTED_WORKERS} workers (a projection)`,
          strobe: `${projected}, ${serial} of it serial (speed-up ${speedUp(middle).toFixed(1)})`,
          peer: `one worker, measured: ${formatSeconds(middle.oneWorkerMs / 1000)}`,
          goal: `speed-up > ${PAPERS_SPEED_UP}`,
          met: speedUp(middle) > PAPERS_SPEED_UP,
        },
      ];
    },
  },
];
