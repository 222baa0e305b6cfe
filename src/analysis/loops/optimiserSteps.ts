/** The steps of a training run that has no markers. PyTorch names each call of an optimiser, and that ends a step. */
import { fullLaneName } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { median } from '../iterations/robust';
import type { Found } from './found';
import { timingRhythms } from './rhythms';
import { spansIn } from './sequence';
import { inSlices } from './slices';

const OPTIMISER = /^Optimizer\.step#/;
/** A step is usual within this factor of the median. Two calls in each step, as of a GAN, make few usual ones. */
const USUAL_FACTOR = 1.5;
const LEAST_USUAL = 0.7;

/** The ends of each optimiser's calls, and where the program's own records start. */
function* callsOn({ batches, names }: Trace, lane: number, isCall: boolean[], range: TimeRange) {
  const { rows, spans } = batches[lane];
  const endsOf = new Map<number, number[]>();
  let firstNs = Infinity;
  for (const row of rows) {
    const { from, to } = spansIn(batches[lane], row, range);
    yield* inSlices(from, to, (first, end) => {
      for (let span = first; span < end; span++) {
        const name = spans.name[span];
        if (spans.startNs[span] < firstNs && names[name].role) firstNs = spans.startNs[span];
        if (isCall[name] && spans.endNs[span] <= range.endNs) pushTo(endsOf, name, spans.endNs[span]);
      }
    });
  }
  return { endsOf, firstNs };
}

/** From the first of `lanes`, or of their ranks, on which an optimiser is called at a steady pace. */
export function* optimiserLoops(trace: Trace, lanes: number[], range: TimeRange): Task<Found[]> {
  const isCall = trace.names.map(({ role, text }) => role === 'annotation' && OPTIMISER.test(text));
  if (!isCall.includes(true)) return [];
  for (const lane of new Set([...lanes, ...lanes.map((own) => trace.lanes[own].parent)])) {
    if (lane === NONE || trace.lanes[lane].kind === 'gpu') continue;
    const { endsOf, firstNs } = yield* callsOn(trace, lane, isCall, range);
    // Of several that are called as often, the last ends the step.
    const [chosen] = [...endsOf].sort(([, a], [, b]) => b.length - a.length || b[0] - a[0]);
    if (!chosen) continue;
    const endsNs = [...new Set(chosen[1])].sort((a, b) => a - b);
    const lengthsNs = endsNs.slice(1).map((ns, i) => ns - endsNs[i]);
    const usualNs = median(lengthsNs);
    const isUsual = (ns: number) => ns < USUAL_FACTOR * usualNs && usualNs < USUAL_FACTOR * ns;
    const boundariesNs = Float64Array.from(isUsual(endsNs[0] - firstNs) ? [firstNs, ...endsNs] : endsNs);
    if (boundariesNs.length < 3 || lengthsNs.filter(isUsual).length < LEAST_USUAL * lengthsNs.length) continue;
    const evidence = `Each step ends with ${trace.names[chosen[0]].text} on ${fullLaneName(trace.lanes, lane)}.`;
    return [{ boundariesNs, method: 'steps', confidence: 1, evidence, rhythms: timingRhythms(boundariesNs) }];
  }
  return [];
}
