/** The efficiencies of some ranges, and the useful time, instructions and cycles in them. */
import type { TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { valuesOfRole } from '../bursts/burstValues';
import { efficiency } from '../efficiency/efficiency';
import { idealReplay } from '../efficiency/idealReplay';
import { LaneTime } from '../efficiency/laneTime';
import { modelOf } from '../efficiency/model';
import { ALL_TIME, ofRanges, timeByWindow } from '../efficiency/stretches';
import { teamOf } from '../efficiency/team';
import type { Measured } from './results';

/** By nanosecond of useful time. Bursts without a reading, as when counter sets take turns, are taken to be like the rest. */
function* counterRates(trace: Trace, lanes: number[], ranges: TimeRange[]): Task<(number | undefined)[]> {
  const roles = (['instructions', 'cycles'] as const).map((role) => ({ role, sum: 0, ns: 0 }));
  if (!trace.counters.some(({ role }) => role === 'instructions' || role === 'cycles')) return [];
  for (const [done, lane] of lanes.entries()) {
    yield done / lanes.length;
    const bursts = new LaneTime(trace, lane, ALL_TIME).bursts();
    const insideNs = timeByWindow(ofRanges(ranges), bursts, new Float64Array(bursts.startNs.length));
    for (const tally of roles) {
      const values = valuesOfRole(trace, lane, bursts, tally.role);
      for (let i = 0; i < values.length; i++) {
        if (!(insideNs[i] > 0 && Number.isFinite(values[i]))) continue;
        tally.sum += (values[i] * insideNs[i]) / (bursts.endNs[i] - bursts.startNs[i]);
        tally.ns += insideNs[i];
      }
    }
  }
  return roles.map(({ sum, ns }) => (sum > 0 ? sum / ns : undefined));
}

export function* measureUsefulWork(
  trace: Trace,
  ranges: TimeRange[],
  iterations: number,
  withReplay: boolean,
): Task<Pick<Measured, 'workers' | 'factors' | 'useful'>> {
  const scope = { ranges };
  const times = yield* stage(efficiency(trace, { scope }), 0, 0.3);
  const replay = withReplay ? yield* stage(idealReplay(trace, { scope }), 0.3, 0.7) : undefined;
  const { hybrid, ...main } = modelOf(times, replay?.idealNs);
  // Other threads, such as those of an MPI library, share no work.
  const threads = times.threading === 'OpenMP' ? times.hybrid?.threads : undefined;
  const lanes = teamOf(trace).flatMap((member) => (threads ? member.threads : [member.lane]));
  const ns = ((threads ?? times.useful).meanNs * lanes.length) / iterations;
  const rates = yield* stage(counterRates(trace, lanes, ranges), 0.7, 1);
  const [instructions, cycles] = rates.map((rate) => rate && rate * ns);
  const factors =
    threads && hybrid
      ? { parallel: hybrid.parallel, loadBalance: hybrid.loadBalance, communication: hybrid.communication }
      : main;
  return ns > 0 ? { workers: lanes.length, factors, useful: { ns, instructions, cycles } } : { workers: lanes.length };
}
