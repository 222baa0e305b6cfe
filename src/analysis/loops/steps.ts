/** Loops whose iterations the program itself marked, as PyTorch's profiler does with its steps. */
import { fullLaneName } from '../../model/lanes';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import type { Found } from './found';
import { optimiserLoops } from './optimiserSteps';
import { timingRhythms } from './rhythms';
import { spansIn } from './sequence';
import { inSlices } from './slices';

/** A step counts if this much of it is in the range. */
const LEAST_SHARE = 0.5;

function* stepsOn({ batches }: Trace, lane: number, isStep: Uint8Array, range: TimeRange): Task<TimeRange[]> {
  const { rows, spans } = batches[lane];
  const steps: TimeRange[] = [];
  for (const row of rows) {
    const { from, to } = spansIn(batches[lane], row, range);
    yield* inSlices(Math.max(row.first, from - 1), to, (first, end) => {
      for (let span = first; span < end; span++) {
        if (isStep[spans.name[span]] === 0) continue;
        const startNs = Math.max(range.startNs, spans.startNs[span]);
        const endNs = Math.min(range.endNs, spans.endNs[span]);
        if (endNs - startNs > LEAST_SHARE * (spans.endNs[span] - spans.startNs[span])) steps.push({ startNs, endNs });
      }
    });
  }
  return steps
    .sort((a, b) => a.startNs - b.startNs)
    .filter((step, i) => i === 0 || step.startNs > steps[i - 1].startNs);
}

/** From the first of `lanes` that has two steps or more. A stream or a helper thread goes by the steps of its rank. */
export function* stepLoops(trace: Trace, lanes: number[], range: TimeRange): Task<Found[]> {
  const isStep = Uint8Array.from(trace.names, ({ role }) => Number(role === 'step'));
  if (!isStep.includes(1)) return yield* optimiserLoops(trace, lanes, range);
  for (const lane of new Set([...lanes, ...lanes.map((own) => trace.lanes[own].parent)])) {
    const steps = lane === NONE ? [] : yield* stepsOn(trace, lane, isStep, range);
    if (steps.length < 2) continue;
    const boundariesNs = Float64Array.from([...steps.map(({ startNs }) => startNs), steps[steps.length - 1].endNs]);
    const evidence = `The program marked each step on ${fullLaneName(trace.lanes, lane)}.`;
    return [{ boundariesNs, method: 'steps', confidence: 1, evidence, rhythms: timingRhythms(boundariesNs) }];
  }
  return [];
}
