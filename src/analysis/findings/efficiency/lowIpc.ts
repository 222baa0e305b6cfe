/** Ranks that take longer over their instructions than the others do. */
import { formatShare } from '../../../model/quantities';
import type { Task } from '../../../model/task';
import type { Trace } from '../../../model/trace';
import { valuesOfRole } from '../../bursts/burstValues';
import { LaneTime } from '../../efficiency/laneTime';
import { hullOf, ofRanges, type Stretches, timeByWindow } from '../../efficiency/stretches';
import { type Member, teamOf } from '../../efficiency/team';
import { median } from '../../iterations/robust';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { capitalised, laneNames } from '../wording';
import type { Part } from './parts';

/** Ranks with like work differ by a few percent. */
const LOW_RATIO = 0.85;
/** A rank with less of the median's instructions has another job, whose IPC says nothing. */
const LIKE_WORK = 0.5;
/** The median of two is neither's. */
const FEWEST_RANKS = 3;

interface Pace extends Member {
  instructions: number;
  ipc: number;
  /** The mean thread's time in the bursts that were measured. */
  ns: number;
}

function paceOf(trace: Trace, member: Member, ranges: Stretches): Pace {
  let [instructions, cycles, ns] = [0, 0, 0];
  for (const lane of member.threads) {
    const bursts = new LaneTime(trace, lane, hullOf([ranges])).bursts();
    const ownInstructions = valuesOfRole(trace, lane, bursts, 'instructions');
    const ownCycles = valuesOfRole(trace, lane, bursts, 'cycles');
    const inScopeNs = timeByWindow(ranges, bursts, new Float64Array(ownCycles.length));
    for (let i = 0; i < inScopeNs.length; i++) {
      if (!(inScopeNs[i] > 0 && ownInstructions[i] >= 0 && ownCycles[i] > 0)) continue;
      const part = inScopeNs[i] / (bursts.endNs[i] - bursts.startNs[i]);
      instructions += part * ownInstructions[i];
      cycles += part * ownCycles[i];
      ns += inScopeNs[i];
    }
  }
  return { ...member, instructions, ipc: instructions / cycles, ns: ns / member.threads.length };
}

/** It yields 0. */
export function* findLowIpc(
  { trace, runNs }: Inquiry,
  { scope, study, suffix, view }: Part,
): Task<Finding | undefined> {
  if (!['instructions', 'cycles'].every((wanted) => trace.counters.some(({ role }) => role === wanted)))
    return undefined;
  const ranges = ofRanges(scope.ranges);
  const paces: Pace[] = [];
  for (const member of teamOf(trace, scope)) {
    const pace = paceOf(trace, member, ranges);
    if (pace.ns > 0) paces.push(pace);
    yield 0;
  }
  if (paces.length < FEWEST_RANKS) return undefined;
  const usualIpc = median(paces.map(({ ipc }) => ipc));
  const usualWork = median(paces.map(({ instructions }) => instructions));
  const isLow = ({ ipc, instructions }: Pace) => ipc < LOW_RATIO * usualIpc && instructions >= LIKE_WORK * usualWork;
  const longest = (of: (pace: Pace) => number) => paces.reduce((most, pace) => Math.max(most, of(pace)), 0);
  const savedNs =
    longest(({ ns }) => ns) - longest((pace) => (isLow(pace) ? (pace.ns * pace.ipc) / usualIpc : pace.ns));
  if (!(savedNs >= LEAST_SHARE * runNs)) return undefined;
  const low = paces.filter(isLow).sort((a, b) => b.ns - a.ns);
  const [worst] = low;
  const lanes = low.map(({ lane }) => lane);
  const subject = low.length === 1 ? 'It' : `The slowest, ${laneNames(trace, [worst.lane])},`;
  const litBelow = (low.reduce((most, { ipc }) => Math.max(most, ipc), 0) + usualIpc) / 2;
  return {
    id: 'low-ipc',
    title: `${capitalised(laneNames(trace, lanes))} ${low.length === 1 ? 'runs' : 'run'} at a low IPC${suffix}`,
    share: savedNs / runNs,
    evidence: `${subject} completes ${worst.ipc.toFixed(2)} instructions a cycle against a median of ${usualIpc.toFixed(2)}, with ${formatShare(worst.instructions / usualWork)} of the median’s instructions.`,
    advice:
      'Look at the cache misses of those bursts, and check the pinning: a shared core, or memory on another NUMA node, does this.',
    view: {
      // With a range, its lanes would become the scope.
      ...(study ? view : { window: view.window }),
      label: 'Light the slow bursts',
      lanes,
      panel: 'bursts',
      settings: {
        ...(study && view.settings),
        bursts: ['1'],
        burstMeasure: ['IPC'],
        burstBrush: ['0', litBelow.toPrecision(3)],
        burstLanes: low.flatMap(({ threads }) => threads.map((lane) => trace.lanes[lane].key)),
      },
    },
  };
}
